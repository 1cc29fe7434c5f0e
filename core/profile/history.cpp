#include <memory>
#include <mutex>
#include <vector>

#include "rowan/profile.hpp"

namespace rowan {

/// The lock lets another thread draw the points while the solve goes on.
struct detail::HistoryRecord {
  std::mutex mutex;
  std::vector<Progress> points;
};

History::History() : impl_(std::make_shared<detail::HistoryRecord>()) {}

bool History::operator()(const Progress& progress) const {
  const std::lock_guard lock(impl_->mutex);
  impl_->points.push_back(progress);
  return true;
}

std::vector<Progress> History::points() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->points;
}

void History::clear() {
  const std::lock_guard lock(impl_->mutex);
  impl_->points.clear();
}

}  // namespace rowan
