#include "core/matrix/csr.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/linop.hpp"
#include "core/kernels/csr.hpp"
#include "core/matrix/csr_check.hpp"
#include "core/matrix/dense.hpp"

namespace rowan {
namespace detail {

template <class V, class I>
struct CsrArrays {
  Size cols;
  Array<const I> row_offsets;
  Array<const I> col_indices;
  Array<const V> values;
  bool writable;
};

/// Never changes after construction, so any number of threads may apply it.
template <class V, class I>
class CsrData final : public Operator<V>, public std::enable_shared_from_this<CsrData<V, I>> {
 public:
  /// All arrays are on one executor, which becomes the matrix's.
  CsrData(CsrArrays<V, I> arrays, SpmvStrategy strategy)
      : Operator<V>(arrays.values.executor(), arrays.row_offsets.size() - 1, arrays.cols),
        arrays_(std::move(arrays)) {
    // On the executor of `host_for` a matrix is only stored.
    if (!Access::impl(this->executor())->kernels.template has<CsrKernels>()) return;
    const bool vendor = strategy == SpmvStrategy::cusparse;
    launch(this->executor(), csr::Plan<I>{pattern(), vendor, &plan_});
    if (vendor && plan_ == nullptr) {
      throw UnsupportedError(message("Csr::with_strategy: the ", this->executor().name(),
                                     " executor of this build has no cuSPARSE"));
    }
  }

  const CsrArrays<V, I>& arrays() const { return arrays_; }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }

  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    launch(this->executor(), csr::Spmv<Plain<V>, Plain<V>, I>{
                                 pattern(), plain(arrays_.values.data()), plan_.get(), y.cols(),
                                 plain(alpha), input(x), plain(beta), output(y)});
  }

  bool diagonal(const Dense<V>& d) override {
    map(this->executor(), d.rows(), 1,
        csr::Diagonal<Plain<V>, I>{pattern(), plain(arrays_.values.data()), output(d)});
    return true;
  }

  void reveal(const std::type_info& type, void* optional) override {
    if (type != typeid(Csr<V, I>)) return;
    *static_cast<std::optional<Csr<V, I>>*>(optional) =
        Access::make<Csr<V, I>>(this->shared_from_this());
  }

 private:
  csr::Pattern<I> pattern() const {
    return {this->rows(), this->cols(), arrays_.values.size(), arrays_.row_offsets.data(),
            arrays_.col_indices.data()};
  }

  CsrArrays<V, I> arrays_;
  std::shared_ptr<void> plan_;
};

namespace {

class HostContext final : public Context {
 public:
  std::string name() const override { return "host"; }
  std::string description() const override { return "host memory, without kernels"; }
};

template <class V, class I>
Csr<V, I> from_arrays(CsrArrays<V, I> arrays, SpmvStrategy strategy = SpmvStrategy::rowan) {
  return Access::make<Csr<V, I>>(std::make_shared<CsrData<V, I>>(std::move(arrays), strategy));
}

template <class T>
Array<const T> adopt_or_copy(const Array<const T>& array, const Executor& exec) {
  if (exec.shares_memory_with(array.executor())) return rebind(array, exec);
  return array.to(exec);
}

}  // namespace

Executor host_for(const Executor& exec) {
  return exec.is_host() ? exec : make_executor(std::make_shared<HostContext>(), {});
}

template <class V, class I>
Csr<V, I> make_csr(const Executor& exec, Size rows, Size cols, Array<const I> row_offsets,
                   Array<const I> col_indices, Array<V> values) {
  check_sparse_sizes<I>("Csr", rows, cols, values.size());
  return from_arrays<V, I>({cols, adopt_or_copy(row_offsets, exec),
                            adopt_or_copy(col_indices, exec), adopt_or_copy(values, exec), true});
}

template <class V, class S, class I>
LinOp<V> csr_operator(const Csr<S, I>& a) {
  return make_linop<V>(Access::impl(a));
}

}  // namespace detail

template <class V, class I>
Csr<V, I> Csr<V, I>::wrap_arrays(const Executor& exec, Size rows, Size cols,
                                 detail::Wrapped<const I> row_offsets,
                                 detail::Wrapped<const I> col_indices,
                                 detail::Wrapped<const V> values, bool writable,
                                 const WrapOptions& options) {
  detail::check_sparse_sizes<I>("Csr::wrap", rows, cols, values.size);
  if (row_offsets.size != rows + 1) {
    throw DimensionError(detail::message("Csr::wrap: ", rows, " rows need ", rows + 1,
                                         " row offsets, but there are ", row_offsets.size));
  }
  if (col_indices.size != values.size) {
    throw DimensionError(detail::message("Csr::wrap: there are ", col_indices.size,
                                         " column indices, but ", values.size, " values"));
  }
  detail::CsrArrays<V, I> arrays{cols, Array<const I>::wrap(exec, row_offsets, options.owner),
                                 Array<const I>::wrap(exec, col_indices, options.owner),
                                 Array<const V>::wrap(exec, values, options.owner), writable};
  if (options.check) detail::check_csr_pattern(cols, arrays.row_offsets, arrays.col_indices);
  return detail::from_arrays(std::move(arrays));
}

template <class V, class I>
const Executor& Csr<V, I>::executor() const {
  return impl_->executor();
}

template <class V, class I>
Size Csr<V, I>::rows() const {
  return impl_->rows();
}

template <class V, class I>
Size Csr<V, I>::cols() const {
  return impl_->cols();
}

template <class V, class I>
Size Csr<V, I>::nonzeros() const {
  return impl_->arrays().values.size();
}

template <class V, class I>
Array<const I> Csr<V, I>::row_offsets() const {
  return impl_->arrays().row_offsets;
}

template <class V, class I>
Array<const I> Csr<V, I>::col_indices() const {
  return impl_->arrays().col_indices;
}

template <class V, class I>
Array<const V> Csr<V, I>::values() const {
  return impl_->arrays().values;
}

template <class V, class I>
Array<V> Csr<V, I>::mutable_values() const {
  if (!impl_->arrays().writable) {
    throw ArgumentError("Csr::mutable_values: the matrix wraps const values; clone it first");
  }
  return detail::Access::make<Array<V>>(values());
}

template <class V, class I>
Csr<V, I> Csr<V, I>::to(const Executor& exec) const {
  return detail::from_arrays<V, I>(
      {cols(), row_offsets().to(exec), col_indices().to(exec), values().to(exec), true});
}

template <class V, class I>
Csr<V, I> Csr<V, I>::on(const Executor& exec) const {
  if (!exec.shares_memory_with(executor())) {
    throw MemorySpaceError(detail::message("Csr::on: the matrix lies in ",
                                           detail::memory_name(executor()), ", not in ",
                                           detail::memory_name(exec), "; copy it with .to(exec)"));
  }
  return detail::from_arrays<V, I>({cols(), detail::rebind(row_offsets(), exec),
                                    detail::rebind(col_indices(), exec),
                                    detail::rebind(values(), exec), impl_->arrays().writable});
}

template <class V, class I>
Csr<V, I> Csr<V, I>::with_strategy(SpmvStrategy strategy) const {
  return detail::from_arrays(impl_->arrays(), strategy);
}

// Member by member: core/matrix/assembly.cpp instantiates the rest.
#define ROWAN_INSTANTIATE(V, I)                                                                    \
  template Csr<V, I> Csr<V, I>::wrap_arrays(const Executor&, Size, Size, detail::Wrapped<const I>, \
                                            detail::Wrapped<const I>, detail::Wrapped<const V>,    \
                                            bool, const WrapOptions&);                             \
  template const Executor& Csr<V, I>::executor() const;                                            \
  template Size Csr<V, I>::rows() const;                                                           \
  template Size Csr<V, I>::cols() const;                                                           \
  template Size Csr<V, I>::nonzeros() const;                                                       \
  template Array<const I> Csr<V, I>::row_offsets() const;                                          \
  template Array<const I> Csr<V, I>::col_indices() const;                                          \
  template Array<const V> Csr<V, I>::values() const;                                               \
  template Array<V> Csr<V, I>::mutable_values() const;                                             \
  template Csr<V, I> Csr<V, I>::to(const Executor&) const;                                         \
  template Csr<V, I> Csr<V, I>::on(const Executor&) const;                                         \
  template Csr<V, I> Csr<V, I>::with_strategy(SpmvStrategy) const;                                 \
  template LinOp<V> detail::csr_operator<V, V, I>(const Csr<V, I>&);                               \
  template Csr<V, I> detail::make_csr<V, I>(const Executor&, Size, Size, Array<const I>,           \
                                            Array<const I>, Array<V>);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)

}  // namespace rowan
