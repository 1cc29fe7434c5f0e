#include "omp/batch_strips.hpp"

#include <algorithm>
#include <cstddef>

#include "omp/tuning.hpp"

namespace rowan::detail::omp {

BatchStrips::BatchStrips(const batched::Pattern& a) : starts{0} {
  for (int row = 0; row < a.rows; ++row) {
    int length = 0;
    a.for_each_in_row(row, [&](int /*slot*/, int /*col*/) { ++length; });
    longest_row = (std::max)(longest_row, length);
  }
  std::vector<int> found;
  for (int first = 0; first + height <= a.rows; first += height) {
    found.clear();
    for (int i = 0; i < height; ++i) {
      a.for_each_in_row(first + i, [&](int /*slot*/, int col) { found.push_back(col - i); });
    }
    const Size entries = std::ssize(found);
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    if (std::ssize(found) * height <= tuning::most_strip_padding * entries) {
      const std::size_t base = slots.size();
      columns.insert(columns.end(), found.begin(), found.end());
      slots.resize(columns.size() * height, -1);
      for (int i = 0; i < height; ++i) {
        a.for_each_in_row(first + i, [&](int slot, int col) {
          const auto diagonal =
              std::lower_bound(found.begin(), found.end(), col - i) - found.begin();
          slots[base + static_cast<std::size_t>(diagonal * height + i)] = slot;
        });
      }
    }
    starts.push_back(static_cast<int>(columns.size()));
  }
}

}  // namespace rowan::detail::omp
