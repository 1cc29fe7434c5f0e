// Map and Sweep on threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "core/kernels/family_table.hpp"
#include "core/kernels/sweep.hpp"
#include "omp/context.hpp"
#include "omp/simd.hpp"
#include "omp/tuning.hpp"

namespace rowan::detail::omp {

/// Whole tiles of rows, dealt evenly to tasks. It depends on the number of rows alone.
class RowTasks {
 public:
  explicit RowTasks(Size rows)
      : rows_(rows), tiles_((rows + tuning::tile_rows - 1) / tuning::tile_rows) {}

  Size count() const { return (std::min)(tiles_, tuning::max_sweep_tasks); }

  /// Calls `body(begin, end)` for each tile of a task.
  template <class Body>
  void for_each_tile(Size task, const Body& body) const {
    const Size last = tiles_ * (task + 1) / count();
    for (Size tile = tiles_ * task / count(); tile < last; ++tile) {
      body(tile * tuning::tile_rows, (std::min)((tile + 1) * tuning::tile_rows, rows_));
    }
  }

 private:
  Size rows_;
  Size tiles_;
};

/// A column count that the compiler knows to be 1.
using OneColumn = std::integral_constant<Size, 1>;

// The tile functions take the body and the state by value. The compiler then knows that no store
// changes them, and keeps them in registers.

template <class Body>
void map_tile(const Body body, Size begin, Size end, Size cols) {
  if (cols == 1) {
    ROWAN_INDEPENDENT
    for (Size row = begin; row < end; ++row) body(At{row, 0, row});
    return;
  }
  for (Size row = begin; row < end; ++row) {
    ROWAN_INDEPENDENT
    for (Size col = 0; col < cols; ++col) body(At{row, col, row * cols + col});
  }
}

template <class Body>
void run(Context& context, const Map<Body>& k) {
  const RowTasks tasks(k.rows);
  context.for_each_task(tasks.count(), k.rows * k.cols, [&](Size task) {
    tasks.for_each_tile(task, [&](Size begin, Size end) { map_tile(k.body, begin, end, k.cols); });
  });
}

template <class Step, class Cols>
typename Step::Sum sweep_tile(const Step step, const typename Step::State state, Size begin,
                              Size end, Size col, Cols cols) {
  const auto at = [&](Size row) { return At{row, col, row * cols + col}; };
  if constexpr (has_sum<Step>) {
    using Sum = typename Step::Sum;
    // A large Sum has independent additions enough of its own.
    constexpr int lanes = sizeof(Sum) <= 2 * sizeof(double) ? tuning::lanes : 1;
    Sum sums[lanes]{};
    Size row = begin;
    for (; row + lanes <= end; row += lanes) {
      ROWAN_INDEPENDENT
      for (int lane = 0; lane < lanes; ++lane)
        sums[lane] = sums[lane] + step(at(row + lane), state);
    }
    for (int lane = 1; lane < lanes; ++lane) sums[0] = sums[0] + sums[lane];
    for (; row < end; ++row) sums[0] = sums[0] + step(at(row), state);
    return sums[0];
  } else {
    ROWAN_INDEPENDENT
    for (Size row = begin; row < end; ++row) step(at(row), state);
  }
}

template <class Step>
void run(Context& context, const Sweep<Step>& k) {
  const auto active = [&](const typename Step::State& state) { return k.step.active(state); };
  if (std::none_of(k.state, k.state + k.cols, active)) return;
  const auto tile = [&](Size begin, Size end, Size col) {
    if (k.cols == 1) return sweep_tile(k.step, *k.state, begin, end, 0, OneColumn{});
    return sweep_tile(k.step, k.state[col], begin, end, col, k.cols);
  };
  const RowTasks tasks(k.rows);
  const auto for_each_tile = [&](const auto& body) {
    context.for_each_task(tasks.count(), k.rows * k.cols, [&](Size task) {
      tasks.for_each_tile(task, [&](Size begin, Size end) {
        for (Size col = 0; col < k.cols; ++col) {
          if (active(k.state[col])) body(task, begin, end, col);
        }
      });
    });
  };

  if constexpr (has_sum<Step>) {
    using Sum = typename Step::Sum;
    const Size count = tasks.count() * k.cols;
    const Context::Scratch scratch(context, static_cast<std::size_t>(count) * sizeof(Sum));
    Sum* const partial = scratch.as<Sum>();
    std::uninitialized_value_construct_n(partial, count);
    for_each_tile([&](Size task, Size begin, Size end, Size col) {
      const Sum sum = tile(begin, end, col);
      partial[task * k.cols + col] = partial[task * k.cols + col] + sum;
    });
    for (Size col = 0; col < k.cols; ++col) {
      if (!active(k.state[col])) continue;
      Sum total{};
      for (Size task = 0; task < tasks.count(); ++task)
        total = total + partial[task * k.cols + col];
      k.conclude(col, total);
    }
  } else {
    for_each_tile([&](Size /*task*/, Size begin, Size end, Size col) { tile(begin, end, col); });
  }
}

}  // namespace rowan::detail::omp
