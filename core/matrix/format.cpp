#include "core/matrix/format.hpp"

#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"

namespace rowan::detail {

const Executor& AnyMatrix::executor() const { return impl_->executor(); }

Size AnyMatrix::rows() const { return impl_->rows(); }

Size AnyMatrix::cols() const { return impl_->cols(); }

template <class V>
LinOp<V> AnyMatrix::as_operator() const {
  return make_linop<V>(std::shared_ptr<Operator<V>>(impl_, impl_->facet<V>()));
}

#define ROWAN_INSTANTIATE(V) template LinOp<V> AnyMatrix::as_operator<V>() const;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

void check_shares_memory(std::string_view format, const AnyMatrix& a, const Executor& exec) {
  if (exec.shares_memory_with(a.executor())) return;
  throw MemorySpaceError(message(format, "::on: the matrix lies in ", memory_name(a.executor()),
                                 ", not in ", memory_name(exec), "; copy it with .to(exec)"));
}

}  // namespace rowan::detail
