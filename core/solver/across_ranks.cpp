#include "core/solver/across_ranks.hpp"

#include "core/base/array.hpp"
#include "core/kernels/sums.hpp"
#include "core/solver/watch.hpp"

namespace rowan::detail {

void AcrossRanks::reserve(Size count) {
  const auto bytes = static_cast<std::size_t>(checked_product("solve", count, most_sum_bytes));
  block_.assign(1 + bytes / sizeof(Ranks::Header), {0});
  sums_ = context_.allocate(bytes);
  // A column that has stopped writes no sum, and is added up all the same.
  context_.copy(Direction::from_host, block_.data() + 1, sums(), bytes);
}

void AcrossRanks::add_up(std::size_t bytes, Ranks::Add add) {
  ranks_.attempt([&] { context_.copy(Direction::to_host, sums(), block_.data() + 1, bytes); });
  ranks_.add_up(block_.data(), bytes, add);
  ranks_.attempt([&] { context_.copy(Direction::from_host, block_.data() + 1, sums(), bytes); });
}

void AcrossRanks::share_interruption(Watch& watch) {
  // On a device the look itself may have failed, and left this rank with old states.
  if (context_.space().is_host() && !watch.may_interrupt()) return;
  const auto votes = ranks_.total(Both<int, int>{watch.interruption() == Status::cancelled,
                                                 watch.interruption() == Status::time_limit});
  if (votes.first + votes.second == 0) return;
  watch.interrupt(votes.first > 0 ? Status::cancelled : Status::time_limit);
}

}  // namespace rowan::detail
