// The ways to find a prolongation P, which takes a coarse level's vectors to the level above.
#pragma once

#include <memory>
#include <utility>

#include "core/multigrid/amg_tuning.hpp"
#include "core/multigrid/level.hpp"
#include "core/multigrid/near_null_space.hpp"

namespace rowan::detail::amg {

/// The pattern of P, and what it takes to fill it in.
template <class V>
class Interpolation {
 public:
  explicit Interpolation(Structure pattern) : pattern_(std::move(pattern)) {}
  virtual ~Interpolation() = default;
  Interpolation(const Interpolation&) = delete;
  Interpolation& operator=(const Interpolation&) = delete;

  const Structure& pattern() const { return pattern_; }

  /// For any values on the pattern of the level that it was found for.
  virtual Array<V> values(const Level<V>& level) const = 0;

 private:
  Structure pattern_;
};

/// Replaces `modes` by the coarse level's.
template <class V>
std::unique_ptr<Interpolation<V>> by_aggregation(const Level<V>& level, Modes<V>& modes,
                                                 bool smoothed, const Plan& plan);

/// Null where that would take too long.
template <class V>
std::unique_ptr<Interpolation<V>> by_splitting(const Level<V>& level, const Plan& plan);

/// Whether a product takes few multiplications for each entry of its first factor. `width` columns
/// of the second count as one.
inline bool is_cheap(const Structure& left, const Structure& right, Int width = 1) {
  const Int step = left.nonzeros() > (1 << 16) ? 16 : 1;
  const Size products =
      reduce(left.executor(), left.nonzeros() / step, 1,
             CountProducts{{}, left.col_indices.data(), right.row_offsets.data(), step});
  return products / width <= amg_tuning::most_products * left.nonzeros();
}

}  // namespace rowan::detail::amg
