// A sparse product whose B has short rows, as multigrid's have. The end of each would cost a
// mispredicted branch, so the rows that a row of A meets are first copied into one list, in steps
// of a fixed length.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "core/kernels/spgemm.hpp"

namespace rowan::detail::omp {

inline constexpr Size list_step = 8;
inline constexpr Size list_length = 512;

/// Calls `copy(place, left, right, count)` to put `count` entries of B from `right` on in the list,
/// and `flush(length)` to empty it. A copy may go beyond a row's end, but not beyond B's.
template <class I, class Copy, class Flush>
void list_products(const csr::Pattern<I>& a, const csr::Pattern<I>& b, Size row, const Copy& copy,
                   const Flush& flush) {
  const I *const via = a.col_indices, *const offsets = b.row_offsets;
  const Size last_step = b.nonzeros - list_step;
  Size length = 0;
  for (Size left = a.row_offsets[row], end = a.row_offsets[row + 1]; left < end; ++left) {
    Size right = offsets[via[left]];
    const Size last = offsets[via[left] + 1];
    do {
      if (length > list_length - list_step) flush(std::exchange(length, 0));
      if (right <= last_step) {
        copy(length, left, right, std::integral_constant<Size, list_step>{});
      } else {
        copy(length, left, right, last - right);
      }
      length += (std::min)(list_step, last - right);
      right += list_step;
    } while (right < last);
  }
  flush(length);
}

/// Finds a row's columns by stamping each with the row's number. It lives in the caller's memory.
template <class I>
class StampedColumns {
 public:
  /// A longer list is sorted faster by way of a bitmap.
  static constexpr Size most_ranked = 64;

  static Size memory_for(Size cols) { return 2 * cols + rank_step; }

  StampedColumns(I* memory, Size cols) : stamps_(memory), found_(memory + cols) {
    std::fill_n(stamps_, cols, I{-1});
  }

  /// Lists them in `found()`, in any order, and returns their number. It takes each row once.
  Size collect(const csr::Pattern<I>& a, const csr::Pattern<I>& b, Size row) const {
    I list[list_length];
    I *const stamps = stamps_, *out = found_;
    const I* const cols = b.col_indices;
    const auto stamp = static_cast<I>(row);
    list_products(
        a, b, row,
        [&](Size place, Size /*left*/, Size right, auto count) {
          std::memcpy(list + place, cols + right, static_cast<std::size_t>(count) * sizeof(I));
        },
        [&](Size length) {
          for (Size k = 0; k < length; ++k) {
            const I col = *out = list[k];
            out += std::exchange(stamps[col], stamp) != stamp ? 1 : 0;
          }
        });
    return out - found_;
  }

  const I* found() const { return found_; }

  /// Puts each at the place that the number of smaller ones gives, which takes no branch.
  void write_ranked(Size count, I* out) const {
    std::fill_n(found_ + count, rank_step - 1, I{0});
    for (Size first = 0; first < count; first += rank_step) {
      I own[rank_step], ranks[rank_step]{};
      std::memcpy(own, found_ + first, sizeof(own));
      for (Size k = 0; k < count; ++k) {
        for (Size lane = 0; lane < rank_step; ++lane) ranks[lane] += found_[k] < own[lane] ? 1 : 0;
      }
      for (Size lane = 0; lane < (std::min)(rank_step, count - first); ++lane) {
        out[ranks[lane]] = own[lane];
      }
    }
  }

 private:
  static constexpr Size rank_step = 16;

  I* stamps_;
  I* found_;
};

/// Adds all of a row's products to `sums`, which starts at the column `first`.
template <class N, class I>
void add_listed_products(const spgemm::Values<N, I>& k, Size row, Size first, N* sums) {
  I cols[list_length];
  N products[list_length];
  const I* const b_cols = k.b.col_indices;
  const N *const a_values = k.a_values, *const b_values = k.b_values;
  list_products(
      k.a, k.b, row,
      [&](Size place, Size left, Size right, auto count) {
        std::memcpy(cols + place, b_cols + right, static_cast<std::size_t>(count) * sizeof(I));
        const N factor = a_values[left];
        for (Size j = 0; j < count; ++j) products[place + j] = factor * b_values[right + j];
      },
      [&](Size length) {
        for (Size j = 0; j < length; ++j) sums[cols[j] - first] += products[j];
      });
}

}  // namespace rowan::detail::omp
