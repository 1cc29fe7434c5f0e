#include "core/kernels/substitution.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "omp/prefetch.hpp"
#include "omp/row_schedule.hpp"
#include "omp/substitution_tuning.hpp"
#include "omp/sweep.hpp"
#include "rowan/array.hpp"

namespace rowan::detail {
namespace omp {
namespace triangle {
namespace {

using substitution::Index;
using substitution::Side;
using Run = RowSchedule::Run;

/// The rows lie in the order of their runs. A row's entries end with the one nearest the diagonal,
/// whose x is the last to be known.
struct Plan {
  RowSchedule schedule;
  Array<Index> offsets;
  Array<Index> cols;
};

const Plan& plan_of(const void* plan) { return *static_cast<const Plan*>(plan); }

/// Calls `body(row, place, entry)` for each row, in no order, with its place and that of its first
/// entry in the layout.
template <class Body>
void for_each_row(const Context& context, const Plan& plan, const Side& side, const Body& body) {
  const std::vector<Run>& runs = plan.schedule.runs();
  const Size count = std::ssize(runs);
  const Size tasks = (std::min)(count, tuning::max_sweep_tasks);
  context.for_each_task(tasks, side.rows + side.entries, [&](Size task) {
    for (Size k = count * task / tasks; k < count * (task + 1) / tasks; ++k) {
      const Run run = runs[static_cast<std::size_t>(k)];
      Size entry = run.entry;
      for (Size step = 0; step < run.count; ++step) {
        const Size row = side.upper ? run.row - step : run.row + step;
        body(row, run.place + step, entry);
        entry += side.end[row] - side.begin[row];
      }
    }
  });
}

template <class T>
void pack_row(const Side& side, Size row, const T* from, T* to) {
  const Size begin = side.begin[row];
  const Size length = side.end[row] - begin;
  const Size step = side.upper ? -1 : 1;
  for (Size k = 0, at = side.upper ? begin + length - 1 : begin; k < length; ++k, at += step) {
    to[k] = from[at];
  }
}

/// One column of a solve. `Stride` is `OneColumn` or Size.
template <class N, class Stride>
void solve_run(const substitution::Solve<N>& k, const Run run, Size vector, Stride b_stride,
               Stride x_stride) {
  const Index* const offsets = plan_of(k.plan).offsets.data() + run.place;
  const Index* const cols = plan_of(k.plan).cols.data();
  const N* const values = k.packed;
  const N* const inverse = k.inverse != nullptr ? k.inverse + run.place : nullptr;
  const N* const b = k.b.data + vector;
  N* const x = k.x.data + vector;
  const auto term = [&](Size entry) { return values[entry] * x[cols[entry] * x_stride]; };
  const Size direction = k.side.upper ? -1 : 1;
  Size entry = run.entry;
  for (Size step = 0, row = run.row; step < run.count; ++step, row += direction) {
    const Size end = offsets[step + 1];
    N sum = b[row * b_stride];
    prefetch_after(values + entry);
    prefetch_after(cols + entry);
    if (end - entry >= tuning::long_row) {
      N second{};
      N third{};
      N fourth{};
      for (; entry + 4 < end; entry += 4) {
        prefetch_after(values + entry + 4);
        sum -= term(entry);
        second += term(entry + 1);
        third += term(entry + 2);
        fourth += term(entry + 3);
      }
      sum = (sum - second) - (third + fourth);
    }
    for (; entry < end; ++entry) sum -= term(entry);
    x[row * x_stride] = inverse != nullptr ? inverse[step] * sum : sum;
  }
}

/// Eliminates one row in `dense`, which is indexed by the column less `origin`. Updates outside the
/// pattern land there too, which saves a test, and are never read.
template <class N>
void eliminate_row(const substitution::Split& split, N* values, Size row, N* dense, Size origin) {
  const Index* const offsets = split.a.row_offsets;
  const Index* const cols = split.a.col_indices;
  const Size begin = offsets[row];
  const Size middle = split.left[row];
  const Size end = offsets[row + 1];
  for (Size entry = begin; entry < end; ++entry) dense[cols[entry] - origin] = values[entry];
  for (Size entry = begin; entry < middle; ++entry) {
    const Size pivot_row = cols[entry];
    const Size pivot = split.left[pivot_row];
    const Size other_end = offsets[pivot_row + 1];
    const N factor = values[entry] = dense[pivot_row - origin] / values[pivot];
    if (other_end - pivot <= tuning::search_ratio * (end - entry)) {
      for (Size other = pivot + 1; other < other_end; ++other) {
        dense[cols[other] - origin] -= factor * values[other];
      }
      continue;
    }
    for (Size own = entry + 1; own < end; ++own) {
      const Size other = csr::lower_bound(cols, pivot + 1, other_end, cols[own]);
      if (other < other_end && cols[other] == cols[own]) {
        dense[cols[own] - origin] -= factor * values[other];
      }
    }
  }
  for (Size entry = middle; entry < end; ++entry) values[entry] = dense[cols[entry] - origin];
}

}  // namespace
}  // namespace triangle

void run(Context& context, const substitution::Analyse& k) {
  using triangle::Index;
  const substitution::Side& side = k.side;
  const auto plan = std::make_shared<triangle::Plan>(triangle::Plan{
      RowSchedule(context, side), Array<Index>::uninitialized(*k.exec, side.rows + 1),
      Array<Index>::uninitialized(*k.exec, side.entries)});
  Index* const offsets = plan->offsets.data();
  Index* const cols = plan->cols.data();
  triangle::for_each_row(context, *plan, side, [&](Size row, Size place, Size entry) {
    offsets[place] = static_cast<Index>(entry);
    triangle::pack_row(side, row, side.cols, cols + entry);
  });
  offsets[side.rows] = static_cast<Index>(side.entries);
  *k.levels = plan->schedule.levels();
  *k.plan = plan;
}

template <class N>
void run(Context& context, const substitution::Load<N>& k) {
  triangle::for_each_row(context, triangle::plan_of(k.plan), k.side,
                         [k](Size row, Size place, Size entry) {
                           triangle::pack_row(k.side, row, k.values, k.packed + entry);
                           if (k.inverse != nullptr)
                             k.inverse[place] = cast<N>(1.0) / k.values[k.side.diagonal(row)];
                         });
}

template <class N>
void run(Context& context, const substitution::Solve<N>& k) {
  using triangle::Run;
  const RowSchedule& schedule = triangle::plan_of(k.plan).schedule;
  const bool contiguous = k.b.stride == 1 && k.x.stride == 1;
  schedule.run(context, [&](int /*share*/, const Run* first, const Run* last) {
    for (const Run* run = first; run != last; ++run) {
      for (Size vector = 0; vector < k.vectors; ++vector) {
        if (contiguous) {
          triangle::solve_run(k, *run, vector, OneColumn{}, OneColumn{});
        } else {
          triangle::solve_run(k, *run, vector, k.b.stride, k.x.stride);
        }
      }
    }
  });
}

template <class N>
void run(Context& context, const substitution::Eliminate<N>& k) {
  using triangle::Run;
  const RowSchedule& schedule = triangle::plan_of(k.plan).schedule;
  // Each share has a dense row, which covers the band if that is narrower than the matrix.
  const Size reach = k.survey.reach;
  const bool banded = 2 * reach + 1 < k.split.a.rows;
  constexpr Size gap = 32;  // so that no cache line is shared
  const Size width = (banded ? 2 * reach + 1 : k.split.a.rows) + gap;
  const std::shared_ptr<void> memory =
      context.allocate(static_cast<std::size_t>(width * schedule.shares()) * sizeof(N));
  N* const dense = static_cast<N*>(memory.get());
  context.for_each_task(schedule.shares(), width * schedule.shares(), [&](Size share) {
    std::uninitialized_value_construct_n(dense + share * width, width);
  });
  schedule.run(context, [&](int share, const Run* first, const Run* last) {
    for (const Run* run = first; run != last; ++run) {
      for (Size row = run->row; row < Size{run->row} + run->count; ++row) {
        triangle::eliminate_row(k.split, k.values, row, dense + share * width,
                                banded ? row - reach : 0);
      }
    }
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, SubstitutionKernels>;

}  // namespace rowan::detail
