// Threads that stay in one parallel region for a series of kernels.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <exception>

#include "core/base/context.hpp"

namespace rowan::detail::omp {

/// The leader runs the series, and posts each kernel's tasks as a round. There is no barrier: a
/// thread claims its share of a round, and the leader does the shares that nobody claims soon. So a
/// thread that the system has set aside holds nobody up, unless it is in the middle of its share.
class Team {
 public:
  using Call = void (*)(const void* task, Size k);

  /// Whether a team pays for a series whose largest kernel has this many entries.
  static bool suits(Size entries);

  /// Whether a round pays for these tasks.
  static bool is_worth(Size count, Size entries);

  /// The team that this thread leads, or null.
  static Team* led_here();

  /// What each thread of the region calls. Thread 0 leads, and runs `work`.
  void take_part(int thread, int threads, Work work) noexcept;

  /// For the leader: calls `call(task, k)` for each k below `count`.
  void run(Size count, Call call, const void* task);

  /// After the region: throws what the work has thrown, if anything.
  void rethrow() const;

 private:
  using Round = std::uint64_t;
  static constexpr Round dismissed = ~Round{0};
  static constexpr int max_shares = 256;

  struct alignas(64) LastRound {
    std::atomic<Round> round = 0;
  };

  /// The rest changes only while no share is open.
  struct alignas(128) Post {
    std::atomic<Round> round = 0;
    Size count = 0;
    Call call = nullptr;
    const void* task = nullptr;
    int shares = 0;
  };

  void try_share(int share, Round round);
  void run_share(int share) const;
  bool all_done(Round round) const;

  Post post_;
  /// For each share. The leader polls only `done_`, so a claim stays in its thread's cache.
  std::array<LastRound, max_shares> claimed_;
  std::array<LastRound, max_shares> done_;
  std::exception_ptr failure_;
};

}  // namespace rowan::detail::omp
