// A product of Bsr or Pattern, with a task for each piece.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/kernels/pieces.hpp"
#include "omp/context.hpp"
#include "omp/tuning.hpp"

namespace rowan::detail::omp {

/// The head or the tail.
template <class N>
using Part = N csr::Parts<N>::*;

/// A format's loops. Both work on one vector: the first column of x and y.
template <class Kernel, class N>
struct PieceLoops {
  /// Finishes the pattern's rows `begin` to `end`.
  void (*rows)(const Kernel& k, Size begin, Size end);
  /// Sums each row i of the pattern's entries `begin` to `end` into `parts[i].*part`.
  void (*entries)(const Kernel& k, Size begin, Size end, csr::Parts<N>* parts, Part<N> part);
};

template <class Kernel, class N, class I>
void multiply_piece(const Kernel& k, const PieceLoops<Kernel, N>& loops, const csr::Cut<I>& from,
                    const csr::Cut<I>& to, csr::Parts<N>* parts) {
  const bool has_head = from.inside_row && from.row < to.row;
  if (has_head) {
    loops.entries(k, from.entry, k.a.row_offsets[from.row + 1], parts, &csr::Parts<N>::head);
  }
  loops.rows(k, from.row + (has_head ? 1 : 0), to.row);
  if (to.inside_row) {
    const Size begin = (std::max)(from.entry, k.a.row_offsets[to.row]);
    loops.entries(k, begin, to.entry, parts, &csr::Parts<N>::tail);
  }
}

/// The pieces depend on the matrix alone. Only rows longer than a piece are split.
template <template <class, class> class Kernel, class N, class I>
void multiply_in_pieces(Context& context, const Kernel<N, I>& k,
                        const PieceLoops<Kernel<N, I>, N>& loops) {
  const Size steps = path_length(k.a);
  const Size length = tuning::piece_length(steps, k.height);
  const Size count = (steps + length - 1) / length;
  const Size parts_each = k.vectors * k.height;
  const Context::Scratch cut_memory(context,
                                    static_cast<std::size_t>(count + 1) * sizeof(csr::Cut<I>));
  const Context::Scratch part_memory(
      context, static_cast<std::size_t>(count * parts_each) * sizeof(csr::Parts<N>));
  auto* const cuts = cut_memory.as<csr::Cut<I>>();
  const pieces::Split<N, I> split{count, length, cuts, part_memory.as<csr::Parts<N>>()};

  // After the first vector, a piece of the matrix comes from the cache.
  const Size work = (k.a.nonzeros * k.height + k.a.rows) * parts_each;
  context.for_each_task(count, work, [&](Size piece) {
    cuts[piece] = cut_at(k.a, piece * length, length);
    const csr::Cut<I> to = cut_at(k.a, (piece + 1) * length, length);
    Kernel<N, I> one = k;
    for (Size vector = 0; vector < k.vectors; ++vector) {
      if (k.a.cols > 0) one.x.data = k.x.data + vector;
      one.y.data = k.y.data + vector;
      multiply_piece(one, loops, cuts[piece], to,
                     split.parts + piece * parts_each + vector * k.height);
    }
  });

  cuts[count] = cut_at(k.a, steps, length);
  for (Size piece = 1; piece < count; ++piece) {
    for (Size part = 0; cuts[piece].inside_row && part < parts_each; ++part) {
      pieces::finish_split_row(k, split, piece, part);
    }
  }
}

}  // namespace rowan::detail::omp
