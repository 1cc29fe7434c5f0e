// Named ranges for a vendor's profiler. The family is optional, and not among `Families`.
#pragma once

#include <cstddef>

#include "core/kernels/list.hpp"

namespace rowan::detail {

struct TraceKernels;

namespace trace {

/// Opens a range on the calling thread or, without a name, closes the last that it opened.
/// It queues nothing and never throws.
struct Mark {
  using Family = TraceKernels;
  const char* name;
};

}  // namespace trace

struct TraceKernels {
  static constexpr std::size_t id = 53;
  using Kernels = List<trace::Mark>;
};

}  // namespace rowan::detail
