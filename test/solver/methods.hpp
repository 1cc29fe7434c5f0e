// Runs a test body with each Krylov method.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "test/oracle.hpp"

namespace rowan::test {

struct Options {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
};

/// Runs `body(exec, method)` with CG, BiCGStab and GMRES on every executor.
inline void with_each_method(const Options& o,
                             const std::function<void(const Executor&, const Method&)>& body) {
  const std::vector<std::pair<std::string, Method>> methods = {
      {"cg", Cg{o.stop, o.preconditioner, o.callback}},
      {"bicgstab", Bicgstab{o.stop, o.preconditioner, o.callback}},
      {"gmres", Gmres{o.stop, o.preconditioner, o.callback, 11}}};
  for (const auto& method : methods) {
    SCOPED_TRACE(method.first);
    on_each_executor([&](const Executor& exec) { body(exec, method.second); });
  }
}

template <class V>
struct Solved {
  SolveResult result;
  Dense<V> x;
  /// Recomputed without the library.
  double relative_residual;
};

/// Solves from x = 0.
template <class V>
Solved<V> solve(const Executor& exec, const Method& method, const Entries<V>& a,
                const std::vector<V>& rhs) {
  const Dense<V> b = column(exec, rhs);
  const auto x = Dense<V>::zeros(exec, a.rows, 1);
  const SolveResult result = method.setup(a.on(exec)).solve(b, x);
  return {result, x, relative_residual(a, b, x)};
}

/// tridiag(−1, 2, −1), times a factor.
template <class V>
Entries<V> laplacian(Size n, double factor = 1) {
  Entries<V> a{n, n};
  for (Size i = 0; i < n; ++i) {
    a.list.push_back({i, i, number<V>(2 * factor)});
    if (i == 0) continue;
    a.list.push_back({i, i - 1, number<V>(-factor)});
    a.list.push_back({i - 1, i, number<V>(-factor)});
  }
  return a;
}

}  // namespace rowan::test

namespace rowan {

inline void PrintTo(Status status, std::ostream* out) { *out << to_string(status); }

}  // namespace rowan
