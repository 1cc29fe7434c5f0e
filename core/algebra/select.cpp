// The operations whose result holds some of a matrix's entries, in other places.
#include <optional>
#include <string_view>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/algebra.hpp"
#include "rowan/algebra.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V, class I>
Csr<V, I> with_entries_of(std::string_view operation, const Csr<V, I>& a,
                          const Rearranged<I>& result, bool conjugated = false) {
  const Size nonzeros = result.source.size();
  check_room(operation, a.executor(), result.pattern.shape,
             bytes_of<V>(nonzeros) + 2 * bytes_of<I>(nonzeros));
  return with_values(result.pattern, gather(a.values(), result.source, conjugated));
}

/// The rows or the columns that an operation takes, on loan to the matrix's executor.
template <class I>
class IndexList {
 public:
  IndexList(std::string_view operation, const Executor& exec, std::string_view kind, Size extent,
            const Array<const I>& list)
      : indices(list), borrowed_(operation, exec, message("the list of ", kind), list.executor()) {
    if (const FirstRow outside = find_outside(exec, list, extent); outside.found()) {
      throw ArgumentError(message(operation, ": element ", outside.row, " of the list of ", kind,
                                  " is ", read_element(list, outside.row), ", outside the ", extent,
                                  " ", kind, ", which count from 0"));
    }
  }

  IndexList(std::string_view operation, const Executor& exec, std::string_view kind, Size extent,
            const Permutation<I>& p)
      : indices(p.indices()),
        borrowed_(operation, exec, message("the permutation of ", kind), p.executor()) {
    if (p.rows() != extent) {
      throw DimensionError(message(operation, ": A has ", extent, " ", kind,
                                   ", but their permutation has ", p.rows(), " indices"));
    }
  }

  Array<const I> indices;

 private:
  Borrowed borrowed_;
};

/// `Choice` is an Array or a Permutation. A null one takes all rows or all columns, but not both.
template <class I, class Choice>
Rearranged<I> select(std::string_view operation, const SparsePattern<I>& a, const Choice* rows,
                     const Choice* cols) {
  std::optional<IndexList<I>> row_list;
  std::optional<IndexList<I>> col_list;
  if (rows != nullptr) row_list.emplace(operation, a.executor(), "rows", a.shape.rows, *rows);
  if (cols != nullptr) col_list.emplace(operation, a.executor(), "columns", a.shape.cols, *cols);
  if (!row_list) return select_columns(operation, a, col_list->indices);
  Rearranged<I> result = select_rows(operation, a, row_list->indices, 0, a.shape.cols);
  if (!col_list) return result;
  return chain(result, select_columns(operation, result.pattern, col_list->indices));
}

template <class V, class I, class Choice>
Csr<V, I> selected(std::string_view operation, const Csr<V, I>& a, const Choice* rows,
                   const Choice* cols) {
  return with_entries_of(operation, a, select(operation, SparsePattern<I>::of(a), rows, cols));
}

template <class V, class I>
Csr<V, I> transposed_matrix(std::string_view operation, const Csr<V, I>& a, bool conjugated) {
  return with_entries_of(operation, a, transposed(operation, SparsePattern<I>::of(a)), conjugated);
}

void check_range(std::string_view kind, IndexRange range, Size extent) {
  if (range.first < 0 || range.count < 0 || range.count > extent - range.first) {
    throw ArgumentError(message("submatrix: A has ", extent, " ", kind, ", so not ", range.count,
                                " from ", range.first, " on"));
  }
}

template <class I>
Rearranged<I> select_block(const SparsePattern<I>& a, IndexRange rows, IndexRange cols) {
  check_range("rows", rows, a.shape.rows);
  check_range("columns", cols, a.shape.cols);
  return select_rows("submatrix", a, sequence<I>(a.executor(), rows.count, rows.first), cols.first,
                     cols.count);
}

}  // namespace
}  // namespace detail

template <class V, class I>
detail::IfValue<V, Csr<V, I>> transpose(const Csr<V, I>& a) {
  return detail::transposed_matrix("transpose", a, false);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> conjugate_transpose(const Csr<V, I>& a) {
  return detail::transposed_matrix("conjugate_transpose", a, true);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> permute(const Csr<V, I>& a, const Permutation<I>& rows,
                                      const Permutation<I>& cols) {
  return detail::selected("permute", a, &rows, &cols);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> permute_rows(const Csr<V, I>& a, const Permutation<I>& p) {
  return detail::selected<V, I, Permutation<I>>("permute_rows", a, &p, nullptr);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> permute_columns(const Csr<V, I>& a, const Permutation<I>& p) {
  return detail::selected<V, I, Permutation<I>>("permute_columns", a, nullptr, &p);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> submatrix(const Csr<V, I>& a, IndexRange rows, IndexRange cols) {
  return detail::with_entries_of("submatrix", a,
                                 detail::select_block(detail::SparsePattern<I>::of(a), rows, cols));
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> submatrix(const Csr<V, I>& a, const Array<const I>& rows,
                                        const Array<const I>& cols) {
  return detail::selected("submatrix", a, &rows, &cols);
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> drop_zeros(const Csr<V, I>& a, Real<V> threshold) {
  if (!(threshold >= 0)) throw ArgumentError("drop_zeros: the threshold is negative or NaN");
  const auto marks = Array<I>::uninitialized(a.executor(), a.nonzeros() + 1);
  detail::map(a.executor(), a.nonzeros(), 1,
              detail::algebra::MarkLarge<detail::Plain<V>, I>{detail::plain(a.values().data()),
                                                              threshold, marks.data()});
  return detail::with_entries_of("drop_zeros", a,
                                 detail::select_marked(detail::SparsePattern<I>::of(a), marks));
}

#define ROWAN_INSTANTIATE(V, I)                                                      \
  template Csr<V, I> transpose<V, I>(const Csr<V, I>&);                              \
  template Csr<V, I> conjugate_transpose<V, I>(const Csr<V, I>&);                    \
  template Csr<V, I> permute<V, I>(const Csr<V, I>&, const Permutation<I>&,          \
                                   const Permutation<I>&);                           \
  template Csr<V, I> permute_rows<V, I>(const Csr<V, I>&, const Permutation<I>&);    \
  template Csr<V, I> permute_columns<V, I>(const Csr<V, I>&, const Permutation<I>&); \
  template Csr<V, I> submatrix<V, I>(const Csr<V, I>&, IndexRange, IndexRange);      \
  template Csr<V, I> submatrix<V, I>(const Csr<V, I>&, const Array<const I>&,        \
                                     const Array<const I>&);                         \
  template Csr<V, I> drop_zeros<V, I>(const Csr<V, I>&, Real<V>);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
