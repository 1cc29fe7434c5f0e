// SpMV on padded slices. A task takes a range of segments, a tile at a time. The pieces of wide
// slices leave their sums in scratch memory, and a second pass adds those up in order.
#include "core/kernels/sell.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "omp/gathers.hpp"
#include "omp/sell_tile.hpp"
#include "omp/sell_tuning.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

/// The most vectors that share a pass over a tile. Later passes find the tile in the cache.
template <class N>
constexpr int max_group = is_complex<N> ? 4 : 8;

/// The most vectors whose pieces' sums are held at once.
constexpr Size max_vectors = 32;

template <int Group, class S, class N, class I>
void add_portable(const SellTile<S, N, I>& arguments, N* sums) {
  const SellTile<S, N, I> tile = arguments;  // so that no store can change it
  for (int step = 0; step < tile.steps; ++step) {
    const auto [cols, values, ahead] = tile.at(step);
    for (Size lane = 0; lane < tile.lanes; ++lane) {
      if (lane % 4 == 0) {
        prefetch_slot(cols + lane, ahead);
        prefetch_slot(values + lane, ahead);
      }
      if (cols[lane] == sell::padding) continue;
      const N* x = &tile.x(cols[lane], 0);
      N products[Group];
      for (int k = 0; k < Group; ++k) products[k] = times(values[lane], x[k]);
      for (int k = 0; k < Group; ++k) sums[lane * Group + k] += products[k];
    }
  }
}

/// One pass over a tile: its kernel, the vectors that it takes, and the sums it keeps for a lane.
template <class S, class N, class I>
struct Pass {
  AddTile<S, N, I> add;
  int vectors;
  int room;
};

/// The pass for the first of the `left` vectors. One with room for one sum may need whole strips.
template <class S, class N, class I>
Pass<S, N, I> choose_pass([[maybe_unused]] Simd simd, [[maybe_unused]] const sell::Spmv<S, N, I>& k,
                          Size left) {
#if defined(ROWAN_X86)
  if constexpr (!is_complex<N> && std::is_same_v<I, std::int32_t>) {
    if (simd != Simd::none && k.a.cols > 0) {
      if (k.x.stride == 1 && left == 1) {
        return {has_fast_gathers(simd) ? avx512::tile_kernel<S, N>() : avx2::tile_kernel<S, N>(), 1,
                1};
      }
      const int room = left > 4 ? max_group<N> : 4;
      return {avx2::group_kernel<S, N>(room), static_cast<int>((std::min<Size>)(left, room)), room};
    }
  }
#endif
  if (left >= 4) return {&add_portable<4, S, N, I>, 4, 4};
  if (left >= 2) return {&add_portable<2, S, N, I>, 2, 2};
  return {&add_portable<1, S, N, I>, 1, 1};
}

/// Where sums go. `parts` has a row for each lane of each piece, and a column for each vector.
template <class N, class I>
struct Results {
  sell::Pattern<I> a;
  Size vectors;
  N alpha;
  N beta;
  View<N> y;
  N* parts;

  /// Takes the sums of `lanes` rows from `position` on, for one vector.
  void finish(Size position, Size lanes, Size vector, View<const N> sums) const {
    const Results k = *this;  // so that no store can change it
    if (k.a.row_order == nullptr && k.y.stride == 1 && sums.stride == 1) {
      N* const target = &k.y(position, vector);
      ROWAN_INDEPENDENT
      for (Size lane = 0; lane < lanes; ++lane) {
        blend(k.alpha, sums.data[lane], k.beta, target[lane]);
      }
      return;
    }
    for (Size lane = 0; lane < lanes; ++lane) {
      blend(k.alpha, sums(lane, 0), k.beta, k.y(k.a.row_at(position + lane), vector));
    }
  }

  /// Adds up the pieces of a slice in its first piece's place, if `segment` belongs to that one.
  void finish_split(Size index, const sell::Segment& segment, Size lanes) const {
    if (segment.first_step > 0) return;
    const Size slice = a.by_height(segment.position);
    N* const total = parts + index * vectors;
    for (Size piece = 1; piece < a.piece_offsets[slice + 1] - a.piece_offsets[slice]; ++piece) {
      const N* part = total + piece * a.height * vectors;
      for (Size k = 0; k < lanes * vectors; ++k) total[k] += part[k];
    }
    for (Size vector = 0; vector < vectors; ++vector) {
      finish(segment.position, lanes, vector, {total + vector, vectors});
    }
  }
};

/// Calls `body(index, segment, lanes)`, on threads, for tiles that cover the segments below `end`.
template <class I, class Body>
void for_each_tile(const Context& context, const sell::Pattern<I>& a, Size end, Size work,
                   const Body& body) {
  constexpr Size unit = 8 * strip_lanes;
  const Size wanted =
      (std::max)(end / tuning::max_pieces, (std::min)(a.height, tuning::sell_tile_lanes));
  const Size multiple = wanted < tuning::sell_tile_lanes ? unit : tuning::sell_tile_lanes;
  const Size length = (wanted + multiple - 1) / multiple * multiple;
  context.for_each_task((end + length - 1) / length, work, [&](Size task) {
    const Size last = (std::min)((task + 1) * length, end);
    for (Size index = task * length; index < last;) {
      const sell::Segment segment = segment_at(a, index);
      const Size in_slice = (a.by_height(index) + 1) * a.height - index;
      const Size lanes = (std::min)({in_slice, last - index, tuning::sell_tile_lanes});
      if (!segment.is_split && segment.position < a.rows) {
        body(index, segment, (std::min)(lanes, a.rows - segment.position));
      }
      index += lanes;
    }
  });
}

template <class N, class I>
void finish_pieces(const Context& context, const Results<N, I>& results) {
  const Size end = results.a.piece_lanes();
  if (end == 0) return;
  for_each_tile(context, results.a, end, end * results.vectors,
                [&](Size index, const sell::Segment& segment, Size lanes) {
                  results.finish_split(index, segment, lanes);
                });
}

template <class S, class N, class I>
void sum_tile(SellTile<S, N, I> tile, const Pass<S, N, I>& pass, N* sums) {
  std::fill_n(sums, tile.lanes * pass.room, N{});
  if (tile.steps == 0) return;
  const Size rest = pass.room == 1 ? tile.lanes % strip_lanes : 0;
  const Size whole = tile.lanes -= rest;
  pass.add(tile, sums);
  if (rest == 0) return;
  tile.cols += whole;
  tile.values += whole;
  tile.lanes = rest;
  add_portable<1>(tile, sums + whole);
}

template <class S, class N, class I>
void multiply(Context& context, const sell::Spmv<S, N, I>& k) {
  const sell::Pattern<I>& a = k.a;
  const Size part_count = a.piece_lanes() * k.vectors;
  const Context::Scratch parts(context, static_cast<std::size_t>(part_count) * sizeof(N));
  const Results<N, I> results{a, k.vectors, k.alpha, k.beta, k.y, parts.as<N>()};

  const auto multiply_tile = [&](Size index, const sell::Segment& segment, Size lanes) {
    const Size slot = segment.steps > 0 ? segment.first_slot : 0;
    SellTile<S, N, I> tile{a.col_indices + slot,
                           k.values + slot,
                           a.height,
                           lanes,
                           segment.steps,
                           tuning::sell_prefetch_slots,
                           tuning::sell_prefetch_slots,
                           k.x,
                           k.vectors};
    if (a.height > tuning::sell_tile_lanes) {
      // What comes next is this tile's next step, and then the next tile's first.
      tile.ahead = a.height;
      tile.last_ahead = lanes - (segment.steps - 1) * a.height;
    }
    alignas(64) N sums[tuning::sell_tile_lanes * max_group<N>];
    for (Size vector = 0; vector < k.vectors;) {
      if (a.cols > 0) tile.x.data = k.x.data + vector;
      tile.vectors = k.vectors - vector;
      const Pass<S, N, I> pass = choose_pass(context.simd(), k, tile.vectors);
      sum_tile(tile, pass, sums);
      for (int member = 0; member < pass.vectors; ++member, ++vector) {
        if (index >= a.piece_lanes()) {
          results.finish(segment.position, lanes, vector, {sums + member, pass.room});
          continue;
        }
        for (Size lane = 0; lane < lanes; ++lane) {
          results.parts[(index + lane) * k.vectors + vector] = sums[lane * pass.room + member];
        }
      }
    }
  };
  for_each_tile(context, a, a.segments(), (a.slots + a.rows) * k.vectors, multiply_tile);
  finish_pieces(context, results);
}

}  // namespace

template <class S, class N, class I>
void run(Context& context, const sell::Spmv<S, N, I>& k) {
  for (Size first = 0; first < k.vectors; first += max_vectors) {
    multiply(context, k.for_vectors(first, (std::min)(max_vectors, k.vectors - first)));
  }
}

}  // namespace omp

template struct FamilyTable<omp::Context, SellKernels>;

}  // namespace rowan::detail
