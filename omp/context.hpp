// The OpenMP backend's context, which holds its only parallel regions.
#pragma once

#include <cstddef>
#include <string>

#include "core/base/context.hpp"

namespace rowan::detail::omp {

class Context final : public detail::Context {
 public:
  explicit Context(const OmpOptions& options);

  std::string name() const override { return "omp"; }
  std::string description() const override;
  void place(void* data, std::size_t bytes) override;
  void run_as_team(Size entries, Work work) override;

  /// Never Simd::best.
  Simd simd() const { return simd_; }
  int threads() const { return threads_; }

  /// Calls `task(k)` for each k below `count`; on the calling thread if `entries`, the total work,
  /// is small. Each thread starts on the same share of the tasks in every call, which is the share
  /// of an array that `place` puts near it. A task must not throw.
  template <class Task>
  void for_each_task(Size count, Size entries, const Task& task) const {
    run_tasks(
        count, entries, [](const void* body, Size k) { (*static_cast<const Task*>(body))(k); },
        &task);
  }

 private:
  using Call = void (*)(const void* task, Size k);

  void run_tasks(Size count, Size entries, Call call, const void* task) const;
  void run_with_stealing(Size count, Call call, const void* task) const;
  void transfer(Direction direction, const void* source, void* target, std::size_t bytes) override;

  int threads_;
  Simd simd_;
};

inline bool has_avx2(const Context& context) {
  return context.simd() == Simd::avx2 || context.simd() == Simd::avx512;
}

}  // namespace rowan::detail::omp
