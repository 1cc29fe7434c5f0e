// How a fuzz target reports that the library has broken a promise.
#pragma once

#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}
