#include "core/kernels/substitution.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {
namespace reference {

// There is no plan: the packed values follow one another in the order of the steps below.

void run(Context& /*context*/, const substitution::Analyse& /*k*/) {}

template <class N>
void run(Context& /*context*/, const substitution::Load<N>& k) {
  const substitution::Side& side = k.side;
  N* packed = k.packed;
  for (Size step = 0; step < side.rows; ++step) {
    const Size row = side.upper ? side.rows - 1 - step : step;
    for (Size entry = side.begin[row]; entry < side.end[row]; ++entry) *packed++ = k.values[entry];
    if (k.inverse != nullptr) k.inverse[row] = cast<N>(1.0) / k.values[side.diagonal(row)];
  }
}

template <class N>
void run(Context& /*context*/, const substitution::Solve<N>& k) {
  const substitution::Side& side = k.side;
  for (Size vector = 0; vector < k.vectors; ++vector) {
    const N* packed = k.packed;
    for (Size step = 0; step < side.rows; ++step) {
      const Size row = side.upper ? side.rows - 1 - step : step;
      N sum = k.b(row, vector);
      for (Size entry = side.begin[row]; entry < side.end[row]; ++entry) {
        sum -= *packed++ * k.x(side.cols[entry], vector);
      }
      k.x(row, vector) = k.inverse != nullptr ? k.inverse[row] * sum : sum;
    }
  }
}

template <class N>
void run(Context& /*context*/, const substitution::Eliminate<N>& k) {
  const csr::Pattern<substitution::Index>& a = k.split.a;
  for (Size row = 0; row < a.rows; ++row) {
    const Size end = a.row_offsets[row + 1];
    for (Size entry = a.row_offsets[row]; entry < k.split.left[row]; ++entry) {
      const Size pivot_row = a.col_indices[entry];
      const N factor = k.values[entry] = k.values[entry] / k.values[k.split.left[pivot_row]];
      // The columns that both rows have. Each skips ahead to the other's next one.
      Size own = entry + 1;
      Size other = k.split.right[pivot_row];
      const Size other_end = a.row_offsets[pivot_row + 1];
      while (own < end && other < other_end) {
        if (a.col_indices[own] == a.col_indices[other]) {
          k.values[own++] -= factor * k.values[other++];
        } else if (a.col_indices[own] < a.col_indices[other]) {
          own = csr::lower_bound(a.col_indices, own, end, a.col_indices[other]);
        } else {
          other = csr::lower_bound(a.col_indices, other, other_end, a.col_indices[own]);
        }
      }
    }
  }
}

}  // namespace reference

template struct FamilyTable<reference::Context, SubstitutionKernels>;

}  // namespace rowan::detail
