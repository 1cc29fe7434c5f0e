// The three formats of a batch.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/batch/data.hpp"

namespace rowan {
namespace detail {
namespace {

constexpr std::string_view making_a_batch = "batch";

void check_item_count(Size count) {
  if (count < 1) {
    throw ArgumentError(message(making_a_batch, ": it needs at least one item, not ", count));
  }
}

void check_value_count(Size count, Size slots, Size given) {
  check_item_count(count);
  if (given % count != 0 || given / count != slots) {
    throw DimensionError(message(making_a_batch, ": ", count, " items of ", slots,
                                 " values each were given ", given, " values"));
  }
}

template <class V>
std::shared_ptr<const BatchData<V>> make_batch(const Executor& exec, Size count,
                                               const batched::Pattern& pattern,
                                               const Array<const V>& values, Owner arrays) {
  check_value_count(count, pattern.slots, values.size());
  const Borrowed same_memory(making_a_batch, exec, "the array of values", values.executor());
  return std::make_shared<BatchData<V>>(
      BatchData<V>{count, pattern, rebind(values, exec), std::move(arrays)});
}

template <class V>
batched::Pattern shared_pattern(const Csr<V>& like) {
  return {batched::Storage::csr,
          static_cast<int>(like.rows()),
          static_cast<int>(like.cols()),
          static_cast<int>(like.nonzeros()),
          0,
          like.row_offsets().data(),
          like.col_indices().data()};
}

template <class V>
batched::Pattern shared_pattern(const Ell<V>& like) {
  return {batched::Storage::ell,           static_cast<int>(like.rows()),
          static_cast<int>(like.cols()),   static_cast<int>(like.values().size()),
          static_cast<int>(like.stride()), nullptr,
          like.col_indices().data()};
}

batched::Pattern full_pattern(Size rows, Size cols) {
  if (rows < 0 || cols < 0) {
    throw ArgumentError(message(making_a_batch, ": the size ", Shape{rows, cols}, " is negative"));
  }
  if ((std::max)(rows, cols) > INT32_MAX || rows * cols > INT32_MAX) {
    throw OverflowError(message(making_a_batch, ": an item of ", Shape{rows, cols},
                                " does not fit 32-bit indices"));
  }
  return {batched::Storage::dense, static_cast<int>(rows), static_cast<int>(cols),
          static_cast<int>(rows * cols)};
}

}  // namespace

Size rows_per_item(Size count, Size rows) {
  check_item_count(count);
  if (rows % count != 0) {
    throw DimensionError(
        message(making_a_batch, ": ", rows, " rows do not divide into ", count, " items"));
  }
  return rows / count;
}

Size rows_of_items(Size count, Size rows) {
  check_item_count(count);
  if (rows < 0) throw ArgumentError(message(making_a_batch, ": the size ", rows, " is negative"));
  return checked_product(making_a_batch, count, rows);
}

}  // namespace detail

namespace batch {

template <class V>
const Executor& Matrix<V>::executor() const {
  return impl_->values.executor();
}

template <class V>
Size Matrix<V>::count() const {
  return impl_->count;
}

template <class V>
Size Matrix<V>::rows() const {
  return impl_->pattern.rows;
}

template <class V>
Size Matrix<V>::cols() const {
  return impl_->pattern.cols;
}

template <class V>
void Matrix<V>::apply(V alpha, const Vector<const V>& x, V beta, const Vector<V>& y) const {
  using namespace detail;
  const BatchOperands<V> operands("apply", *this, "x", x, "y", y);
  map(executor(), y.stacked().rows(), y.cols(),
      batched::Multiply<Plain<V>>{impl_->pattern, plain(impl_->values.data()), plain(alpha),
                                  input(x.stacked()), plain(beta), output(y.stacked())});
}

template <class V>
Csr<V>::Csr(const rowan::Csr<V>& like, Size count, const Array<const V>& values)
    : Matrix<V>(detail::make_batch(like.executor(), count, detail::shared_pattern(like), values,
                                   std::make_shared<rowan::Csr<V>>(like))) {}

template <class V>
Csr<V> Csr<V>::wrap(const Executor& exec, Size count, Size rows, Size cols,
                    detail::Wrapped<const std::int32_t> row_offsets,
                    detail::Wrapped<const std::int32_t> col_indices,
                    detail::Wrapped<const V> values, const WrapOptions& options) {
  detail::check_value_count(count, col_indices.size, values.size);
  const detail::Wrapped<const V> first(values.data, col_indices.size);
  return {rowan::Csr<V>::wrap(exec, rows, cols, row_offsets, col_indices, first, options), count,
          Array<const V>::wrap(exec, values, options.owner)};
}

template <class V>
Ell<V>::Ell(const rowan::Ell<V>& like, Size count, const Array<const V>& values)
    : Matrix<V>(detail::make_batch(like.executor(), count, detail::shared_pattern(like), values,
                                   std::make_shared<rowan::Ell<V>>(like))) {}

template <class V>
Ell<V> Ell<V>::wrap(const Executor& exec, Size count, Size rows, Size cols, Size width, Size stride,
                    detail::Wrapped<const std::int32_t> col_indices,
                    detail::Wrapped<const V> values, const WrapOptions& options) {
  detail::check_value_count(count, col_indices.size, values.size);
  const detail::Wrapped<const V> first(values.data, col_indices.size);
  return {rowan::Ell<V>::wrap(exec, rows, cols, width, stride, col_indices, first, options), count,
          Array<const V>::wrap(exec, values, options.owner)};
}

template <class V>
Dense<V>::Dense(Size count, Size rows, Size cols, const Array<const V>& values)
    : Matrix<V>(detail::make_batch(values.executor(), count, detail::full_pattern(rows, cols),
                                   values, nullptr)) {}

#define ROWAN_INSTANTIATE(V) \
  template class Matrix<V>;  \
  template class Csr<V>;     \
  template class Ell<V>;     \
  template class Dense<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace batch
}  // namespace rowan
