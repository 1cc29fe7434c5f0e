// The one way in which the kernels of an iteration deal out their rows. A thread then has the same
// rows in each of them, and finds its part of every vector in its own cache.
#pragma once

#include <algorithm>

#include "rowan/types.hpp"

namespace rowan::detail::omp {

/// Runs of rows, one for each task. They depend on the number of rows alone.
class Stripes {
 public:
  /// A stripe starts at a multiple of this, and so on a cache line.
  static constexpr Size step = 64;

  explicit Stripes(Size rows)
      : rows_(rows),
        steps_((rows + step - 1) / step),
        count_((std::min)({steps_, (rows / (group * longest) + 1) * group, most_groups * group})) {}

  Size count() const { return count_; }
  Size start(Size stripe) const { return (std::min)(steps_ * stripe / count_ * step, rows_); }

 private:
  /// The usual numbers of threads divide this. One thread fetches every stripe's sums from the
  /// others' caches, so there are more stripes only where they would be longer than `longest`.
  static constexpr Size group = 96;
  static constexpr Size longest = 1024;
  static constexpr Size most_groups = 10;

  Size rows_;
  Size steps_;
  Size count_;
};

}  // namespace rowan::detail::omp
