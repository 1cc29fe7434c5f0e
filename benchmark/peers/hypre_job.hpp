// What rowan-bench and its MPI program for hypre write to each other, in one file each way.
#pragma once

#include <cstdint>

namespace rowan::bench {

/// Followed by A's row offsets, columns and values, by b, and by any coordinates.
struct HypreJob {
  std::int64_t rows = 0;
  std::int64_t nonzeros = 0;
  /// 3 with coordinates, else 1.
  int block = 1;
  double threshold = 0.25;
  int aggressive_levels = 0;
  /// Whether it coarsens by nodes, and interpolates the rotations.
  bool nodal = false;
  double tolerance = 0;
  int repetitions = 1;
  double max_seconds = 0;
};

/// Followed by x.
struct HypreAnswer {
  /// Of set-up and solve together.
  double median = 0, fastest = 0, slowest = 0;
  int runs = 0;
  int iterations = 0;
};

}  // namespace rowan::bench
