// The pattern never changes, so a Coo finds once where its rows start. Its product is then Csr's
// over its own columns and values, and never reads the row indices, a quarter of its bytes.
#include "core/matrix/coo.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/coo.hpp"
#include "core/matrix/csr.hpp"
#include "core/matrix/dense.hpp"
#include "core/matrix/format.hpp"

namespace rowan {
namespace detail {
namespace {

/// Where the rows start: all of them, or only those in `listed`.
template <class I>
struct RowIndex {
  Array<const I> offsets;
  std::optional<Array<const I>> listed{};
};

/// An empty row in the index costs a product as much as a row in the list does.
template <class I>
RowIndex<I> index_rows(Size rows, const Array<const I>& row_indices) {
  const Executor& exec = row_indices.executor();
  const Size nonzeros = row_indices.size();
  const Size used = reduce(exec, nonzeros, 1, coo::CountRows<I>{{}, row_indices.data(), nullptr});
  if (used >= rows - used) return {offsets_of(row_indices, rows)};

  const auto marks = Array<I>::uninitialized(exec, nonzeros + 1);
  reduce(exec, nonzeros, 1, coo::CountRows<I>{{}, row_indices.data(), marks.data()});
  const auto listed = Array<I>::uninitialized(exec, counts_to_offsets(marks));
  const auto offsets = Array<I>::uninitialized(exec, listed.size() + 1);
  map(exec, nonzeros + 1, 1,
      coo::ListRows<I>{nonzeros, row_indices.data(), marks.data(), listed.data(), offsets.data()});
  return {offsets, listed};
}

template <class I>
coo::Pattern<I> coordinates(Shape shape, const Array<const I>& row_indices,
                            const Array<const I>& col_indices) {
  return {shape.rows, shape.cols, row_indices.size(), row_indices.data(), col_indices.data()};
}

template <class I>
void check_entries(Shape shape, const Array<const I>& row_indices,
                   const Array<const I>& col_indices) {
  const FirstRow invalid =
      reduce(row_indices.executor(), row_indices.size(), 1,
             coo::FindInvalidEntry<I>{{}, coordinates(shape, row_indices, col_indices)});
  if (!invalid.found()) return;
  const Size row = read_element(row_indices, invalid.row);
  const Size col = read_element(col_indices, invalid.row);
  const std::string entry = message("Coo::wrap: entry ", invalid.row, ", (", row, ", ", col, "), ");
  if (row < 0 || row >= shape.rows || col < 0 || col >= shape.cols) {
    throw ArgumentError(
        message(entry, "lies outside the ", shape, " matrix, whose indices count from 0"));
  }
  const Size last_row = read_element(row_indices, invalid.row - 1);
  const Size last_col = read_element(col_indices, invalid.row - 1);
  const std::string fault = row == last_row && col == last_col
                                ? "repeats the one before it"
                                : message("follows (", last_row, ", ", last_col, ")");
  throw ArgumentError(message(entry, fault,
                              ", but the rows must be in order, and each row's columns sorted and "
                              "unique; Assembly(exec, rows, cols, row_indices, col_indices)"
                              ".assemble(values) makes a sorted Csr, and convert a Coo of that"));
}

template <class V, class I>
struct CooFormat {
  using Handle = Coo<V, I>;

  Shape shape;
  Array<const I> row_indices;
  RowIndex<I> index;
  /// The rows of the index. It holds the matrix's columns and values.
  Csr<V, I> indexed;
  bool writable;

  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    const LinOp<V> product = indexed;
    if (!index.listed) return operator_of(product).apply_scaled(alpha, x, beta, y);

    if (beta == V{}) {
      fill(V{}, on_executor(y, exec));
    } else if (beta != V{1}) {
      scale(beta, on_executor(y, exec));
    }
    const Size rows = indexed.rows();
    if (rows == 0) return;
    const Context::Scratch memory(context_of(exec),
                                  static_cast<std::size_t>(rows * y.cols()) * sizeof(V));
    const Dense<V> sums = packed_dense(exec, memory.as<V>(), rows, y.cols());
    operator_of(product).apply_scaled(alpha, x, V{}, sums);
    map(exec, rows, y.cols(),
        coo::AddRows<Plain<V>, I>{index.listed->data(), {plain(sums.data())}, output(y)});
  }

  void diagonal(const Executor& exec, const Dense<V>& d) const {
    map(exec, d.rows(), 1,
        coo::Diagonal<Plain<V>, I>{coordinates(shape, row_indices, indexed.col_indices()),
                                   plain(indexed.values().data()), output(d)});
  }
};

/// All arrays are on one executor, which becomes the matrix's.
template <class V, class I>
Coo<V, I> assembled(Shape shape, const Array<const I>& row_indices, const RowIndex<I>& index,
                    const Array<const I>& col_indices, const Array<const V>& values,
                    bool writable) {
  const Executor& exec = values.executor();
  const Csr<V, I> indexed =
      make_csr<V, I>(exec, index.offsets.size() - 1, shape.cols, index.offsets, col_indices,
                     Access::make<Array<V>>(values));
  return make_matrix(exec, shape, CooFormat<V, I>{shape, row_indices, index, indexed, writable});
}

template <class V, class I>
const CooFormat<V, I>& arrays_of(const Coo<V, I>& a) {
  return format_of<CooFormat<V, I>>(a);
}

}  // namespace

template <class V, class I>
Coo<V, I> make_coo(Size rows, Size cols, Array<const I> row_indices, Array<const I> col_indices,
                   Array<V> values) {
  return assembled<V, I>({rows, cols}, row_indices, index_rows(rows, row_indices), col_indices,
                         values, true);
}

template <class I>
Array<I> row_indices_of(const Executor& exec, const csr::Pattern<I>& a) {
  const auto row_indices = Array<I>::uninitialized(exec, a.nonzeros);
  map_entries(exec, a, structure::RowIndices<I>{row_indices.data()});
  return row_indices;
}

template Array<std::int32_t> row_indices_of(const Executor&, const csr::Pattern<std::int32_t>&);
template Array<std::int64_t> row_indices_of(const Executor&, const csr::Pattern<std::int64_t>&);

}  // namespace detail

template <class V, class I>
Coo<V, I> Coo<V, I>::from_csr(const Csr<V, I>& a) {
  return detail::make_coo<V, I>(a.rows(), a.cols(),
                                detail::row_indices_of(a.executor(), detail::pattern_of(a)),
                                a.col_indices().clone(), a.values().clone());
}

template <class V, class I>
Coo<V, I> Coo<V, I>::wrap_arrays(const Executor& exec, Size rows, Size cols,
                                 detail::Wrapped<const I> row_indices,
                                 detail::Wrapped<const I> col_indices,
                                 detail::WrappedValues<V> values, const WrapOptions& options) {
  detail::check_sparse_sizes<I>("Coo::wrap", rows, cols, values.elements.size);
  if (row_indices.size != values.elements.size || col_indices.size != values.elements.size) {
    throw DimensionError(detail::message("Coo::wrap: there are ", row_indices.size,
                                         " row indices, ", col_indices.size, " column indices and ",
                                         values.elements.size, " values"));
  }
  const auto row_array = Array<const I>::wrap(exec, row_indices, options.owner);
  const auto col_array = Array<const I>::wrap(exec, col_indices, options.owner);
  const auto value_array = Array<const V>::wrap(exec, values.elements, options.owner);
  if (options.check) detail::check_entries({rows, cols}, row_array, col_array);
  return detail::assembled({rows, cols}, row_array, detail::index_rows(rows, row_array), col_array,
                           value_array, values.writable);
}

template <class V, class I>
Csr<V, I> Coo<V, I>::to_csr() const {
  const auto& format = detail::arrays_of(*this);
  if (!format.index.listed) return format.indexed.clone();
  detail::check_room("Coo::to_csr", this->executor(), format.shape,
                     detail::bytes_of<I>(this->rows()));
  return detail::make_csr<V, I>(this->executor(), this->rows(), this->cols(),
                                detail::offsets_of(format.row_indices, this->rows()),
                                col_indices().clone(), values().clone());
}

template <class V, class I>
Size Coo<V, I>::nonzeros() const {
  return detail::arrays_of(*this).row_indices.size();
}

template <class V, class I>
Array<const I> Coo<V, I>::row_indices() const {
  return detail::arrays_of(*this).row_indices;
}

template <class V, class I>
Array<const I> Coo<V, I>::col_indices() const {
  return detail::arrays_of(*this).indexed.col_indices();
}

template <class V, class I>
Array<const V> Coo<V, I>::values() const {
  return detail::arrays_of(*this).indexed.values();
}

template <class V, class I>
Array<V> Coo<V, I>::mutable_values() const {
  return detail::writable_values("Coo", values(), detail::arrays_of(*this).writable);
}

template <class V, class I>
Coo<V, I> Coo<V, I>::to(const Executor& exec) const {
  return detail::make_coo<V, I>(this->rows(), this->cols(), row_indices().to(exec),
                                col_indices().to(exec), values().to(exec));
}

template <class V, class I>
Coo<V, I> Coo<V, I>::on(const Executor& exec) const {
  using detail::rebind;
  detail::check_shares_memory("Coo", *this, exec);
  const auto& format = detail::arrays_of(*this);
  detail::RowIndex<I> index{rebind(format.index.offsets, exec)};
  if (format.index.listed) index.listed = rebind(*format.index.listed, exec);
  return detail::assembled(format.shape, rebind(format.row_indices, exec), index,
                           rebind(col_indices(), exec), rebind(values(), exec), format.writable);
}

#define ROWAN_INSTANTIATE(V, I) \
  template class Coo<V, I>;     \
  template Coo<V, I> detail::make_coo<V, I>(Size, Size, Array<const I>, Array<const I>, Array<V>);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
