// A profile's executor is a copy of another, whose entries each call the original between two looks
// at the clock.
#include "rowan/profile.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "core/base/executor.hpp"
#include "core/kernels/trace.hpp"
#include "core/profile/profile.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace profile {
namespace {

using Clock = std::chrono::steady_clock;

/// Times one launch. Those that a replaced kernel makes in turn keep their time for themselves.
class Stopwatch {
 public:
  explicit Stopwatch(const ProfileRecord* record) : record_(record), outer_(innermost_) {
    innermost_ = this;
  }
  ~Stopwatch() { innermost_ = outer_; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  Clock::duration stop() {
    const Clock::duration elapsed = Clock::now() - start_;
    Stopwatch* parent = outer_;
    while (parent != nullptr && parent->record_ != record_) parent = parent->outer_;
    if (parent != nullptr) parent->nested_ += elapsed;
    return elapsed - nested_;
  }

 private:
  static inline thread_local Stopwatch* innermost_ = nullptr;

  const ProfileRecord* record_;
  Stopwatch* outer_;
  Clock::duration nested_{};
  Clock::time_point start_ = Clock::now();
};

}  // namespace

struct TimedKernel {
  TimedKernel(const ProfileRecord* owner, const KernelEntry& entry)
      : record(owner), original(entry) {}

  const ProfileRecord* record;
  KernelEntry original;
  mutable std::atomic<Size> calls = 0;
  mutable std::atomic<Clock::rep> ticks = 0;
};

namespace {

void call_timed(Context& context, const void* kernel, const void* closure) {
  const auto& timed = *static_cast<const TimedKernel*>(closure);
  const KernelEntry& original = timed.original;
  // A solver takes this as a refusal of its graph, and launches the same kernels one by one.
  if (Context::Detour::taken()) throw DeviceError("a graph would hide kernels from a profile");
  // In the caller's own graph nothing runs yet, and nothing may wait.
  if (context.is_recording()) return original.call(context, kernel, original.closure);

  context.synchronize();
  Stopwatch stopwatch(timed.record);
  original.call(context, kernel, original.closure);
  context.synchronize();
  timed.ticks += stopwatch.stop().count();
  ++timed.calls;
}

std::string table_line(double seconds, double total, Size calls, const std::string& name) {
  char figures[96];
  std::snprintf(figures, sizeof figures, "%10.6f %5.1f%% %9s %10.1f  ", seconds,
                total > 0 ? 100 * seconds / total : 0.0, std::to_string(calls).c_str(),
                calls > 0 ? 1e6 * seconds / static_cast<double>(calls) : 0.0);
  return figures + name + "\n";
}

}  // namespace
}  // namespace profile

class ProfileRecord {
 public:
  explicit ProfileRecord(Executor original) : original_(std::move(original)) {}

  static Executor executor_of(const std::shared_ptr<ProfileRecord>& record) {
    auto state = std::make_shared<ExecutorState>(*Access::impl(record->original_));
    // The context owns the record. Among the closures it would turn off the solvers' short cuts.
    state->context = std::shared_ptr<Context>(record, state->context.get());
    state->kernels.for_each_entry([&](KernelEntry& entry) {
      if (entry.type == nullptr || *entry.type == typeid(trace::Mark)) return;
      entry.closure = &record->kernels_.emplace_back(record.get(), entry);
      entry.call = &profile::call_timed;
    });
    return Access::make<Executor>(std::move(state));
  }

  const std::deque<profile::TimedKernel>& kernels() const { return kernels_; }

 private:
  Executor original_;
  std::deque<profile::TimedKernel> kernels_;
};

bool is_replaced(const KernelEntry& entry) {
  if (entry.call != &profile::call_timed) return entry.closure != nullptr;
  return is_replaced(static_cast<const profile::TimedKernel*>(entry.closure)->original);
}

}  // namespace detail

Profile::Profile(const Executor& exec)
    : impl_(std::make_shared<detail::ProfileRecord>(exec)),
      exec_(detail::ProfileRecord::executor_of(impl_)) {}

const Executor& Profile::executor() const { return exec_; }

std::vector<KernelTime> Profile::kernels() const {
  std::map<std::string, KernelTime> by_name;
  for (const detail::profile::TimedKernel& kernel : impl_->kernels()) {
    if (kernel.calls == 0) continue;
    const std::string name = detail::kernel_name(kernel.original.type->name());
    KernelTime& row = by_name.try_emplace(name, KernelTime{name}).first->second;
    row.calls += kernel.calls;
    const detail::profile::Clock::duration time(kernel.ticks.load());
    row.seconds += std::chrono::duration<double>(time).count();
  }
  std::vector<KernelTime> rows;
  rows.reserve(by_name.size());
  for (const auto& named : by_name) rows.push_back(named.second);
  std::sort(rows.begin(), rows.end(), [](const KernelTime& a, const KernelTime& b) {
    return a.seconds != b.seconds ? a.seconds > b.seconds : a.name < b.name;
  });
  return rows;
}

std::string Profile::table() const {
  const std::vector<KernelTime> rows = kernels();
  KernelTime total;
  for (const KernelTime& row : rows) {
    total.calls += row.calls;
    total.seconds += row.seconds;
  }
  std::string text = "   seconds  share     calls    us each  kernel\n";
  for (const KernelTime& row : rows) {
    text += detail::profile::table_line(row.seconds, total.seconds, row.calls, row.name);
  }
  return text + detail::profile::table_line(total.seconds, total.seconds, total.calls, "total");
}

void Profile::clear() {
  for (const detail::profile::TimedKernel& kernel : impl_->kernels()) {
    kernel.calls = 0;
    kernel.ticks = 0;
  }
}

}  // namespace rowan
