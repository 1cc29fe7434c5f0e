// A sparse product of matrices with several unknowns at a node, whose rows have one pattern.
#pragma once

#include <algorithm>
#include <type_traits>

#include "core/kernels/spgemm.hpp"
#include "omp/simd.hpp"

#if defined(ROWAN_X86)
#include <immintrin.h>
#endif

namespace rowan::detail::omp {

inline constexpr Size most_together = 4;

/// Whether a row has the pattern of the one before, as a node's unknowns do.
template <class I>
bool repeats(const csr::Pattern<I>& a, Size row) {
  const I* const begin = a.col_indices + a.row_offsets[row];
  const I length = spgemm::row_length(a, row);
  return length > 0 && length == spgemm::row_length(a, row - 1) && *begin == begin[-length] &&
         std::equal(begin, begin + length, begin - length);
}

/// The sums of up to `most_together` rows of C, side by side, from the column `first` on.
template <class N>
struct NodeSums {
  N* sums;
  Size first;

  N* of(Size col) const { return sums + (col - first) * most_together; }
};

/// `Depth` consecutive entries in each of those rows of A, and the rows of B that they meet, which
/// have one pattern too. Each sum is loaded and stored once for them all.
template <int Depth, class N, class I>
class NodeBlock {
 public:
  /// `left` is the first entry of the first of `count` rows, each of which has `length`.
  NodeBlock(const spgemm::Values<N, I>& k, Size left, Size count, Size length) {
    for (int j = 0; j < Depth; ++j) {
      for (Size lane = 0; lane < most_together; ++lane) {
        factors_[j][lane] = lane < count ? k.a_values[left + j + lane * length] : N{};
      }
    }
    const I* const bounds = k.b.row_offsets + k.a.col_indices[left];
    cols_ = k.b.col_indices + bounds[0];
    values_ = k.b_values + bounds[0];
    entries_ = bounds[1] - bounds[0];
  }

  void add_to(NodeSums<N> sums, [[maybe_unused]] bool avx2) const {
#if defined(ROWAN_X86)
    if constexpr (std::is_same_v<N, double> && Depth > 1) {
      if (avx2) return add_with_avx2(sums);
    }
#endif
    for (Size right = 0; right < entries_; ++right) {
      N* const place = sums.of(cols_[right]);
      N own[most_together];
      for (Size lane = 0; lane < most_together; ++lane) own[lane] = place[lane];
      for (int j = 0; j < Depth; ++j) {
        const N value = values_[j * entries_ + right];
        for (Size lane = 0; lane < most_together; ++lane) own[lane] += factors_[j][lane] * value;
      }
      for (Size lane = 0; lane < most_together; ++lane) place[lane] = own[lane];
    }
  }

 private:
#if defined(ROWAN_X86)
  /// Without fused multiply-adds, so that a row has the same bits whichever way it takes.
  ROWAN_TARGET("avx2") void add_with_avx2(NodeSums<N> sums) const {
    __m256d factors[Depth];
    for (int j = 0; j < Depth; ++j) factors[j] = _mm256_loadu_pd(factors_[j]);
    const I* const cols = cols_;
    const N* const values = values_;
    for (Size right = 0, entries = entries_; right < entries; ++right) {
      N* const place = sums.of(cols[right]);
      __m256d own = _mm256_loadu_pd(place);
      for (int j = 0; j < Depth; ++j) {
        const __m256d value = _mm256_set1_pd(values[j * entries + right]);
        own = _mm256_add_pd(own, _mm256_mul_pd(factors[j], value));
      }
      _mm256_storeu_pd(place, own);
    }
  }
#endif

  N factors_[Depth][most_together];
  const I* cols_;
  const N* values_;
  Size entries_;
};

/// Multiplies the rows from `row` on that have one pattern, before `end`, in one pass over B.
/// Returns their number, or 0 where that does not apply. `room` has `width` elements.
template <class N, class I>
Size multiply_rows_together(const spgemm::Values<N, I>& k, Size row, Size end, N* room, Size width,
                            bool avx2) {
  Size count = 1;
  while (count < most_together && row + count < end && repeats(k.a, row + count)) ++count;
  const Size entries = spgemm::row_length(k.c, row), length = spgemm::row_length(k.a, row);
  if (count == 1 || entries == 0) return 0;
  const I* const cols = k.c.col_indices + k.c.row_offsets[row];
  const NodeSums<N> sums{room, cols[0]};
  if ((cols[entries - 1] - sums.first + 1) * most_together > width) return 0;
  for (Size entry = 0; entry < entries; ++entry) {
    std::fill_n(sums.of(cols[entry]), most_together, N{});
  }
  const I* const via = k.a.col_indices;
  for (Size left = k.a.row_offsets[row], last = k.a.row_offsets[row + 1]; left < last; ++left) {
    // A node of a solid has three unknowns, and six on multigrid's coarse levels.
    if (left + 2 < last && via[left + 2] - via[left] == 2 && repeats(k.b, via[left + 1]) &&
        repeats(k.b, via[left + 2])) {
      NodeBlock<3, N, I>(k, left, count, length).add_to(sums, avx2);
      left += 2;
    } else {
      NodeBlock<1, N, I>(k, left, count, length).add_to(sums, avx2);
    }
  }
  N* const out = k.c_values + k.c.row_offsets[row];
  for (Size lane = 0; lane < count; ++lane) {
    for (Size entry = 0; entry < entries; ++entry) {
      out[lane * entries + entry] = sums.of(cols[entry])[lane];
    }
  }
  return count;
}

}  // namespace rowan::detail::omp
