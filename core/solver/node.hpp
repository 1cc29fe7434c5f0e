// What stands behind a Method.
#pragma once

#include <complex>
#include <string>
#include <variant>

#include "core/solver/method.hpp"
#include "rowan/amg.hpp"
#include "rowan/direct.hpp"
#include "rowan/incomplete.hpp"
#include "rowan/krylov.hpp"
#include "rowan/preconditioner.hpp"
#include "rowan/reorder.hpp"
#include "rowan/solve.hpp"
#include "rowan/wrappers.hpp"

namespace rowan::detail {

struct MethodNode {
  using Options =
      std::variant<Cg, Fcg, PipelinedCg, Minres, Bicg, Cgs, Bicgstab, Idr, Gcr, Gmres, Chebyshev,
                   Refinement, Lsmr, Jacobi, BlockJacobi, GaussSeidel, Ssor, Isai, Ilu, Ilut, Ic,
                   ParIlu, ParIc, Triangular, Amg, Cholesky, Lu, Reordered, Matched, Equilibrated,
                   Precision, NullSpace, Schwarz, Auto, Custom<float>, Custom<double>,
                   Custom<std::complex<float>>, Custom<std::complex<double>>>;

  Options options;
};

ROWAN_API Method method_of(MethodNode::Options options);

/// The method's options, if they are of this type.
template <class Options>
const Options* options_of(const Method& method) {
  const MethodNode* node = Access::impl(method).get();
  return node == nullptr ? nullptr : std::get_if<Options>(&node->options);
}

/// Its name in a configuration, or a custom method's own.
ROWAN_API std::string name_of(const Method& method);

}  // namespace rowan::detail
