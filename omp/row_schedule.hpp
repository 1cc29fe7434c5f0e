// The order in which threads take the rows of a triangle.
//
// Neighbouring rows that depend on each other form a run. Runs have levels, and those of one level
// are dealt to tasks. A task waits for the tasks that it reads from, and there is no barrier.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/kernels/substitution.hpp"
#include "omp/context.hpp"

namespace rowan::detail::omp {

class RowSchedule {
 public:
  using Index = substitution::Index;

  /// The rows `row`, `row + 1`... of a lower triangle, and `row`, `row - 1`... of an upper one.
  struct Run {
    Index row;
    Index count;
    /// The rows and the entries of all runs before it.
    Index place;
    Index entry;
  };

  /// Falls back to one task of one run where threads would not pay.
  RowSchedule(const Context& context, const substitution::Side& side);

  /// The threads that it has work for.
  int shares() const { return shares_; }
  Size levels() const { return levels_; }

  /// In the order of their tasks.
  const std::vector<Run>& runs() const { return runs_; }

  /// Calls `body(share, first, last)` for the runs of each task, after those that it depends on. No
  /// two calls with the same `share` overlap. The body must not throw. One pass runs at a time.
  template <class Body>
  void run(Context& context, const Body& body) const {
    run_tasks(
        context,
        [](const void* data, int share, const Run* first, const Run* last) {
          (*static_cast<const Body*>(data))(share, first, last);
        },
        &body);
  }

 private:
  using Call = void (*)(const void* body, int share, const Run* first, const Run* last);
  class Pass;
  struct Draft;

  /// Its runs and the tasks that it waits for end where those of the next task start.
  struct Task {
    Index run;
    Index wait;
    int share;
  };

  /// Twice the number of passes in which a task was claimed, less one until it is done. It is never
  /// reset, so that its cache line stays with the threads that use it.
  struct alignas(64) Flag {
    std::atomic<Size> state = 0;
  };

  static Draft draft(const substitution::Side& side, Size run_work, int threads);
  void run_tasks(Context& context, Call call, const void* body) const;

  int shares_ = 1;
  Size levels_ = 0;
  Size work_;
  std::vector<Run> runs_;
  /// Each after those that it waits for, and one more at the end.
  std::vector<Task> tasks_;
  std::vector<Index> waits_;
  std::vector<std::vector<Index>> tasks_of_share_;
  std::unique_ptr<Flag[]> flags_;
  mutable Size passes_ = 0;
};

}  // namespace rowan::detail::omp
