#include "omp/team.hpp"

#include <algorithm>
#include <cstddef>

#include "omp/wait.hpp"

namespace rowan::detail::omp {
namespace {

/// A round costs about a microsecond, and moves the vectors' lines between the cores' caches unless
/// all kernels of the series are shared out alike.
constexpr Size min_round_entries = 1024;
constexpr Size min_team_entries = 8192;

/// Beyond this, opening a region is a small part of a kernel, and its finer balance is worth more.
constexpr Size max_team_entries = Size{1} << 22;

/// Some microseconds. A share that the leader takes over leaves its rows in the wrong cache.
constexpr int polls_before_taking_over = 100;

thread_local Team* team_led_here = nullptr;

}  // namespace

bool Team::suits(Size entries) {
  return entries >= min_team_entries && entries <= max_team_entries;
}

bool Team::is_worth(Size count, Size entries) { return count > 1 && entries >= min_round_entries; }

Team* Team::led_here() { return team_led_here; }

void Team::take_part(int thread, int threads, Work work) noexcept {
  if (thread == 0) {
    post_.shares = (std::min)(threads, max_shares);
    team_led_here = this;
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
    }
    team_led_here = nullptr;
    post_.round.store(dismissed, std::memory_order_release);
    return;
  }
  for (Round round = 0; thread < max_shares;) {
    const Round last = round;
    wait_until([&] { return (round = post_.round.load(std::memory_order_acquire)) != last; });
    if (round == dismissed) return;
    try_share(thread, round);
  }
}

void Team::run(Size count, Call call, const void* task) {
  const Round round = post_.round.load(std::memory_order_relaxed) + 1;
  post_.count = count;
  post_.call = call;
  post_.task = task;
  post_.round.store(round, std::memory_order_release);
  run_share(0);
  int polls = 0;
  wait_until([&] {
    if (polls == polls_before_taking_over) {
      for (int share = 1; share < post_.shares; ++share) try_share(share, round);
    }
    if (polls <= polls_before_taking_over) ++polls;
    return all_done(round);
  });
}

/// It looks at every share, so that their cache misses overlap.
bool Team::all_done(Round round) const {
  Round missing = 0;
  for (std::size_t share = 1; share < static_cast<std::size_t>(post_.shares); ++share) {
    missing |= done_[share].round.load(std::memory_order_acquire) ^ round;
  }
  return missing == 0;
}

void Team::rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
}

/// A thread that comes too late for its round fails to claim, and so never reads a stale post.
void Team::try_share(int share, Round round) {
  std::atomic<Round>& claimed = claimed_[static_cast<std::size_t>(share)].round;
  Round last = round - 1;
  if (claimed.load(std::memory_order_relaxed) != last ||
      !claimed.compare_exchange_strong(last, round, std::memory_order_acquire)) {
    return;
  }
  run_share(share);
  done_[static_cast<std::size_t>(share)].round.store(round, std::memory_order_release);
}

void Team::run_share(int share) const {
  // Rounded up, so that the leader has a task, and the others have time to claim theirs.
  const auto start = [&](int index) {
    return (post_.count * index + post_.shares - 1) / post_.shares;
  };
  const Size end = start(share + 1);
  for (Size k = start(share); k < end; ++k) post_.call(post_.task, k);
}

}  // namespace rowan::detail::omp
