// The kernels of compressed sparse rows.
#pragma once

#include <cstddef>
#include <memory>

#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct CsrKernels;

namespace csr {

template <class I>
struct Pattern {
  Size rows;
  Size cols;
  Size nonzeros;
  const I* row_offsets;
  const I* col_indices;
};

/// Finds the first row whose offsets are out of order or range, or whose columns are not sorted,
/// unique and in range. It reads nothing outside the arrays, whatever they hold.
template <class I>
struct FindInvalidRow : Reduction<CsrKernels, FirstRow> {
  Pattern<I> a;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const Size begin = a.row_offsets[at.row];
    const Size end = a.row_offsets[at.row + 1];
    if (begin < 0 || end < begin || end > a.nonzeros) return {at.row};
    Size previous = -1;
    for (Size entry = begin; entry < end; ++entry) {
      const Size col = a.col_indices[entry];
      if (col <= previous || col >= a.cols) return {at.row};
      previous = col;
    }
    return {};
  }
};

/// Writes the diagonal, with 0 for an entry that is not stored.
template <class N, class I>
struct Diagonal {
  using Family = CsrKernels;
  Pattern<I> a;
  const N* values;
  View<N> diagonal;

  ROWAN_HD void operator()(At at) const {
    const Size end = a.row_offsets[at.row + 1];
    Size low = a.row_offsets[at.row];
    for (Size high = end; low < high;) {
      const Size middle = low + (high - low) / 2;
      if (a.col_indices[middle] < at.row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    diagonal[at] = low < end && a.col_indices[low] == at.row ? values[low] : N{};
  }
};

/// Works out whatever the backend's Spmv wants to know about a pattern, and may leave `*plan`
/// empty. The plan must not depend on values. With `vendor`, it is a plan for the vendor's library;
/// a backend that has none leaves it empty.
template <class I>
struct Plan {
  using Family = CsrKernels;
  Pattern<I> a;
  bool vendor;
  std::shared_ptr<void>* plan;
};

/// y = alpha A x + beta y, for `vectors` columns, where A stores S and the sums are taken in N.
/// With beta = 0, y is not read. There is at least one row and one vector.
template <class S, class N, class I>
struct Spmv {
  using Family = CsrKernels;
  Pattern<I> a;
  const S* values;
  void* plan;
  Size vectors;
  N alpha;
  View<const N> x;
  N beta;
  View<N> y;
};

template <class I>
using PatternKernels = List<Sweep<FindInvalidRow<I>>, Plan<I>>;

template <class N, class I>
using ValueKernels = List<Map<Diagonal<N, I>>, Spmv<N, N, I>>;

}  // namespace csr

struct CsrKernels {
  static constexpr std::size_t id = 1;
  using Kernels = Join<ForEachIndex<csr::PatternKernels>, ForEachValueAndIndex<csr::ValueKernels>>;
};

}  // namespace rowan::detail
