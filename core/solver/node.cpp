#include "core/solver/node.hpp"

#include <memory>
#include <utility>

namespace rowan {

Method detail::method_of(MethodNode::Options options) {
  return Access::make<Method>(std::make_shared<const MethodNode>(MethodNode{std::move(options)}));
}

Method::Method(const Cg& options) : Method(detail::method_of(options)) {}
Method::Method(const Fcg& options) : Method(detail::method_of(options)) {}
Method::Method(const PipelinedCg& options) : Method(detail::method_of(options)) {}
Method::Method(const Minres& options) : Method(detail::method_of(options)) {}
Method::Method(const Bicg& options) : Method(detail::method_of(options)) {}
Method::Method(const Cgs& options) : Method(detail::method_of(options)) {}
Method::Method(const Bicgstab& options) : Method(detail::method_of(options)) {}
Method::Method(const Idr& options) : Method(detail::method_of(options)) {}
Method::Method(const Gcr& options) : Method(detail::method_of(options)) {}
Method::Method(const Gmres& options) : Method(detail::method_of(options)) {}
Method::Method(const Chebyshev& options) : Method(detail::method_of(options)) {}
Method::Method(const Refinement& options) : Method(detail::method_of(options)) {}
Method::Method(const Lsmr& options) : Method(detail::method_of(options)) {}
Method::Method(const Jacobi& options) : Method(detail::method_of(options)) {}
Method::Method(const BlockJacobi& options) : Method(detail::method_of(options)) {}
Method::Method(const GaussSeidel& options) : Method(detail::method_of(options)) {}
Method::Method(const Ssor& options) : Method(detail::method_of(options)) {}
Method::Method(const Isai& options) : Method(detail::method_of(options)) {}
Method::Method(const Ilu& options) : Method(detail::method_of(options)) {}
Method::Method(const Ilut& options) : Method(detail::method_of(options)) {}
Method::Method(const Ic& options) : Method(detail::method_of(options)) {}
Method::Method(const ParIlu& options) : Method(detail::method_of(options)) {}
Method::Method(const ParIc& options) : Method(detail::method_of(options)) {}
Method::Method(const Triangular& options) : Method(detail::method_of(options)) {}
Method::Method(const Amg& options) : Method(detail::method_of(options)) {}
Method::Method(const Cholesky& options) : Method(detail::method_of(options)) {}
Method::Method(const Lu& options) : Method(detail::method_of(options)) {}
Method::Method(const Reordered& options) : Method(detail::method_of(options)) {}
Method::Method(const Matched& options) : Method(detail::method_of(options)) {}
Method::Method(const Equilibrated& options) : Method(detail::method_of(options)) {}
Method::Method(const Precision& options) : Method(detail::method_of(options)) {}
Method::Method(const NullSpace& options) : Method(detail::method_of(options)) {}
Method::Method(const Schwarz& options) : Method(detail::method_of(options)) {}
Method::Method(const Auto& options) : Method(detail::method_of(options)) {}

}  // namespace rowan
