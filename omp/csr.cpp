#include "core/kernels/csr.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/csr_split.hpp"
#include "omp/csr_rows.hpp"
#include "omp/gathers.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

template <class S, class N, class I>
inline N portable_entries(const csr::Spmv<S, N, I>& k, Size at, Size end) {
  const auto product = [&](Size entry) {
    return times(k.values[entry], k.x(k.a.col_indices[entry], 0));
  };
  N even{};
  N odd{};
  prefetch_after(k.values + at);
  prefetch_after(k.a.col_indices + at);
  for (; end - at >= 4; at += 4) {
    prefetch_after(k.values + at + 4);
    even += product(at) + product(at + 2);
    odd += product(at + 1) + product(at + 3);
  }
  for (; at < end; ++at) even += product(at);
  return even + odd;
}

template <class S, class N, class I>
void portable_rows(const csr::Spmv<S, N, I>& arguments, Size begin, Size end) {
  const csr::Spmv<S, N, I> k = arguments;  // so that no store to y can change it
  for (Size row = begin; row < end; ++row) {
    const N sum = portable_entries(k, k.a.row_offsets[row], k.a.row_offsets[row + 1]);
    blend(k.alpha, sum, k.beta, k.y(row, 0));
  }
}

template <class S, class N, class I>
RowKernels<S, N, I> choose_kernels([[maybe_unused]] Simd simd,
                                   [[maybe_unused]] const csr::Spmv<S, N, I>& k) {
#if defined(ROWAN_X86)
  if constexpr (!is_complex<N> && std::is_same_v<I, std::int32_t>) {
    if (k.x.stride == 1 && has_fast_gathers(simd)) return avx512::row_kernels<S, N>();
    if (k.x.stride == 1 && simd != Simd::none) return avx2::row_kernels<S, N>();
  }
#endif
  return {&portable_rows<S, N, I>, &portable_entries<S, N, I>};
}

/// Finishes whole rows for all vectors at once, or does nothing and returns false.
template <class S, class N, class I>
bool multiply_together([[maybe_unused]] Simd simd, [[maybe_unused]] const csr::Spmv<S, N, I>& k,
                       [[maybe_unused]] Size begin, [[maybe_unused]] Size end) {
#if defined(ROWAN_X86)
  if constexpr (!is_complex<N> && std::is_same_v<I, std::int32_t>) {
    return k.vectors > 1 && k.a.cols > 0 && multiply_vectors(simd, k, begin, end);
  }
#endif
  return false;
}

template <class S, class N, class I>
csr::Spmv<S, N, I> one_vector(csr::Spmv<S, N, I> k, Size vector) {
  if (k.a.cols > 0) k.x.data += vector;
  k.y.data += vector;
  return k;
}

/// Pieces of equal work, fixed by the matrix alone. Only rows longer than a piece are split.
template <class I>
class Pieces {
 public:
  explicit Pieces(const csr::Pattern<I>& a)
      : a_(a), length_(tuning::piece_length(path_length(a))) {}

  Size count() const { return (path_length(a_) + length_ - 1) / length_; }
  csr::Cut<I> start(Size piece) const { return cut_at(a_, piece * length_, length_); }

 private:
  csr::Pattern<I> a_;
  Size length_;
};

/// Sums the entries `begin` to `end` for each vector.
template <class S, class N, class I>
void sum_entries(Simd simd, csr::Spmv<S, N, I> k, const RowKernels<S, N, I>& kernels, I begin,
                 I end, N* sums) {
  const I offsets[] = {begin, end};
  k.a.rows = 1;
  k.a.row_offsets = offsets;
  k.alpha = cast<N>(1.0F);
  k.beta = N{};
  k.y = {sums, k.vectors};
  if (multiply_together(simd, k, 0, 1)) return;
  for (Size vector = 0; vector < k.vectors; ++vector) {
    sums[vector] = kernels.entries(one_vector(k, vector), begin, end);
  }
}

/// Which parts of split rows a piece has summed.
struct Leftover {
  /// The row that began in an earlier piece and ends in this one, or -1.
  Size head_row;
  bool has_tail;
};

/// `parts` gets the head of each vector, and then the tails.
template <class S, class N, class I>
Leftover multiply_piece(Simd simd, const csr::Spmv<S, N, I>& k, const RowKernels<S, N, I>& kernels,
                        const csr::Cut<I>& from, const csr::Cut<I>& to, N* parts) {
  Leftover leftover{-1, to.inside_row};
  Size row = from.row;
  if (from.inside_row && row < to.row) {
    leftover.head_row = row++;
    sum_entries(simd, k, kernels, from.entry, k.a.row_offsets[row], parts);
  }
  if (!multiply_together(simd, k, row, to.row)) {
    // After the first vector, the piece comes from the cache.
    for (Size vector = 0; vector < k.vectors; ++vector)
      kernels.rows(one_vector(k, vector), row, to.row);
  }
  if (to.inside_row) {
    sum_entries(simd, k, kernels, (std::max)(from.entry, k.a.row_offsets[to.row]), to.entry,
                parts + k.vectors);
  }
  return leftover;
}

}  // namespace

template <class I>
void run(Context& /*context*/, const csr::Plan<I>& /*k*/) {}

template <class S, class N, class I>
void run(Context& context, const csr::Spmv<S, N, I>& k) {
  const RowKernels<S, N, I> kernels = choose_kernels(context.simd(), k);
  const Pieces<I> pieces(k.a);
  const Size count = pieces.count();
  const Size each = 2 * k.vectors;
  const Context::Scratch scratch(
      context, static_cast<std::size_t>(count) *
                   (sizeof(Leftover) + static_cast<std::size_t>(each) * sizeof(N)));
  auto* const leftovers = scratch.as<Leftover>();
  N* const parts = reinterpret_cast<N*>(leftovers + count);

  context.for_each_task(count, path_length(k.a) * k.vectors, [&](Size piece) {
    leftovers[piece] = multiply_piece(context.simd(), k, kernels, pieces.start(piece),
                                      pieces.start(piece + 1), parts + piece * each);
  });

  // A tail goes into the next piece's head, or into its tail if the row goes on.
  for (Size piece = 1; piece < count; ++piece) {
    if (!leftovers[piece - 1].has_tail) continue;
    const Size row = leftovers[piece].head_row;
    N* const head = parts + piece * each;
    for (Size vector = 0; vector < k.vectors; ++vector) {
      const N carried = head[vector - k.vectors];
      if (row >= 0) {
        blend(k.alpha, carried + head[vector], k.beta, k.y(row, vector));
      } else {
        head[k.vectors + vector] += carried;
      }
    }
  }
}

}  // namespace omp

template struct FamilyTable<omp::Context, CsrKernels>;

}  // namespace rowan::detail
