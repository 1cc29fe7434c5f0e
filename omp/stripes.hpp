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
      : rows_(rows), steps_((rows + step - 1) / step), count_(count_for(rows)) {}

  Size count() const { return count_; }
  Size start(Size stripe) const { return (std::min)(steps_ * stripe / count_ * step, rows_); }

 private:
  /// A shorter stripe spends much of its time on getting started.
  static constexpr Size shortest = 256;
  /// One thread fetches every stripe's sums from the others' caches, so stripes grow to this length
  /// before they grow in number.
  static constexpr Size longest = 1024;
  /// The usual numbers of threads divide this.
  static constexpr Size group = 96;
  static constexpr Size most_groups = 10;

  static Size count_for(Size rows) {
    Size count = (std::min)(rows / (group * longest) + 1, most_groups) * group;
    if (rows < count * shortest) count /= 2;
    if (rows < count * shortest) count /= 3;
    // Fewer would leave threads idle in a product with long rows.
    while (count > 1 && rows < count * step) count /= 2;
    return count;
  }

  Size rows_;
  Size steps_;
  Size count_;
};

}  // namespace rowan::detail::omp
