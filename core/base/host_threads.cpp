#include "core/base/host_threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace rowan::detail {
namespace {

// Starting a thread costs about as much as handling a few thousand entries.
constexpr Size items_per_thread = Size{1} << 15;
// Beyond this, memory and the one thread that reads the file are the limit.
constexpr int most_default_threads = 16;

int processors() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

/// Keeps the exception of the lowest index, so that the error does not depend on timing.
class FirstFailure {
 public:
  void record(Size index) {
    const std::lock_guard lock(mutex_);
    if (index > index_) return;
    index_ = index;
    error_ = std::current_exception();
  }

  bool precedes(Size index) const { return index_ < index; }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::atomic<Size> index_ = std::numeric_limits<Size>::max();
  std::exception_ptr error_;
};

/// Runs `body`, which shares out its own work and does not throw, on up to `threads` threads.
void run_on_threads(int threads, const std::function<void(int)>& body) {
  std::vector<std::thread> others;
  for (int i = 1; i < threads; ++i) {
    try {
      others.emplace_back(body, i);
    } catch (const std::exception&) {
      break;  // The threads that did start do all the work.
    }
  }
  body(0);
  for (std::thread& thread : others) thread.join();
}

class Pipeline {
 public:
  void serve(PipelineWorker& worker) {
    Size piece = 0;
    try {
      while (take(worker, piece)) {
        worker.work();
        if (!commit(worker, piece)) return;
        worker.finish();
      }
    } catch (...) {
      const std::lock_guard lock(commit_mutex_);
      failure_.record(piece);
      turn_.notify_all();
    }
  }

  void rethrow() const { failure_.rethrow(); }

 private:
  bool take(PipelineWorker& worker, Size& piece) {
    const std::lock_guard lock(take_mutex_);
    if (ended_ || failure_.precedes(taken_)) return false;
    piece = taken_++;
    ended_ = true;  // Stays so if `take` throws.
    ended_ = !worker.take(piece);
    return !ended_;
  }

  bool commit(PipelineWorker& worker, Size piece) {
    std::unique_lock lock(commit_mutex_);
    turn_.wait(lock, [&] { return committed_ == piece || failure_.precedes(piece); });
    if (failure_.precedes(piece)) return false;
    worker.commit();
    ++committed_;
    turn_.notify_all();
    return true;
  }

  std::mutex take_mutex_;
  Size taken_ = 0;
  bool ended_ = false;
  std::mutex commit_mutex_;
  std::condition_variable turn_;
  Size committed_ = 0;
  FirstFailure failure_;
};

}  // namespace

int threads_for(Size items, int wanted) {
  const Size useful = 1 + items / items_per_thread;
  if (useful == 1) return 1;
  const int most = wanted > 0 ? wanted : std::min(processors(), most_default_threads);
  return static_cast<int>(std::min<Size>(useful, most));
}

void for_each_index(Size count, int threads, const std::function<void(Size)>& body) {
  std::atomic<Size> next = 0;
  FirstFailure failure;
  run_on_threads(static_cast<int>(std::min<Size>(threads, count)), [&](int) {
    for (Size i = next++; i < count && !failure.precedes(i); i = next++) {
      try {
        body(i);
      } catch (...) {
        failure.record(i);
      }
    }
  });
  failure.rethrow();
}

void run_pipeline(int threads,
                  const std::function<std::unique_ptr<PipelineWorker>()>& make_worker) {
  std::vector<std::unique_ptr<PipelineWorker>> workers(static_cast<std::size_t>(threads));
  for (auto& worker : workers) worker = make_worker();
  Pipeline pipeline;
  run_on_threads(threads, [&](int i) { pipeline.serve(*workers[static_cast<std::size_t>(i)]); });
  pipeline.rethrow();
}

}  // namespace rowan::detail
