#include "omp/cholesky_jobs.hpp"

#include <algorithm>

#include "omp/cholesky_tuning.hpp"

namespace rowan::detail::omp::supernodal {
namespace {

using cholesky::Job;
using cholesky::Supernode;

/// What the threads of one pass share.
class Walk {
 public:
  /// `marks` has a zero for each supernode, and then `HostSchedule::tile_rows` more.
  Walk(const cholesky::Layout& layout, Pass pass, const Visitor& visitor, std::int32_t* marks)
      : layout_(layout), pass_(pass), visitor_(visitor), marks_(marks) {}

  void work(void* buffer) {
    const Size count = layout_.host.job_count;
    for (Size k = 0; (k = drawn_.fetch_add(1, std::memory_order_relaxed)) < count;) {
      const Job& job = layout_.host.jobs[is_backward() ? count - 1 - k : k];
      if (job.earlier_rows >= 0) {
        take_tile(job, buffer);
        continue;
      }
      const cholesky::Range run = job.supernodes;
      for (std::int32_t step = 0; step < run.end - run.begin; ++step) {
        take_whole(is_backward() ? run.end - 1 - step : run.begin + step, buffer);
      }
    }
  }

 private:
  using Mark = std::atomic_ref<std::int32_t>;

  bool is_backward() const { return pass_ == Pass::backward; }
  const Supernode& node(std::int32_t s) const { return layout_.structure.supernodes[s]; }
  Size tiles(Size length) const { return (length + layout_.host.edge - 1) / layout_.host.edge; }

  void await_turn(std::int32_t s) const {
    for (std::int32_t other = is_backward() ? node(s).parent : node(s).child; other >= 0;
         other = is_backward() ? -1 : node(other).sibling) {
      wait_until([&] { return Mark(marks_[other]).load(std::memory_order_acquire) != 0; });
    }
  }

  void take_whole(std::int32_t s, void* buffer) const {
    await_turn(s);
    const Size rows = tiles(node(s).height()), cols = tiles(node(s).width);
    if (is_backward()) {
      for (Size col = cols - 1; col >= 0; --col) visitor_.visit({s, col, col, buffer, nullptr});
    } else {
      for (Size col = 0; col < (pass_ == Pass::forward ? 1 : cols); ++col) {
        for (Size row = col; row < rows; ++row) visitor_.visit({s, row, col, buffer, nullptr});
      }
    }
    Mark(marks_[s]).store(1, std::memory_order_release);
  }

  /// The supernode's first mark counts its visits.
  void take_tile(const Job& job, void* buffer) const {
    if (is_backward() ? job.row != job.col : pass_ == Pass::forward && job.col != 0) return;
    const std::int32_t s = job.supernodes.begin;
    await_turn(s);
    std::int32_t* const marks = marks_ + layout_.structure.count + job.earlier_rows;
    visitor_.visit({s, job.row, job.col, buffer, marks + 1});
    Mark(marks[1 + job.row]).store(job.col + 1, std::memory_order_release);

    const Size rows = tiles(node(s).height()), cols = tiles(node(s).width);
    const Size visits = is_backward()            ? cols
                        : pass_ == Pass::forward ? rows
                                                 : rows * cols - cols * (cols - 1) / 2;
    if (Mark(marks[0]).fetch_add(1, std::memory_order_acq_rel) + 1 == visits) {
      Mark(marks_[s]).store(1, std::memory_order_release);
    }
  }

  const cholesky::Layout& layout_;
  Pass pass_;
  const Visitor& visitor_;
  std::int32_t* marks_;
  std::atomic<Size> drawn_ = 0;
};

}  // namespace

void run_pass(Context& context, const cholesky::Layout& layout, Pass pass, std::size_t value_bytes,
              const Visitor& visitor) {
  const Size most_workers =
      layout.entries < tuning::least_entries_for_workers ? 1 : tuning::most_cholesky_workers;
  const Size workers = (std::min)({Size{context.threads()}, most_workers, layout.host.job_count});
  const auto marks = static_cast<std::size_t>(layout.structure.count + layout.host.tile_rows);
  const std::size_t tile_bytes =
      static_cast<std::size_t>(layout.host.edge * layout.host.edge) * value_bytes;
  const Context::Scratch progress(context, marks * sizeof(std::int32_t));
  const Context::Scratch buffers(context, static_cast<std::size_t>(workers) * tile_bytes);
  std::fill_n(progress.as<std::int32_t>(), marks, 0);
  Walk walk(layout, pass, visitor, progress.as<std::int32_t>());
  context.for_each_task(workers, layout.entries, [&](Size worker) {
    walk.work(buffers.as<char>() + static_cast<std::size_t>(worker) * tile_bytes);
  });
}

}  // namespace rowan::detail::omp::supernodal
