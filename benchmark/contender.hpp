// The libraries that compete at y = A x.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmark/machine.hpp"
#include "benchmark/measure.hpp"
#include "rowan/csr.hpp"
#include "rowan/dense.hpp"

namespace rowan::bench {

/// Every contender works on these very arrays, which lie on the machine's executor.
struct Operands {
  Csr<double> a;
  Dense<const double> x;
  Dense<double> y;
};

/// One of the ways in which a contender can multiply.
struct Variant {
  /// Empty if it is the only one.
  std::string name;
  /// Does the work that depends on the matrix alone. The launch holds on to what it needs.
  std::function<Launch(const Operands&)> prepare;
};

/// A library, which is judged by its fastest variant on each matrix.
struct Contender {
  std::string name;
  std::string version{};
  /// Why it cannot take part; empty if it can.
  std::string absent{};
  std::vector<Variant> variants{};
};

Contender cusparse_contender(const Machine& machine);
Contender eigen_contender(const Machine& machine);

}  // namespace rowan::bench
