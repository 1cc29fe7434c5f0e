#include "core/matrix/csr.hpp"

#include <memory>
#include <string>
#include <utility>

#include "core/algebra/adjoint.hpp"
#include "core/base/instantiate.hpp"
#include "core/matrix/csr_check.hpp"
#include "core/matrix/dense.hpp"
#include "core/matrix/format.hpp"

namespace rowan {
namespace detail {
namespace {

template <class S, class I>
struct CsrFormat {
  using Handle = Csr<S, I>;

  Size cols;
  Array<const I> row_offsets;
  Array<const I> col_indices;
  Array<const S> values;
  bool writable = true;
  std::shared_ptr<void> plan{};
  SpmvStrategy strategy = SpmvStrategy::rowan;

  /// cuSPARSE's state belongs to the plan, and changes with the operands.
  bool capturable() const { return strategy == SpmvStrategy::rowan; }

  csr::Pattern<I> pattern() const {
    return {row_offsets.size() - 1, cols, values.size(), row_offsets.data(), col_indices.data()};
  }

  template <class V>
  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    launch(exec,
           csr::Spmv<Plain<S>, Plain<V>, I>{pattern(), plain(values.data()), plan.get(), y.cols(),
                                            plain(alpha), input(x), plain(beta), output(y)});
  }

  template <class V>
  void diagonal(const Executor& exec, const Dense<V>& d) const {
    map(exec, d.rows(), 1,
        csr::Diagonal<Plain<S>, Plain<V>, I>{pattern(), plain(values.data()), output(d)});
  }

  template <class V>
  static std::shared_ptr<Operator<V>> adjoint(const Handle& a) {
    return adjoint_of<V>(a);
  }
};

class HostContext final : public Context {
 public:
  std::string name() const override { return "host"; }
  std::string description() const override { return "host memory, without kernels"; }
};

template <class I>
std::shared_ptr<void> plan_for(const Executor& exec, const csr::Pattern<I>& pattern,
                               SpmvStrategy strategy) {
  std::shared_ptr<void> plan;
  // On the executor of `host_for` a matrix is only stored.
  if (!Access::impl(exec)->kernels.template has<CsrKernels>()) return plan;
  const bool vendor = strategy == SpmvStrategy::cusparse;
  launch(exec, csr::Plan<I>{pattern, vendor, &plan});
  if (vendor && plan == nullptr) {
    throw UnsupportedError(message("Csr::with_strategy: the ", exec.name(),
                                   " executor of this build has no cuSPARSE"));
  }
  return plan;
}

/// All arrays are on one executor, which becomes the matrix's.
template <class S, class I>
Csr<S, I> planned(CsrFormat<S, I> format, SpmvStrategy strategy = SpmvStrategy::rowan) {
  const Executor exec = format.values.executor();
  const csr::Pattern<I> pattern = format.pattern();
  format.plan = plan_for(exec, pattern, strategy);
  format.strategy = strategy;
  return make_matrix(exec, {pattern.rows, pattern.cols}, std::move(format));
}

template <class S, class I>
const CsrFormat<S, I>& arrays_of(const Csr<S, I>& a) {
  return format_of<CsrFormat<S, I>>(a);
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

template <class S, class I>
Csr<S, I> make_csr(const Executor& exec, Size rows, Size cols, Array<const I> row_offsets,
                   Array<const I> col_indices, Array<S> values) {
  check_sparse_sizes<I>("Csr", rows, cols, values.size());
  return planned<S, I>({cols, adopt_or_copy(row_offsets, exec), adopt_or_copy(col_indices, exec),
                        adopt_or_copy(values, exec)});
}

template <class V>
Csr<V> with_values(const Csr<V>& like, const Array<V>& values) {
  auto format = arrays_of(like);
  format.values = adopt_or_copy<V>(values, like.executor());
  format.writable = true;
  return make_matrix(like.executor(), {like.rows(), like.cols()}, std::move(format));
}

#define ROWAN_INSTANTIATE(V) template Csr<V> with_values<V>(const Csr<V>&, const Array<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace detail

template <class S, class I>
Csr<S, I> Csr<S, I>::wrap_arrays(const Executor& exec, Size rows, Size cols,
                                 detail::Wrapped<const I> row_offsets,
                                 detail::Wrapped<const I> col_indices,
                                 detail::WrappedValues<S> values, const WrapOptions& options) {
  detail::check_sparse_sizes<I>("Csr::wrap", rows, cols, values.elements.size);
  if (row_offsets.size != rows + 1) {
    throw DimensionError(detail::message("Csr::wrap: ", rows, " rows need ", rows + 1,
                                         " row offsets, but there are ", row_offsets.size));
  }
  if (col_indices.size != values.elements.size) {
    throw DimensionError(detail::message("Csr::wrap: there are ", col_indices.size,
                                         " column indices, but ", values.elements.size, " values"));
  }
  detail::CsrFormat<S, I> format{cols, Array<const I>::wrap(exec, row_offsets, options.owner),
                                 Array<const I>::wrap(exec, col_indices, options.owner),
                                 Array<const S>::wrap(exec, values.elements, options.owner),
                                 values.writable};
  if (options.check) detail::check_csr_pattern(cols, format.row_offsets, format.col_indices);
  return detail::planned(std::move(format));
}

template <class S, class I>
Size Csr<S, I>::nonzeros() const {
  return detail::arrays_of(*this).values.size();
}

template <class S, class I>
Array<const I> Csr<S, I>::row_offsets() const {
  return detail::arrays_of(*this).row_offsets;
}

template <class S, class I>
Array<const I> Csr<S, I>::col_indices() const {
  return detail::arrays_of(*this).col_indices;
}

template <class S, class I>
Array<const S> Csr<S, I>::values() const {
  return detail::arrays_of(*this).values;
}

template <class S, class I>
Array<S> Csr<S, I>::mutable_values() const {
  return detail::writable_values("Csr", values(), detail::arrays_of(*this).writable);
}

template <class S, class I>
Csr<S, I> Csr<S, I>::to(const Executor& exec) const {
  return detail::planned<S, I>(
      {this->cols(), row_offsets().to(exec), col_indices().to(exec), values().to(exec)});
}

template <class S, class I>
Csr<S, I> Csr<S, I>::on(const Executor& exec) const {
  detail::check_shares_memory("Csr", *this, exec);
  return detail::planned<S, I>({this->cols(), detail::rebind(row_offsets(), exec),
                                detail::rebind(col_indices(), exec), detail::rebind(values(), exec),
                                detail::arrays_of(*this).writable});
}

template <class S, class I>
Csr<S, I> Csr<S, I>::with_strategy(SpmvStrategy strategy) const {
  return detail::planned(detail::arrays_of(*this), strategy);
}

// Member by member, since the class has inline members that 16-bit values rule out.
#define ROWAN_INSTANTIATE(S, I)                                                                    \
  template Csr<S, I> Csr<S, I>::wrap_arrays(const Executor&, Size, Size, detail::Wrapped<const I>, \
                                            detail::Wrapped<const I>, detail::WrappedValues<S>,    \
                                            const WrapOptions&);                                   \
  template Size Csr<S, I>::nonzeros() const;                                                       \
  template Array<const I> Csr<S, I>::row_offsets() const;                                          \
  template Array<const I> Csr<S, I>::col_indices() const;                                          \
  template Array<const S> Csr<S, I>::values() const;                                               \
  template Array<S> Csr<S, I>::mutable_values() const;                                             \
  template Csr<S, I> Csr<S, I>::to(const Executor&) const;                                         \
  template Csr<S, I> Csr<S, I>::on(const Executor&) const;                                         \
  template Csr<S, I> Csr<S, I>::with_strategy(SpmvStrategy) const;                                 \
  template Csr<S, I> detail::make_csr<S, I>(const Executor&, Size, Size, Array<const I>,           \
                                            Array<const I>, Array<S>);
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
