// The coarse correction of `Schwarz`: a V-cycle on levels that are distributed in their turn, so
// that no rank's share of it grows with the number of ranks.
#pragma once

#include <memory>
#include <optional>

#include "mpi/coarsening.hpp"

namespace rowan::detail::distributed {

template <class V>
class CoarseLevel {
 public:
  /// Collective. The level below `fine`, with all below it; null if there is none.
  static std::unique_ptr<CoarseLevel> below(const Product<V>& fine);

  explicit CoarseLevel(Coarsened<V> matrices);

  void reserve(Size cols);

  /// x += P C R r, where C stands for the inverse of this level's matrix.
  void correct(const Dense<const V>& r, const Dense<V>& x);

 private:
  void cycle(Size cols);
  void take_residual(Size cols);
  void smooth(double weight, bool from_zero, Size cols);

  Coarsened<V> matrices_;
  /// On the last level the solver, where the rank has rows; else the smoother's diagonal.
  std::optional<LinOp<V>> inverse_;
  std::unique_ptr<CoarseLevel> next_;
  Room<V> b_, x_, residual_;
};

}  // namespace rowan::detail::distributed
