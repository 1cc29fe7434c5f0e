// A line on the terminal that says what is going on, and leaves nothing behind.
#pragma once

#include <chrono>
#include <iosfwd>
#include <string>

namespace rowan::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Redraws with a carriage return and spaces, which need no support for escape codes.
class ProgressLine {
 public:
  /// Unless `enabled`, it writes nothing.
  ProgressLine(std::ostream& terminal, bool enabled) : terminal_(terminal), enabled_(enabled) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Whether the line has stood long enough to be read.
  bool due() const { return enabled_ && shown_.seconds() >= 0.1; }

  /// `text` must be short enough not to wrap.
  void show(const std::string& text);
  void clear();

 private:
  std::ostream& terminal_;
  bool enabled_;
  std::size_t width_ = 0;
  Stopwatch shown_;
};

}  // namespace rowan::cli
