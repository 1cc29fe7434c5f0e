// The analysis of a triangle: its rows in the order of their levels, and dealt to warps.
#pragma once

#include <bit>
#include <memory>

#include "core/base/array.hpp"
#include "core/kernels/primitives.hpp"
#include "core/kernels/substitution.hpp"
#include "cuda/wavefront.cuh"

namespace rowan::detail::cuda::wavefront {

using substitution::Index;
using substitution::Side;

/// A warp takes the places from `first` to the next warp's, with 2^shift lanes for each. Their rows
/// are of one level, so no lane ever waits for another of its warp.
struct alignas(8) Crew {
  Index first;
  int shift;
};

/// A row's place is its position in `rows`. Its entries end with the one nearest the diagonal, and
/// `cols` holds their places.
struct Layout {
  Size crew_count;
  const Crew* crews;
  const Index* rows;
  const Index* offsets;
  const Index* cols;
};

struct Plan {
  Size levels;
  /// With one more at the end.
  Array<Crew> crews;
  Array<Index> rows;
  Array<Index> offsets;
  Array<Index> cols;

  Layout layout() const {
    return {crews.size() - 1, crews.data(), rows.data(), offsets.data(), cols.data()};
  }
};

/// A thread's part in its warp's rows.
struct Seat {
  Index place;
  int lane;
  int lanes;
  bool taken;

  __device__ Seat(const Layout& layout, Size crew) {
    const Crew own = layout.crews[crew];
    const int thread = static_cast<int>(threadIdx.x) % tuning::warp_size;
    lanes = 1 << own.shift;
    lane = thread & (lanes - 1);
    taken = (thread >> own.shift) < layout.crews[crew + 1].first - own.first;
    place = own.first + (taken ? thread >> own.shift : 0);
  }
};

__device__ inline Size thread_in_grid() { return Size{blockIdx.x} * blockDim.x + threadIdx.x; }

inline Grid grid_of(Size items) {
  return {dim3(static_cast<unsigned>(blocks_for(items, threads))), threads};
}

/// With a warp for each crew, calls `body(to, from)` for each entry, with its position in the
/// layout and in the side, and `head(place, row)` for each row.
template <class Body, class Head>
__device__ void for_each_entry(const Layout& layout, const Side& side, const Body& body,
                               const Head& head) {
  const Size crew = thread_in_grid() / tuning::warp_size;
  if (crew >= layout.crew_count) return;
  const Seat seat(layout, crew);
  if (!seat.taken) return;
  const Index row = layout.rows[seat.place];
  const Size first = layout.offsets[seat.place];
  const Size length = layout.offsets[seat.place + 1] - first;
  const Size start = side.upper ? side.end[row] - 1 : side.begin[row];
  for (Size k = seat.lane; k < length; k += seat.lanes) {
    body(first + k, side.upper ? start - k : start + k);
  }
  if (seat.lane == 0) head(seat.place, row);
}

/// A row's key is its level, followed by the shift of its lanes in this many bits.
inline constexpr int shift_bits = 3;

__device__ inline int shift_for(Index length) {
  const int lanes = (min(length, 1 << 20) + tuning::entries_in_wait - 1) / tuning::entries_in_wait;
  return lanes <= 1 ? 0 : min(32 - __clz(lanes - 1), 5);
}

/// Finds the levels, with a thread for each row in the order of substitution. A lane must not block
/// on a row of its own warp, so the warp polls in rounds, and passes its own levels by shuffles.
static __global__ __launch_bounds__(threads) void find_levels(Side side, Board<int> board,
                                                              Index* keys, Index* rows) {
  constexpr int width = tuning::warp_size;
  constexpr int batch = tuning::entries_in_wait;
  const int lane = static_cast<int>(threadIdx.x) % width;
  const int direction = side.upper ? -1 : 1;
  const Size step = draw(board.counter) * threads + threadIdx.x;
  const bool exists = step < side.rows;
  const Size row = side.upper ? side.rows - 1 - step : step;
  const Index length = exists ? side.end[row] - side.begin[row] : 0;
  // The entries that remain start at `next`, and come nearer to the diagonal.
  Index next = !exists ? 0 : side.upper ? side.end[row] - 1 : side.begin[row];
  Index remaining = length;
  unsigned within_warp = 0;
  for (; remaining > 0; --remaining) {
    const Size distance = direction * (row - side.cols[next + direction * (remaining - 1)]);
    if (distance > lane) break;
    within_warp |= 1U << (lane - distance);
  }

  int level = 0;
  for (unsigned done = 0; done != all_lanes;) {
    // The warp goes through long rows together, as far as their levels are known.
    for (unsigned rest = __ballot_sync(all_lanes, remaining > 4 * width); rest != 0;
         rest &= rest - 1) {
      const int owner = __ffs(static_cast<int>(rest)) - 1;
      const Index from = __shfl_sync(all_lanes, next, owner);
      const Index count = __shfl_sync(all_lanes, remaining, owner);
      Index passed = 0;
      int highest = -1;
      for (; count - passed >= width; passed += width) {
        const int seen = peek(board.places + side.cols[from + direction * (passed + lane)]);
        if (__any_sync(all_lanes, seen < 0)) break;
        highest = max(highest, seen);
      }
      for (int bit = 1; bit < width; bit *= 2) {
        highest = max(highest, __shfl_xor_sync(all_lanes, highest, bit));
      }
      if (lane == owner) {
        level = max(level, highest + 1);
        next += direction * passed;
        remaining -= passed;
      }
      if (count - passed >= width) break;
    }
    int seen[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      seen[k] = k < remaining ? peek(board.places + side.cols[next + direction * k]) : -1;
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      if (seen[k] < 0) break;
      level = max(level, seen[k] + 1);
      next += direction;
      --remaining;
    }

    const unsigned before = done;
    for (unsigned rest = __ballot_sync(all_lanes, remaining == 0) & ~done; rest != 0;
         rest &= rest - 1) {
      const int source = __ffs(static_cast<int>(rest)) - 1;
      const unsigned needs = __shfl_sync(all_lanes, within_warp, source);
      const int known = __shfl_sync(all_lanes, level, source);
      if ((needs & ~done) != 0) continue;
      if ((within_warp >> source & 1U) != 0) level = max(level, known + 1);
      done |= 1U << source;
    }
    if (exists && ((done & ~before) >> lane & 1U) != 0) {
      *static_cast<volatile int*>(board.places + row) = level;
    }
  }
  if (exists) {
    keys[row] = static_cast<Index>(static_cast<unsigned>(level) << shift_bits) | shift_for(length);
    rows[row] = static_cast<Index>(row);
  }
  // The place after the last row's ends up with the highest level.
  for (int bit = 1; bit < width; bit *= 2)
    level = max(level, __shfl_xor_sync(all_lanes, level, bit));
  if (lane == 0 && level > peek(board.places + side.rows))
    atomicMax(board.places + side.rows, level);
}

/// For each place and one more: the length of its row, and whether it is the first of a crew.
static __global__ __launch_bounds__(threads) void measure_places(Side side, const Index* keys,
                                                                 const Index* rows, Index* places,
                                                                 Index* lengths, Index* starts) {
  const Size place = thread_in_grid();
  if (place == side.rows) lengths[place] = starts[place] = 0;
  if (place >= side.rows) return;
  const Index row = rows[place];
  places[row] = static_cast<Index>(place);
  lengths[place] = side.end[row] - side.begin[row];
  const int seats = tuning::warp_size >> (keys[place] & ((1 << shift_bits) - 1));
  starts[place] = (place & (seats - 1)) == 0 || keys[place - 1] != keys[place] ? 1 : 0;
}

static __global__ __launch_bounds__(threads) void list_crews(Size rows, const Index* keys,
                                                             const Index* before, Crew* crews) {
  const Size place = thread_in_grid();
  if (place == rows) crews[before[place]] = {static_cast<Index>(place), 0};
  if (place < rows && before[place + 1] > before[place]) {
    crews[before[place]] = {static_cast<Index>(place), keys[place] & ((1 << shift_bits) - 1)};
  }
}

static __global__ __launch_bounds__(threads) void place_columns(Layout layout, Side side,
                                                                const Index* places, Index* cols) {
  for_each_entry(
      layout, side, [&](Size to, Size from) { cols[to] = places[side.cols[from]]; },
      [](Index /*place*/, Index /*row*/) {});
}

inline std::shared_ptr<Plan> analyse(Context& context, const Executor& exec, const Side& side) {
  const Size n = side.rows;
  const auto indices = [&](Size count) { return Array<Index>::uninitialized(exec, count); };
  const Array<Index> keys = indices(n);
  const Array<Index> rows = indices(n);
  const std::shared_ptr<void> memory = context.allocate(Board<int>::bytes(n + 1));
  const auto board = Board<int>::cleared(context, memory.get(), n + 1);
  queue(context, find_levels, grid_of(n), side, board, keys.data(), rows.data());
  int highest = 0;
  context.copy(Direction::to_host, board.places + n, &highest, sizeof(int));
  const int key_bits =
      static_cast<int>(std::bit_width(static_cast<unsigned>(highest))) + shift_bits;
  if (key_bits > 31) {
    throw OverflowError(message("substitution: a chain of ", highest,
                                " dependent rows is too long for a device; use a host executor"));
  }

  // The levels are in the keys now, so their array is free.
  Index* const places = board.places;
  const Array<Index> offsets = indices(n + 1);
  const Array<Index> starts = indices(n + 1);
  launch(exec, primitive::SortPairs<Index, Index>{n, key_bits, keys.data(), rows.data(), places,
                                                  starts.data()});
  queue(context, measure_places, grid_of(n + 1), side, keys.data(), rows.data(), places,
        offsets.data(), starts.data());
  launch(exec, primitive::Scan<Index>{n + 1, offsets.data()});
  launch(exec, primitive::Scan<Index>{n + 1, starts.data()});
  const Size crews = read_element<Index>(starts, n);
  const auto plan =
      std::make_shared<Plan>(Plan{Size{highest} + 1, Array<Crew>::uninitialized(exec, crews + 1),
                                  rows, offsets, indices(side.entries)});
  queue(context, list_crews, grid_of(n + 1), n, keys.data(), starts.data(), plan->crews.data());
  queue(context, place_columns, grid_of(crews * tuning::warp_size), plan->layout(), side, places,
        plan->cols.data());
  return plan;
}

}  // namespace rowan::detail::cuda::wavefront
