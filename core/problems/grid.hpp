// Operators with constant coefficients on a regular grid, and their assembly.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "rowan/csr.hpp"

namespace rowan::detail {

/// A position on a grid, or a step between two, along x, y and z.
using GridVector = std::array<Size, 3>;

/// Which of the adjacent nodes a node is coupled to.
enum class Neighbours { along_axes, all };

struct GridOperator {
  /// The public function, for error messages.
  std::string_view name;
  /// 2 or 3.
  int dimensions;
  Size points;
  /// The unknowns at each node, which are numbered consecutively.
  int unknowns;
  Neighbours neighbours;
  /// The entry between unknown i at `node` and unknown j at `node + step`. It may depend on `node`
  /// only through the faces of the grid that the node lies on.
  std::function<double(const GridVector& node, const GridVector& step, int i, int j)> entry;
};

/// Throws ArgumentError for fewer than `fewest` points, and OverflowError for so many that the
/// entries of an operator could not be counted.
void check_points(std::string_view operation, int dimensions, Size points, Size fewest);

/// Requires that `check_points` has passed. Throws OverflowError, before anything large is
/// allocated, if the sizes do not fit I or a value does not fit V.
template <class V, class I>
Csr<V, I> assemble(const Executor& exec, const GridOperator& op);

}  // namespace rowan::detail
