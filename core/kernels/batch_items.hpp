// The items of a batch, and the kernels that treat each on its own.
#pragma once

#include <cstdint>

#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct BatchKernels;

namespace batched {

enum class Storage { csr, ell, dense };

/// What all matrices of a batch share. The format is no template parameter, since every solver
/// would then be compiled three times; all lanes take the same branch.
struct Pattern {
  Storage storage;
  int rows;
  int cols;
  /// The values of one item.
  int slots;
  /// From one of a row's slots to the next, in an Ell.
  int stride = 0;
  const std::int32_t* row_offsets = nullptr;
  const std::int32_t* col_indices = nullptr;

  /// Calls `visit(slot, col)` for each entry of a row.
  template <class Visit>
  ROWAN_HD void for_each_in_row(int row, const Visit& visit) const {
    if (storage == Storage::csr) {
      const int end = row_offsets[row + 1];
      for (int slot = row_offsets[row]; slot < end; ++slot) visit(slot, col_indices[slot]);
    } else if (storage == Storage::ell) {
      for (int first = 0; first < slots && col_indices[first + row] >= 0; first += stride) {
        visit(first + row, col_indices[first + row]);
      }
    } else {
      for (int col = 0; col < cols; ++col) visit(row * cols + col, col);
    }
  }
};

/// One column of one item, from all items stacked.
template <class T>
ROWAN_HD View<T> column_of(View<T> stacked, Size rows, Size item, Size col) {
  return {stacked.data + item * rows * stacked.stride + col, stacked.stride};
}

/// y = alpha A x + beta y, over the stacked y.
template <class N>
struct Multiply {
  using Family = BatchKernels;
  Pattern a;
  const N* values;
  N alpha;
  View<const N> x;
  N beta;
  View<N> y;

  ROWAN_HD void operator()(At at) const {
    const Size item = at.row / a.rows;
    const N* const own = values + item * a.slots;
    N sum{};
    a.for_each_in_row(static_cast<int>(at.row - item * a.rows), [&](int slot, int col) {
      sum += own[slot] * x(item * a.cols + col, at.col);
    });
    blend(alpha, sum, beta, y[at]);
  }
};

/// A number for each item, or for each of its columns. Null stands for zeros.
template <class N>
struct Factors {
  View<const N> numbers{};
  bool by_column = false;

  ROWAN_HD N operator()(Size item, Size col) const {
    return numbers.data == nullptr ? N{} : numbers(item, by_column ? col : 0);
  }
};

/// y = alpha x + beta y, over the stacked y.
template <class N>
struct Axpby {
  using Family = BatchKernels;
  Size rows;
  Factors<N> alpha;
  View<const N> x;
  Factors<N> beta;
  View<N> y;

  ROWAN_HD void operator()(At at) const {
    const Size item = at.row / rows;
    blend(alpha(item, at.col), x[at], beta(item, at.col), y[at]);
  }
};

/// Calls `body(lanes, item, col)` for each column of each item, in any order. The lanes of a group
/// share the `rows` rows, all make the call, and have:
///
///   int count(), rank();    how many they are, and which of them this is
///   void sync();            waits for the others, and for what they have written
///   Sum sum(Sum);           the total, in lane 0. They sync before the next one
template <class Body>
struct EachColumn {
  using Family = BatchKernels;
  Size count;
  Size rows;
  Size cols;
  Body body;
};

/// A group on the host.
struct Alone {
  ROWAN_HD static int count() { return 1; }
  ROWAN_HD static int rank() { return 0; }
  ROWAN_HD static void sync() {}

  template <class Sum>
  ROWAN_HD static Sum sum(Sum own) {
    return own;
  }
};

/// The total of `term(row)`, in lane 0.
template <class Sum, class Lanes, class Term>
ROWAN_HD Sum sum_over(Lanes lanes, Size rows, const Term& term) {
  Sum sum{};
  for (Size row = lanes.rank(); row < rows; row += lanes.count()) sum = sum + term(row);
  return lanes.sum(sum);
}

template <class N>
struct InnerProduct {
  Size rows;
  View<const N> x, y;
  View<N> result;

  template <class Lanes>
  ROWAN_HD void operator()(Lanes lanes, Size item, Size col) const {
    const auto sum = sum_over<Wide<N>>(lanes, rows, [&](Size row) {
      return inner(x(item * rows + row, col), y(item * rows + row, col));
    });
    if (lanes.rank() == 0) result(item, col) = cast<N>(sum);
  }
};

template <class N>
struct Length {
  Size rows;
  View<const N> x;
  View<Real<N>> result;

  template <class Lanes>
  ROWAN_HD void operator()(Lanes lanes, Size item, Size col) const {
    const auto sum = sum_over<Squares>(
        lanes, rows, [&](Size row) { return Squares::of(x(item * rows + row, col)); });
    if (lanes.rank() == 0) result(item, col) = static_cast<Real<N>>(sum.root());
  }
};

}  // namespace batched
}  // namespace rowan::detail
