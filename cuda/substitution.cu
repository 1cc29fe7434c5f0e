#include "core/kernels/substitution.hpp"

#include <memory>

#include "cuda/eliminate.cuh"
#include "cuda/levels.cuh"
#include "cuda/load.cuh"
#include "cuda/sweep.cuh"

namespace rowan::detail {
namespace cuda {
namespace wavefront {
namespace {

const Plan& plan_of(const void* plan) { return *static_cast<const Plan*>(plan); }

template <class N>
__global__ __launch_bounds__(threads) void load_values(Layout layout, substitution::Load<N> k) {
  for_each_entry(
      layout, k.side, [&](Size to, Size from) { k.packed[to] = k.values[from]; },
      [&](Index place, Index row) {
        if (k.inverse != nullptr) k.inverse[place] = cast<N>(1.0) / k.values[k.side.diagonal(row)];
      });
}

/// A ticket stands for a block's worth of crews, and one column. The board has the solution in the
/// order of the places, where a warp's polls fall on few lines. What the block itself computes, it
/// also passes through shared memory, which shortens the steps where levels are narrow.
template <class N>
__global__ __launch_bounds__(threads) void substitute(Layout layout, substitution::Solve<N> k,
                                                      Board<N> board, Size tickets) {
  constexpr int batch = tuning::entries_in_wait;
  __shared__ N nearby[threads];
  const auto forget = [&] { nearby[threadIdx.x] = pending<N>(); };
  for (Size ticket = 0; (ticket = draw(board.counter, forget)) < tickets;) {
    const Size chunk = k.vectors == 1 ? ticket : ticket / k.vectors;
    const Size vector = ticket - chunk * k.vectors;
    const Size crew = chunk * warps + threadIdx.x / tuning::warp_size;
    if (crew >= layout.crew_count) continue;
    const Index base = layout.crews[chunk * warps].first;
    const Seat seat(layout, crew);
    N* const known = board.places + vector * k.side.rows;

    const bool leads = seat.taken && seat.lane == 0;
    const Index row = layout.rows[seat.place];
    const Index begin = layout.offsets[seat.place];
    const Index length = seat.taken ? layout.offsets[seat.place + 1] - begin : 0;
    const N inverse = k.inverse != nullptr ? load_once(k.inverse + seat.place) : N{};
    N sum = leads ? k.b(row, vector) : N{};
    // The last batch is a full one, so that the latest rows are all awaited at once.
    const int span = batch * seat.lanes;
    for (int start = -(-length & (span - 1)); start < length; start += span) {
      const N* source[batch];
      N value[batch];
      N x[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const int at = start + i * seat.lanes + seat.lane;
        const Index place = at >= 0 ? layout.cols[begin + at] : 0;
        value[i] = at >= 0 ? k.packed[begin + at] : N{};
        x[i] = at >= 0 ? pending<N>() : N{};
        source[i] = place >= base ? nearby + (place - base) : known + place;
      }
      for (bool waits = true; waits;) {
#pragma unroll
        for (int i = 0; i < batch; ++i) {
          if (is_pending(x[i])) x[i] = peek(source[i]);
        }
        waits = false;
#pragma unroll
        for (int i = 0; i < batch; ++i) waits = waits || is_pending(x[i]);
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) sum -= value[i] * x[i];
    }
    sum = sum_lanes(sum, 1, seat.lanes);
    if (!leads) continue;
    if (k.inverse != nullptr) sum = inverse * sum;
    publish(known + seat.place, sum);
    publish(nearby + (seat.place - base), sum);
    k.x(row, vector) = sum;
  }
}

}  // namespace
}  // namespace wavefront

void run(Context& context, const substitution::Analyse& k) {
  const std::shared_ptr<wavefront::Plan> plan = wavefront::analyse(context, *k.exec, k.side);
  *k.levels = plan->levels;
  *k.plan = plan;
}

template <class N>
void run(Context& context, const substitution::Load<N>& k) {
  const wavefront::Layout layout = wavefront::plan_of(k.plan).layout();
  queue(context, wavefront::load_values<N>,
        wavefront::grid_of(layout.crew_count * tuning::warp_size), layout, k);
}

template <class N>
void run(Context& context, const substitution::Solve<N>& k) {
  using Board = wavefront::Board<N>;
  const wavefront::Plan& plan = wavefront::plan_of(k.plan);
  const wavefront::Layout layout = plan.layout();
  const Size places = k.side.rows * k.vectors;
  const Context::Scratch memory(context, Board::bytes(places));
  const Size tickets = blocks_for(layout.crew_count, wavefront::warps) * k.vectors;
  queue(context, wavefront::substitute<N>, wavefront::grid_for(context, tickets, plan.levels),
        layout, k, Board::cleared(context, memory.as<void>(), places), tickets);
}

template <class N>
void run(Context& context, const substitution::Eliminate<N>& k) {
  using Board = wavefront::Board<N>;
  const wavefront::Plan& plan = wavefront::plan_of(k.plan);
  const csr::Pattern<substitution::Index>& a = k.split.a;
  const std::shared_ptr<void> memory = context.allocate(Board::bytes(a.nonzeros));
  const bool by_blocks = k.survey.longest_row > tuning::longest_warp_row &&
                         a.nonzeros > a.rows * tuning::average_warp_row;
  const Size tickets = blocks_for(a.rows, by_blocks ? 1 : wavefront::warps);
  // A row can start on its early pivots long before its level comes, so the device is filled.
  queue(context,
        by_blocks ? wavefront::eliminate_rows<N, wavefront::threads>
                  : wavefront::eliminate_rows<N, tuning::warp_size>,
        wavefront::grid_for(context, tickets, 1), k.split, plan.rows.data(), k.values,
        Board::cleared(context, memory.get(), a.nonzeros));
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, SubstitutionKernels>;

}  // namespace rowan::detail
