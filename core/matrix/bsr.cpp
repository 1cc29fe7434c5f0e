#include "rowan/bsr.hpp"

#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/bsr.hpp"
#include "core/matrix/coo.hpp"
#include "core/matrix/csr.hpp"
#include "core/matrix/csr_check.hpp"
#include "core/matrix/dense.hpp"
#include "core/matrix/format.hpp"
#include "core/matrix/room.hpp"

namespace rowan {
namespace detail {
namespace {

constexpr Size largest_chosen_side = 8;

template <class I>
struct Blocks {
  Shape shape;  // in entries
  Size side;
  Array<const I> row_offsets;
  Array<const I> col_indices;

  csr::Pattern<I> pattern() const {
    return {shape.rows / side, shape.cols / side, col_indices.size(), row_offsets.data(),
            col_indices.data()};
  }
};

template <class V, class I>
struct BsrFormat {
  using Handle = Bsr<V, I>;

  Blocks<I> blocks;
  Array<const V> values;
  bool writable;
  std::shared_ptr<void> plan;

  void multiply(const Executor& exec, V alpha, const Dense<const V>& x, V beta,
                const Dense<V>& y) const {
    launch(exec, bsr::Spmv<Plain<V>, I>{{blocks.pattern(), blocks.side, plan.get(), y.cols(),
                                         plain(alpha), input(x), plain(beta), output(y)},
                                        plain(values.data())});
  }

  void diagonal(const Executor& exec, const Dense<V>& d) const {
    map(exec, d.rows(), 1,
        bsr::Diagonal<Plain<V>, I>{blocks.pattern(), blocks.side, plain(values.data()), output(d)});
  }
};

/// All arrays are on one executor, which becomes the matrix's.
template <class V, class I>
Bsr<V, I> planned(const Blocks<I>& blocks, const Array<const V>& values, bool writable = true) {
  std::shared_ptr<void> plan;
  launch(values.executor(), bsr::Plan<Plain<V>, I>{blocks.pattern(), blocks.side, &plan});
  return make_matrix(values.executor(), blocks.shape,
                     BsrFormat<V, I>{blocks, values, writable, std::move(plan)});
}

template <class V, class I>
const BsrFormat<V, I>& arrays_of(const Bsr<V, I>& a) {
  return format_of<BsrFormat<V, I>>(a);
}

bool divides(Size side, Shape shape) { return shape.rows % side == 0 && shape.cols % side == 0; }

void check_side(std::string_view operation, Shape shape, Size side) {
  if (side < 1) {
    throw ArgumentError(message(operation, ": the block size is ", side, ", but must be above 0"));
  }
  if (!divides(side, shape)) {
    throw DimensionError(
        message(operation, ": the block size ", side, " does not divide the ", shape, " matrix"));
  }
}

/// Whether `count` blocks have exactly `entries` entries. No product here can overflow.
bool holds(Size count, Size side, Size entries) {
  return entries % side == 0 && entries / side % side == 0 && entries / side / side == count;
}

template <class I>
void check_fill(const Executor& exec, const csr::Pattern<I>& a, Size count, Size side,
                Size value_bytes) {
  const auto cause = [&] {
    return message("the ", a.nonzeros, " entries lie in ", count, " blocks of ", Shape{side, side},
                   ", which are filled with zeros; choose a smaller block size");
  };
  if (count > (std::numeric_limits<I>::max() - 1) / side / side) {
    throw OverflowError(message("Bsr::from_csr: the result does not fit ", 8 * sizeof(I),
                                "-bit indices: ", cause()));
  }
  const double values = static_cast<double>(count * side * side) * static_cast<double>(value_bytes);
  check_room("Bsr::from_csr", exec, {a.rows, a.cols}, values + bytes_of<I>(count), cause);
}

/// Counts the blocks, and leaves in `before` the number of leaders ahead of each entry.
template <class I>
Size count_blocks(const bsr::Tiled<I>& tiled, const Array<I>& before) {
  map(before.executor(), tiled.a.nonzeros, 1, bsr::MarkLeaders<I>{tiled, before.data()});
  return counts_to_offsets(before);
}

template <class I>
Size largest_full_side(bsr::Tiled<I> tiled, const Array<I>& before) {
  const csr::Pattern<I>& a = tiled.a;
  for (tiled.side = largest_chosen_side; tiled.side > 1; --tiled.side) {
    if (!divides(tiled.side, {a.rows, a.cols}) || a.nonzeros % (tiled.side * tiled.side) != 0) {
      continue;
    }
    if (holds(count_blocks(tiled, before), tiled.side, a.nonzeros)) break;
  }
  return tiled.side;
}

/// The blocks that cover a pattern.
template <class I>
Blocks<I> find_blocks(const csr::Pattern<I>& a, const Array<I>& row_indices,
                      const BsrOptions& options, Size value_bytes) {
  const Executor& exec = row_indices.executor();
  const auto before = Array<I>::uninitialized(exec, a.nonzeros + 1);
  bsr::Tiled<I> tiled{a, row_indices.data(), 1};
  tiled.side = options.block_size ? *options.block_size : largest_full_side(tiled, before);
  const Size count = count_blocks(tiled, before);
  check_fill(exec, a, count, tiled.side, value_bytes);

  const auto offsets = Array<I>::uninitialized(exec, a.rows / tiled.side + 1);
  const auto cols = Array<I>::uninitialized(exec, count);
  map(exec, offsets.size(), 1, bsr::BlockOffsets<I>{tiled, before.data(), offsets.data()});
  map(exec, a.nonzeros, 1, bsr::BlockColumns<I>{tiled, before.data(), cols.data()});
  return {{a.rows, a.cols}, tiled.side, offsets, cols};
}

template <class I>
Blocks<I> wrap_blocks(const Executor& exec, Shape shape, Size side, Wrapped<const I> row_offsets,
                      Wrapped<const I> col_indices, Size values, const WrapOptions& options) {
  check_sparse_sizes<I>("Bsr::wrap", shape.rows, shape.cols, values);
  check_side("Bsr::wrap", shape, side);
  const Size block_rows = shape.rows / side;
  if (row_offsets.size != block_rows + 1) {
    throw DimensionError(message("Bsr::wrap: ", block_rows, " block rows need ", block_rows + 1,
                                 " row offsets, but there are ", row_offsets.size));
  }
  if (!holds(col_indices.size, side, values)) {
    throw DimensionError(message("Bsr::wrap: there are column indices for ", col_indices.size,
                                 " blocks of ", Shape{side, side}, ", but ", values, " values"));
  }
  Blocks<I> blocks{shape, side, Array<const I>::wrap(exec, row_offsets, options.owner),
                   Array<const I>::wrap(exec, col_indices, options.owner)};
  if (options.check) {
    check_csr_pattern(shape.cols / side, blocks.row_offsets, blocks.col_indices,
                      "Bsr::wrap, counting in blocks", "sort each row's blocks by column");
  }
  return blocks;
}

}  // namespace
}  // namespace detail

template <class V, class I>
Bsr<V, I> Bsr<V, I>::from_csr(const Csr<V, I>& a, const BsrOptions& options) {
  using namespace detail;
  check_side("Bsr::from_csr", shape_of(a), options.block_size.value_or(1));
  const Executor& exec = a.executor();
  const csr::Pattern<I> entries = pattern_of(a);
  const Array<I> row_indices = row_indices_of(exec, entries);
  const Blocks<I> blocks = find_blocks(entries, row_indices, options, sizeof(V));
  const auto values =
      Array<V>::uninitialized(exec, blocks.col_indices.size() * blocks.side * blocks.side);
  if (values.size() > a.nonzeros()) fill(V{}, packed_dense(exec, values.data(), values.size(), 1));
  map(exec, a.nonzeros(), 1,
      bsr::IntoBlocks<Plain<V>, I>{{entries, row_indices.data(), blocks.side},
                                   plain(a.values().data()),
                                   blocks.pattern(),
                                   plain(values.data())});
  return planned(blocks, values);
}

template <class V, class I>
Bsr<V, I> Bsr<V, I>::wrap_arrays(const Executor& exec, Size rows, Size cols, Size block_size,
                                 detail::Wrapped<const I> row_offsets,
                                 detail::Wrapped<const I> col_indices,
                                 detail::WrappedValues<V> values, const WrapOptions& options) {
  const detail::Blocks<I> blocks = detail::wrap_blocks(exec, {rows, cols}, block_size, row_offsets,
                                                       col_indices, values.elements.size, options);
  return detail::planned(blocks, Array<const V>::wrap(exec, values.elements, options.owner),
                         values.writable);
}

template <class V, class I>
Csr<V, I> Bsr<V, I>::to_csr() const {
  using namespace detail;
  const Executor& exec = this->executor();
  const Blocks<I>& blocks = arrays_of(*this).blocks;
  const Array<I> block_rows = row_indices_of(exec, blocks.pattern());
  const auto offsets = Array<I>::uninitialized(exec, this->rows() + 1);
  const auto columns = Array<I>::uninitialized(exec, nonzeros());
  const auto entries = Array<V>::uninitialized(exec, nonzeros());
  map(exec, offsets.size(), 1,
      bsr::EntryOffsets<I>{blocks.row_offsets.data(), blocks.side, offsets.data()});
  map(exec, nonzeros() / blocks.side, blocks.side,
      bsr::OutOfBlocks<Plain<V>, I>{blocks.pattern(), block_rows.data(), blocks.side,
                                    plain(values().data()), columns.data(), plain(entries.data())});
  return make_csr<V, I>(exec, this->rows(), this->cols(), offsets, columns, entries);
}

template <class V, class I>
Size Bsr<V, I>::block_size() const {
  return detail::arrays_of(*this).blocks.side;
}

template <class V, class I>
Size Bsr<V, I>::nonzeros() const {
  return detail::arrays_of(*this).values.size();
}

template <class V, class I>
Array<const I> Bsr<V, I>::row_offsets() const {
  return detail::arrays_of(*this).blocks.row_offsets;
}

template <class V, class I>
Array<const I> Bsr<V, I>::col_indices() const {
  return detail::arrays_of(*this).blocks.col_indices;
}

template <class V, class I>
Array<const V> Bsr<V, I>::values() const {
  return detail::arrays_of(*this).values;
}

template <class V, class I>
Array<V> Bsr<V, I>::mutable_values() const {
  return detail::writable_values("Bsr", values(), detail::arrays_of(*this).writable);
}

template <class V, class I>
Bsr<V, I> Bsr<V, I>::to(const Executor& exec) const {
  return detail::planned<V, I>(
      {detail::shape_of(*this), block_size(), row_offsets().to(exec), col_indices().to(exec)},
      values().to(exec));
}

template <class V, class I>
Bsr<V, I> Bsr<V, I>::on(const Executor& exec) const {
  using namespace detail;
  check_shares_memory("Bsr", *this, exec);
  return planned<V, I>(
      {shape_of(*this), block_size(), rebind(row_offsets(), exec), rebind(col_indices(), exec)},
      rebind(values(), exec), arrays_of(*this).writable);
}

#define ROWAN_INSTANTIATE(V, I) template class Bsr<V, I>;
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
