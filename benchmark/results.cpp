#include "benchmark/results.hpp"

#include <algorithm>
#include <cmath>

namespace rowan::bench {
namespace {

void add(std::vector<Summary>& summaries, const std::string& group, const std::string& peer,
         double speedup) {
  const auto found = std::find_if(summaries.begin(), summaries.end(), [&](const Summary& summary) {
    return summary.group == group && summary.peer == peer;
  });
  if (found == summaries.end()) {
    summaries.push_back({group, peer, 1, speedup, speedup});
    return;
  }
  ++found->problems;
  found->geometric_mean *= std::pow(speedup / found->geometric_mean, 1.0 / found->problems);
  found->lowest = std::min(found->lowest, speedup);
}

}  // namespace

const VariantResult* ContenderResult::best() const {
  const VariantResult* fastest = nullptr;
  for (const VariantResult& variant : variants) {
    if (!variant.error.empty()) continue;
    if (fastest == nullptr || variant.timing.median < fastest->timing.median) fastest = &variant;
  }
  return fastest;
}

bool ProblemResult::failed() const {
  for (const ContenderResult& contender : contenders) {
    for (const VariantResult& variant : contender.variants) {
      if (!variant.error.empty()) return true;
    }
  }
  return !error.empty();
}

std::optional<double> ProblemResult::speedup_over(const VariantResult* other) const {
  const VariantResult* rowan = contenders.front().best();
  if (rowan == nullptr || other == nullptr) return std::nullopt;
  return other->timing.median / rowan->timing.median;
}

std::vector<Summary> summarise(const std::vector<ProblemResult>& results) {
  std::vector<Summary> summaries;
  for (const bool by_group : {true, false}) {
    for (const ProblemResult& result : results) {
      for (std::size_t k = 1; k < result.contenders.size(); ++k) {
        const ContenderResult& peer = result.contenders[k];
        if (const auto speedup = result.speedup_over(peer.best())) {
          add(summaries, by_group ? result.group : "all", peer.name, *speedup);
        }
      }
    }
  }
  return summaries;
}

}  // namespace rowan::bench
