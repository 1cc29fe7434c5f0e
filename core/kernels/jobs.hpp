// The kind of kernel that solves many small dense systems, each by a group of lanes.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/number.hpp"

namespace rowan::detail {

/// Calls `body(lanes, job, room)` for each job below `count`, in any order, with `bytes` of memory
/// at `room`. The lanes of a group all make the call, and have:
///
///   static constexpr int count;    how many they are
///   int rank();                    which of them this is
///   void sync();                   waits for the others, and for what they have written
template <class Body>
struct Jobs {
  using Family = typename Body::Family;

  Size count;
  Size bytes;
  Body body;
};

/// A group on the host.
struct OneLane {
  static constexpr int count = 1;
  ROWAN_HD static int rank() { return 0; }
  ROWAN_HD static void sync() {}
};

/// Within a factor of √2 above the magnitude, and much cheaper.
template <class N>
ROWAN_HD double rough_size(N a) {
  if constexpr (is_complex<N>) {
    return std::fabs(static_cast<double>(a.re)) + std::fabs(static_cast<double>(a.im));
  } else {
    return std::fabs(static_cast<double>(a));
  }
}

/// The equations X A(J, J) = B for a few rows and columns J of a sparse matrix. They are stored
/// transposed, as [Aᵀ Bᵀ] by rows, so that the choice of pivots ignores the scale of A's rows.
template <class W>
struct SmallSystem {
  /// A solution whose Σ |x_k| |a_ki| is above this has only a digit left. The sum is 1 without
  /// cancellation, and no scaling of rows or columns changes it.
  static constexpr double hopeless = 1 / (16 * epsilon<double>);

  W* data;
  int size;
  int width;

  ROWAN_HD W& operator()(int i, int j) const { return data[i * width + j]; }

  /// J is `index(k)`, in rising order. B is the rows of the identity from `first_unit` on.
  template <class Lanes, class N, class IndexOf>
  ROWAN_HD void load(Lanes lanes, const csr::Pattern<std::int32_t>& a, const N* values,
                     const IndexOf& index, int first_unit) const {
    for (int i = 0; i < size; ++i) {
      for (int j = lanes.rank(); j < width; j += Lanes::count) (*this)(i, j) = W{};
    }
    for (int j = lanes.rank(); j < width; j += Lanes::count) {
      if (j >= size) {
        (*this)(first_unit + j - size, j) = cast<W>(1.0);
        continue;
      }
      Size entry = a.row_offsets[index(j)];
      const Size end = a.row_offsets[index(j) + 1];
      const bool is_long = end - entry > Size{8} * size;
      for (int i = 0; i < size && entry < end; ++i) {
        const Size col = index(i);
        if (is_long) entry = csr::lower_bound(a.col_indices, entry, end, col);
        while (entry < end && a.col_indices[entry] < col) ++entry;
        if (entry < end && a.col_indices[entry] == col) (*this)(i, j) = cast<W>(values[entry]);
      }
    }
    lanes.sync();
  }

  /// Puts Xᵀ in the place of Bᵀ, by elimination with partial pivoting. Returns -1, or the row of
  /// A(J, J) that depends on those before it.
  template <class Lanes>
  ROWAN_HD int solve(Lanes lanes) const {
    // Step k only reads column k, and each lane writes its own columns to the right of that.
    for (int k = 0; k < size; ++k) {
      int best = k;
      double largest = 0;
      for (int i = k; i < size; ++i) {
        const double candidate = rough_size((*this)(i, k));
        if (candidate > largest) {
          largest = candidate;
          best = i;
        }
      }
      if (largest == 0 || !is_finite(largest)) return k;
      const W inverse = cast<W>(1.0) / (*this)(best, k);
      if (!is_finite(inverse)) return k;
      const int own = k + 1 + lanes.rank();
      for (int j = own; j < width; j += Lanes::count) {
        const W leading = (*this)(best, j);
        (*this)(best, j) = (*this)(k, j);
        (*this)(k, j) = inverse * leading;
      }
      for (int i = k + 1; i < size; ++i) subtract<Lanes>(i, (*this)(i == best ? k : i, k), k, own);
      lanes.sync();
    }
    for (int k = size - 1; k > 0 && size + lanes.rank() < width; --k) {
      for (int i = 0; i < k; ++i) subtract<Lanes>(i, (*this)(i, k), k, size + lanes.rank());
    }
    lanes.sync();
    return -1;
  }

 private:
  template <class Lanes>
  ROWAN_HD void subtract(int row, W factor, int other, int first_col) const {
    if (is_zero(factor)) return;
    W* const to = &(*this)(row, 0);
    const W* const from = &(*this)(other, 0);
    const int end = width;
    for (int j = first_col; j < end; j += Lanes::count) to[j] -= factor * from[j];
  }
};

}  // namespace rowan::detail
