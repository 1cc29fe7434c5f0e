// The benchmark's own threads, for work that is not a contender's.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rowan/types.hpp"

namespace rowan::bench {

/// OpenMP's setting, or 1 in a build without it.
int host_threads();

/// Sets that for as long as it lives.
class HostThreads {
 public:
  explicit HostThreads(int threads) { set(threads); }
  ~HostThreads() { set(before_); }
  HostThreads(const HostThreads&) = delete;
  HostThreads& operator=(const HostThreads&) = delete;

 private:
  static void set(int threads);

  int before_ = host_threads();
};

/// Whether starting the threads is a noticeable part of the work on such a matrix.
inline bool is_small(Size nonzeros) { return nonzeros <= 2'000'000; }

/// A number of threads that a peer may try.
struct Crew {
  int threads;
  /// For the variant. Empty for all the threads.
  std::string name;

  /// Throws Skip where fewer threads than all stand no chance.
  void require_for(Size nonzeros) const;
};

/// All of `threads`, then a half, a quarter and one.
std::vector<Crew> crews(int threads);

/// Calls `body(first, last)` on pieces of [0, count) that start at multiples of `piece`, in any
/// order and on every thread. If pieces throw, one of the exceptions is passed on.
void for_pieces(Size count, Size piece, const std::function<void(Size, Size)>& body);

/// Calls `body(t)` on thread t, for each t below `threads`. It must not throw.
void on_each_thread(int threads, const std::function<void(int)>& body);

}  // namespace rowan::bench
