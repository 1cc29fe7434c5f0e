#include "rowan/pattern.hpp"

#include <cstdint>
#include <memory>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/kernels/pattern.hpp"
#include "core/matrix/csr.hpp"
#include "core/matrix/csr_check.hpp"
#include "core/matrix/format.hpp"
#include "core/matrix/single.hpp"

namespace rowan {
namespace detail {
namespace {

template <class I>
struct PatternFormat {
  using Handle = Pattern<I>;

  Size cols;
  Array<const I> row_offsets;
  Array<const I> col_indices;
  std::shared_ptr<void> plan{};

  csr::Pattern<I> pattern() const {
    return {row_offsets.size() - 1, cols, col_indices.size(), row_offsets.data(),
            col_indices.data()};
  }

  template <class V>
  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    launch(exec, valueless::Spmv<Plain<V>, I>{{pattern(), 1, plan.get(), y.cols(), plain(alpha),
                                               input(x), plain(beta), output(y)}});
  }

  template <class V>
  void diagonal(const Executor& exec, const Dense<V>& d) const {
    map(exec, d.rows(), 1, valueless::Diagonal<Plain<V>, I>{pattern(), output(d)});
  }
};

/// Both arrays are on one executor, which becomes the matrix's.
template <class I>
Pattern<I> planned(PatternFormat<I> format) {
  const Executor exec = format.row_offsets.executor();
  const csr::Pattern<I> a = format.pattern();
  launch(exec, valueless::Plan<I>{a, &format.plan});
  return make_matrix(exec, {a.rows, a.cols}, std::move(format));
}

}  // namespace

template <class S, class I>
Pattern<I> pattern_from_csr(const Csr<S, I>& a) {
  return planned<I>({a.cols(), a.row_offsets().clone(), a.col_indices().clone()});
}

template <class V, class I>
IfValue<V, Csr<V, I>> pattern_to_csr(const Pattern<I>& a) {
  return make_csr<V, I>(a.executor(), a.rows(), a.cols(), a.row_offsets().clone(),
                        a.col_indices().clone(), ones<V>(a.executor(), a.nonzeros()));
}

#define ROWAN_INSTANTIATE_FROM(S, I) template Pattern<I> pattern_from_csr<S, I>(const Csr<S, I>&);
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE_FROM)
#undef ROWAN_INSTANTIATE_FROM
#define ROWAN_INSTANTIATE_TO(V, I) template Csr<V, I> pattern_to_csr<V, I>(const Pattern<I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE_TO)
#undef ROWAN_INSTANTIATE_TO

}  // namespace detail

template <class I>
Pattern<I> Pattern<I>::wrap(const Executor& exec, Size rows, Size cols,
                            detail::Wrapped<const I> row_offsets,
                            detail::Wrapped<const I> col_indices, const WrapOptions& options) {
  detail::check_sparse_sizes<I>("Pattern::wrap", rows, cols, col_indices.size);
  if (row_offsets.size != rows + 1) {
    throw DimensionError(detail::message("Pattern::wrap: ", rows, " rows need ", rows + 1,
                                         " row offsets, but there are ", row_offsets.size));
  }
  const auto offsets = Array<const I>::wrap(exec, row_offsets, options.owner);
  const auto indices = Array<const I>::wrap(exec, col_indices, options.owner);
  if (options.check) detail::check_csr_pattern(cols, offsets, indices, "Pattern::wrap");
  return detail::planned<I>({cols, offsets, indices});
}

template <class I>
Array<const I> Pattern<I>::row_offsets() const {
  return detail::format_of<detail::PatternFormat<I>>(*this).row_offsets;
}

template <class I>
Array<const I> Pattern<I>::col_indices() const {
  return detail::format_of<detail::PatternFormat<I>>(*this).col_indices;
}

template <class I>
Pattern<I> Pattern<I>::to(const Executor& exec) const {
  return detail::planned<I>({this->cols(), row_offsets().to(exec), col_indices().to(exec)});
}

template <class I>
Pattern<I> Pattern<I>::on(const Executor& exec) const {
  detail::check_shares_memory("Pattern", *this, exec);
  return detail::planned<I>(
      {this->cols(), detail::rebind(row_offsets(), exec), detail::rebind(col_indices(), exec)});
}

template class Pattern<std::int32_t>;
template class Pattern<std::int64_t>;

}  // namespace rowan
