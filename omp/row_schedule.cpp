#include "omp/row_schedule.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <numeric>
#include <thread>
#include <utility>

#include "omp/simd.hpp"
#include "omp/substitution_tuning.hpp"

#if defined(ROWAN_X86)
#include <emmintrin.h>
#endif

namespace rowan::detail::omp {
namespace schedule {
namespace {

using substitution::Index;

/// Neighbouring rows, and the runs that they read from.
struct Chain {
  Index row;
  Index count;
  Index entries;
  Index level;
  /// Where its sources start in `Chains::sources`.
  Size source;

  Size work() const { return entries + tuning::row_work * count; }
};

struct Chains {
  /// In the order of substitution, and one more at the end.
  std::vector<Chain> chains;
  std::vector<Index> sources;
  Index levels = 0;
};

/// A row starts a new chain if the last one is full, or if it could start earlier than that one. On
/// a grid, chains thus never cross the end of a line, which would make each wait for the one
/// before.
Chains find_chains(const substitution::Side& side, Size run_work) {
  Chains found;
  std::vector<Chain>& chains = found.chains;
  const auto chain_of =
      std::make_unique_for_overwrite<Index[]>(static_cast<std::size_t>(side.rows));
  // The last chain that has listed each as a source.
  std::vector<Index> listed_by;
  Index current = -1;
  for (Size step = 0; step < side.rows; ++step) {
    const auto row = static_cast<Index>(side.upper ? side.rows - 1 - step : step);
    const Index* const begin = side.cols + side.begin[row];
    const Index* const end = side.cols + side.end[row];
    bool joins = current >= 0 && chains.back().work() < run_work;
    if (joins && (begin == end || chain_of[side.upper ? *begin : end[-1]] != current)) {
      Index level = 0;
      for (const Index* col = begin; col != end; ++col) {
        level = (std::max)(level, chains[chain_of[*col]].level + 1);
      }
      joins = level == chains.back().level;
    }
    if (!joins) {
      chains.push_back({row, 0, 0, 0, std::ssize(found.sources)});
      listed_by.push_back(++current);
    }
    Chain& chain = chains.back();
    for (const Index* col = begin; col != end; ++col) {
      const Index source = chain_of[*col];
      if (listed_by[source] == current) continue;
      listed_by[source] = current;
      found.sources.push_back(source);
      chain.level = (std::max)(chain.level, chains[source].level + 1);
    }
    ++chain.count;
    chain.entries += static_cast<Index>(end - begin);
    chain_of[row] = current;
  }
  for (const Chain& chain : chains) found.levels = (std::max)(found.levels, chain.level + 1);
  chains.push_back({0, 0, 0, 0, std::ssize(found.sources)});
  return found;
}

}  // namespace
}  // namespace schedule

struct RowSchedule::Draft {
  std::vector<Run> runs;
  std::vector<Task> tasks;
  std::vector<Index> waits;
  Size levels = 0;
  /// The work on the longest path, if each level waited for the whole of the one before.
  Size duration = 0;
};

RowSchedule::Draft RowSchedule::draft(const substitution::Side& side, Size run_work, int threads) {
  const schedule::Chains found = schedule::find_chains(side, run_work);
  const std::vector<schedule::Chain>& chains = found.chains;
  const auto count = static_cast<Index>(chains.size() - 1);

  std::vector<Index> level_end(static_cast<std::size_t>(found.levels) + 1);
  std::vector<Size> level_work(static_cast<std::size_t>(found.levels));
  for (Index k = 0; k < count; ++k) {
    ++level_end[chains[k].level + 1];
    level_work[chains[k].level] += chains[k].work();
  }
  std::partial_sum(level_end.begin(), level_end.end(), level_end.begin());
  std::vector<Index> order(static_cast<std::size_t>(count));
  for (Index k = 0; k < count; ++k) order[level_end[chains[k].level]++] = k;

  Draft result;
  result.levels = found.levels;
  result.runs.reserve(order.size());
  std::vector<Index> task_of(order.size());
  std::vector<Index> awaited_by;
  Run next{};
  bool was_narrow = false;
  for (Index level = 0, k = 0; level < found.levels; ++level) {
    const Size work = level_work[level];
    const Size parts = std::clamp<Size>(work / tuning::min_task_work, 1,
                                        (std::min)(threads, level_end[level] - k));
    // Narrow levels that follow one another are one task.
    int share = parts == 1 && was_narrow ? 0 : -1;
    was_narrow = parts == 1;
    Size longest = 0;
    for (Size dealt = 0, task_work = 0; k < level_end[level]; ++k) {
      const schedule::Chain& chain = chains[order[k]];
      if (const auto due = static_cast<int>((dealt + chain.work() / 2) * parts / work);
          due > share) {
        share = due;
        awaited_by.push_back(static_cast<Index>(result.tasks.size()));
        result.tasks.push_back({k, static_cast<Index>(result.waits.size()), share});
        task_work = tuning::task_overhead;
      }
      const auto task = static_cast<Index>(result.tasks.size() - 1);
      task_of[order[k]] = task;
      for (Size s = chain.source; s < chains[order[k] + 1].source; ++s) {
        const Index source = task_of[found.sources[s]];
        if (std::exchange(awaited_by[source], task) != task) result.waits.push_back(source);
      }
      result.runs.push_back({chain.row, chain.count, next.place, next.entry});
      next.place += chain.count;
      next.entry += chain.entries;
      dealt += chain.work();
      task_work += chain.work() + tuning::run_overhead;
      longest = (std::max)(longest, task_work);
    }
    result.duration += longest;
  }
  result.tasks.push_back({count, static_cast<Index>(result.waits.size()), 0});
  return result;
}

RowSchedule::RowSchedule(const Context& context, const substitution::Side& side)
    : work_(side.entries + tuning::row_work * side.rows) {
  const int threads = context.threads();
  if (threads > 1 && work_ >= tuning::min_scheduled_work) {
    Draft best = draft(side, tuning::long_run_work, threads);
    // Shorter runs can only help if the runs are long, and too few for the threads.
    const Size runs = std::ssize(best.runs);
    if (runs < best.levels * threads / 2 && work_ > runs * tuning::short_run_work) {
      Draft other = draft(side, tuning::short_run_work, threads);
      if (other.duration < best.duration) best = std::move(other);
    }
    if (best.duration < work_ / 4 * 3) {
      levels_ = best.levels;
      runs_ = std::move(best.runs);
      tasks_ = std::move(best.tasks);
      waits_ = std::move(best.waits);
      shares_ = threads;
      flags_ = std::make_unique<Flag[]>(tasks_.size());
      tasks_of_share_.resize(static_cast<std::size_t>(threads));
      for (Index task = 0; task + 1 < std::ssize(tasks_); ++task) {
        tasks_of_share_[tasks_[task].share].push_back(task);
      }
      return;
    }
  }
  runs_ = {
      {static_cast<Index>(side.upper ? side.rows - 1 : 0), static_cast<Index>(side.rows), 0, 0}};
}

/// One pass over the tasks. A task is claimed only once it can run, so whoever holds one never
/// waits. A thread that sees no progress for a while takes the first open task of all, whoever's it
/// is. So the pass ends even if the shares run one after another, or on fewer cores than threads.
class RowSchedule::Pass {
 public:
  Pass(const RowSchedule& schedule, Call call, const void* body)
      : schedule_(schedule), open_(2 * schedule.passes_++), call_(call), body_(body) {}

  void run_share(int share) const {
    Waiter waiter{share};
    for (const Index task : schedule_.tasks_of_share_[share]) {
      const Task* const at = &schedule_.tasks_[task];
      for (Index wait = at->wait; wait < at[1].wait; ++wait) await(schedule_.waits_[wait], waiter);
      try_task(task, share);
    }
  }

 private:
  struct Waiter {
    int share;
    /// All tasks before it are done.
    Index front = 0;
    /// Where another thread was missing for one task, it probably is for the next.
    bool helps = false;
  };

  void await(Index task, Waiter& waiter) const {
    for (int spins = 0; !is_done(task);) {
      if (!waiter.helps && ++spins < tuning::spins_before_helping) {
#if defined(ROWAN_X86)
        _mm_pause();
#endif
        continue;
      }
      spins = 0;
      const Index before = waiter.front;
      while (waiter.front < task && is_done(waiter.front)) ++waiter.front;
      if (waiter.front != before && !waiter.helps) continue;
      const bool helped = std::exchange(waiter.helps, try_task(waiter.front, waiter.share));
      if (!helped && !waiter.helps) std::this_thread::yield();
    }
  }

  bool is_done(Index task) const {
    return schedule_.flags_[task].state.load(std::memory_order_acquire) == open_ + 2;
  }

  bool try_task(Index task, int share) const {
    std::atomic<Size>& state = schedule_.flags_[task].state;
    Size expected = open_;
    if (state.load(std::memory_order_relaxed) != open_ ||
        !state.compare_exchange_strong(expected, open_ + 1, std::memory_order_relaxed)) {
      return false;
    }
    const Run* const runs = schedule_.runs_.data();
    call_(body_, share, runs + schedule_.tasks_[task].run, runs + schedule_.tasks_[task + 1].run);
    state.store(open_ + 2, std::memory_order_release);
    return true;
  }

  const RowSchedule& schedule_;
  Size open_;
  Call call_;
  const void* body_;
};

void RowSchedule::run_tasks(Context& context, Call call, const void* body) const {
  if (shares_ == 1) return call(body, 0, runs_.data(), runs_.data() + 1);
  const Pass pass(*this, call, body);
  context.for_each_task(shares_, work_,
                        [&](Size share) { pass.run_share(static_cast<int>(share)); });
}

}  // namespace rowan::detail::omp
