#include "benchmark/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

namespace rowan::bench {
namespace {

struct Batch {
  /// The launches that fill it.
  int count = 1;
  /// Whether it is short enough to notice what the last contender has done to caches and threads.
  bool needs_warming = false;
};

Batch plan_batch(const Clock& clock, const Launch& launch, double batch_seconds) {
  constexpr int largest = 1 << 20;
  constexpr double long_batches = 10;
  if (clock(launch, 1) >= long_batches * batch_seconds) return {};
  // That launch may have had to start threads, so it does not count.
  int count = 1;
  while (count < largest && clock(launch, count) < batch_seconds) count *= 2;
  return {count, true};
}

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const double below = std::floor(position);
  return std::lerp(sorted[static_cast<std::size_t>(below)],
                   sorted[static_cast<std::size_t>(std::ceil(position))], position - below);
}

Timing timing_of(std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  const double median = quantile(seconds, 0.5);
  return {.median = median,
          .fastest = seconds.front(),
          .slowest = seconds.back(),
          .spread = (quantile(seconds, 0.75) - quantile(seconds, 0.25)) / median,
          .batches = static_cast<int>(seconds.size())};
}

}  // namespace

double host_clock(const Launch& launch, int count) {
  const auto start = std::chrono::steady_clock::now();
  for (int k = 0; k < count; ++k) launch();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double settled_seconds(const Clock& clock, const Launch& launch, const Options& options) {
  constexpr double patience_in_batches = 60;
  constexpr double gain = 1.02;
  const int count = plan_batch(clock, launch, options.batch_seconds).count;
  double fastest = clock(launch, count);
  double waited = 0;
  for (int round = 1;
       round < options.repetitions || waited < patience_in_batches * options.batch_seconds;
       ++round) {
    const double seconds = clock(launch, count);
    waited = gain * seconds < fastest ? 0 : waited + std::max(seconds, options.batch_seconds);
    fastest = std::min(fastest, seconds);
  }
  return fastest / count;
}

std::vector<Timing> measure(const Clock& clock, const std::vector<Launch>& launches,
                            const Options& options, const std::vector<std::size_t>& teams) {
  constexpr std::size_t open_rounds = 3;
  std::vector<Batch> batches;
  batches.reserve(launches.size());
  for (const Launch& launch : launches) {
    batches.push_back(plan_batch(clock, launch, options.batch_seconds));
  }
  std::vector<std::vector<double>> samples(launches.size());
  const auto opening = [&](std::size_t k) {
    return timing_of({samples[k].begin(), samples[k].begin() + open_rounds}).median;
  };
  const auto is_out = [&](std::size_t k) {
    for (std::size_t other = 0; other < teams.size(); ++other) {
      if (teams[other] == teams[k] && opening(other) < opening(k)) return true;
    }
    return batches[k].count * std::accumulate(samples[k].begin(), samples[k].end(), 0.0) >
           options.max_seconds;
  };
  for (std::size_t round = 0; round < static_cast<std::size_t>(options.repetitions); ++round) {
    for (std::size_t turn = 0; turn < launches.size(); ++turn) {
      const std::size_t k = (round + turn) % launches.size();
      if (round >= open_rounds && is_out(k)) continue;
      // Untimed: it leaves the caches as this contender does, and keeps a device busy while the
      // first timed launch is queued.
      if (batches[k].needs_warming) launches[k]();
      samples[k].push_back(clock(launches[k], batches[k].count) / batches[k].count);
    }
  }
  std::vector<Timing> timings(launches.size());
  std::transform(samples.begin(), samples.end(), timings.begin(), timing_of);
  return timings;
}

}  // namespace rowan::bench
