// Threads for host code in core, which has no OpenMP.
#pragma once

#include <functional>
#include <memory>

#include "rowan/types.hpp"

namespace rowan::detail {

/// The threads worth starting for `items` entries of a matrix: at most `wanted`, where 0 stands
/// for the processors that this process may use.
int threads_for(Size items, int wanted);

/// Runs `body(i)` for each i in [0, count). Of several exceptions, that of the lowest i is thrown.
void for_each_index(Size count, int threads, const std::function<void(Size)>& body);

/// One thread's part in `run_pipeline`. A piece of work passes through the steps in this order.
class PipelineWorker {
 public:
  virtual ~PipelineWorker() = default;

  /// Fetches piece number `piece`, or returns false at the end. One thread at a time, in order.
  virtual bool take(Size piece) = 0;
  /// Runs beside the other threads.
  virtual void work() = 0;
  /// One thread at a time, in the order of the pieces.
  virtual void commit() = 0;
  /// Runs beside the other threads.
  virtual void finish() {}
};

/// Passes every piece through a worker. Of several exceptions, that of the first piece is thrown,
/// and no later piece is committed once `take`, `work` or `commit` has thrown.
void run_pipeline(int threads, const std::function<std::unique_ptr<PipelineWorker>()>& make_worker);

}  // namespace rowan::detail
