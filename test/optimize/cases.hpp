// Small matrices for each layout of `optimize`, and executors that choose it at that size.
#pragma once

#include <string>
#include <vector>

#include "test/oracle.hpp"

namespace rowan::test {

enum class Wanted { bands, slices, tiles, bundles };

/// Every executor, and OpenMP with each instruction set, made to choose a layout at any size.
std::vector<Executor> wanting(Wanted wanted);

/// `exec`, made to choose that layout.
Executor wanting(Wanted wanted, const Executor& exec);

struct Case {
  std::string name;
  Wanted wanted;
  /// Its values use every bit of a double.
  Entries<double> a;
  /// What the description must say.
  std::string words;
};

const std::vector<Case>& cases();

/// A 7-point stencil on nx x ny x nz points with `block` unknowns each, and random values.
Entries<double> stencil(Size nx, Size ny, Size nz, Size block, bool symmetric);

/// Rows of up to `longest` runs of `run` columns, at most `reach` away from the diagonal.
Entries<double> ragged(Size rows, Size cols, Size longest, Size run, Size reach,
                       std::uint64_t seed);

/// The matrix with its right half moved further than 16 bits reach.
Entries<double> with_gap(Entries<double> a);

}  // namespace rowan::test
