// What the command line asks of a benchmark.
#pragma once

#include <string>
#include <vector>

namespace rowan::bench {

struct Options {
  /// Files, and folders of them.
  std::vector<std::string> files{};
  /// Names of generated problems or of their groups. Empty: all, unless there are files.
  std::vector<std::string> problems{};
  /// Names of the command's parts. Empty: all.
  std::vector<std::string> parts{};
  /// Names of contenders that do not take part.
  std::vector<std::string> without{};
  /// Empty: the best one present.
  std::string executor{};
  std::string simd = "best";
  /// Multiplies the size of the generated problems.
  double scale = 1;
  int repetitions = 9;
  /// The least time that one timed batch of calls takes.
  double batch_seconds = 0.005;
  /// The time after which a variant gets no more batches on a problem, once it has had three.
  double max_seconds = 0.5;
  /// Where `io` keeps its files. Empty: the system's temporary folder.
  std::string directory{};
  bool json = false;
};

}  // namespace rowan::bench
