// What a queued engine does besides, when it has only one rank's rows.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/context.hpp"
#include "core/base/ranks.hpp"

namespace rowan::detail {

class Watch;

/// All ranks have to queue the same steps, and so to take a preconditioner for the same kind.
struct PreconditionerKind {
  bool scales = false;
  bool takes_a_pass = false;
  bool varies = false;

  friend PreconditionerKind operator+(PreconditionerKind a, PreconditionerKind b) {
    return {a.scales || b.scales, a.takes_a_pass || b.takes_a_pass, a.varies || b.varies};
  }
};

class AcrossRanks {
 public:
  /// No step's sum is larger.
  static constexpr std::size_t most_sum_bytes = 272;

  AcrossRanks(Ranks& ranks, Context& context) : ranks_(ranks), context_(context) {}

  Ranks& ranks() const { return ranks_; }

  /// Makes room for that many sums of any type.
  void reserve(Size count);

  /// In the executor's memory.
  void* sums() const { return sums_.get(); }

  /// Replaces the first `bytes` of them by their totals over the ranks.
  void add_up(std::size_t bytes, Ranks::Add add);

  /// Follows a look. Clocks and callbacks differ between the ranks, and any of them ends the run.
  void share_interruption(Watch& watch);

 private:
  Ranks& ranks_;
  Context& context_;
  std::shared_ptr<void> sums_;
  std::vector<Ranks::Header> block_;
};

}  // namespace rowan::detail
