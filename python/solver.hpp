// A solver of any value type, on arrays that come through DLPack.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <complex>
#include <optional>
#include <string>
#include <variant>

#include "rowan/result.hpp"
#include "rowan/solver.hpp"

namespace rowan::python {

using Input = nanobind::ndarray<nanobind::ro>;
using Output = nanobind::ndarray<>;

struct CsrArrays {
  Size rows;
  Size cols;
  Input row_offsets;
  Input col_indices;
  Input values;
};

/// Arrays in the executor's memory are wrapped, and others are copied. Every call releases the GIL
/// while it works, and has finished with its arrays when it returns.
class AnySolver {
 public:
  /// Without an executor's name, it runs where the matrix lies.
  AnySolver(const CsrArrays& a, const std::string& configuration,
            const std::optional<std::string>& executor);

  void update(const CsrArrays& a, bool keep_preconditioner);
  SolveResult solve(const Input& b, const Output& x) const;
  void apply(const Input& b, const Output& x, bool adjoint) const;

  std::string executor() const { return exec_.name(); }
  std::string description() const;
  std::string configuration() const;

 private:
  using Any = std::variant<Solver<float>, Solver<double>, Solver<std::complex<float>>,
                           Solver<std::complex<double>>>;

  static Any set_up(const Executor& exec, const CsrArrays& a, const std::string& configuration);

  Executor exec_;
  Any solver_;
};

}  // namespace rowan::python
