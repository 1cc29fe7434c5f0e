// Timing: clocks, interleaved repetitions and their statistics.
#pragma once

#include <functional>
#include <vector>

#include "benchmark/options.hpp"

namespace rowan::bench {

/// Does one unit of work, or queues it on the executor's stream.
using Launch = std::function<void()>;

/// The seconds that `count` launches in a row take, from the first one's start to the last one's
/// end.
using Clock = std::function<double(const Launch& launch, int count)>;

/// The clock for work that is complete when its launch returns.
double host_clock(const Launch& launch, int count);

/// Seconds for one launch.
struct Timing {
  double median = 0;
  double fastest = 0;
  double slowest = 0;
  /// The distance between the quartiles, as a share of the median.
  double spread = 0;
  int batches = 0;
};

/// The least time of a launch, once that has not fallen for the length of 60 batches. So it
/// outlasts sleeping cores, a rising clock rate and a short disturbance.
double settled_seconds(const Clock& clock, const Launch& launch, const Options& options);

/// Times each launch in batches. They take turns, and each round starts with another, so that a
/// drift in the machine's speed favours none. After three rounds, a launch drops out if it has used
/// `options.max_seconds`, or if one with the same number in `teams` has been faster.
std::vector<Timing> measure(const Clock& clock, const std::vector<Launch>& launches,
                            const Options& options, const std::vector<std::size_t>& teams = {});

}  // namespace rowan::bench
