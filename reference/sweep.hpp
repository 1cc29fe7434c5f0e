// The definitions of Map and Sweep.
#pragma once

#include "core/kernels/family_table.hpp"
#include "core/kernels/sweep.hpp"
#include "reference/context.hpp"

namespace rowan::detail::reference {

template <class Body>
void run(Context& /*context*/, const Map<Body>& k) {
  for (Size row = 0; row < k.rows; ++row) {
    for (Size col = 0; col < k.cols; ++col) k.body(At{row, col, row * k.cols + col});
  }
}

/// Adds up the step's results over rows `begin` to `end`, by halves. Rounding errors then grow with
/// the logarithm of the length, and ill-conditioned systems need fewer iterations.
template <class Step>
typename Step::Sum sum_rows(const Sweep<Step>& k, Size col, Size begin, Size end) {
  if (end - begin > 16) {
    const Size middle = begin + (end - begin) / 2;
    return sum_rows(k, col, begin, middle) + sum_rows(k, col, middle, end);
  }
  typename Step::Sum sum{};
  for (Size row = begin; row < end; ++row) {
    sum = sum + k.step(At{row, col, row * k.cols + col}, k.state[col]);
  }
  return sum;
}

template <class Step>
void run(Context& /*context*/, const Sweep<Step>& k) {
  for (Size col = 0; col < k.cols; ++col) {
    if (!k.step.active(k.state[col])) continue;
    if constexpr (has_sum<Step>) {
      k.conclude(col, sum_rows(k, col, 0, k.rows));
    } else {
      for (Size row = 0; row < k.rows; ++row) {
        k.step(At{row, col, row * k.cols + col}, k.state[col]);
      }
    }
  }
}

}  // namespace rowan::detail::reference
