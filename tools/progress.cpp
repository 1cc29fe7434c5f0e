#include "tools/progress.hpp"

#include <algorithm>
#include <ostream>

namespace rowan::cli {

void ProgressLine::show(const std::string& text) {
  if (!enabled_) return;
  width_ = std::max(width_, text.size());
  terminal_ << '\r' + text + std::string(width_ - text.size(), ' ') << std::flush;
  shown_ = {};
}

void ProgressLine::clear() {
  if (width_ == 0) return;
  // Two more for the ^C that the terminal echoes.
  terminal_ << '\r' + std::string(width_ + 2, ' ') + '\r' << std::flush;
  width_ = 0;
}

}  // namespace rowan::cli
