// Algebraic multigrid.
#pragma once

#include <optional>

#include "rowan/solver.hpp"
#include "rowan/types.hpp"
#include "rowan/wrappers.hpp"

namespace rowan {

/// How a level's unknowns are chosen and interpolated.
enum class Coarsening {
  smoothed_aggregation,
  /// The cheapest set-up and the most iterations. It gains from a W cycle.
  aggregation,
  /// PMIS with extended interpolation. It takes no blocks and no near-null space.
  classical
};

/// An F cycle is not Hermitian, so it needs `Fcg` in place of `Cg`.
enum class CycleShape { v, w, f };

enum class Smoothing {
  /// `chebyshev` for a Hermitian matrix with a diagonal of one sign, else `l1_jacobi`.
  automatic,
  chebyshev,
  l1_jacobi,
  /// Over coloured rows: forward on the way down, and backward on the way up.
  gauss_seidel
};

/// One cycle of algebraic multigrid. `update` keeps the coarse unknowns and all patterns. `setup`
/// and `update` throw NumericalError for an entry that is not finite, or a diagonal entry that is
/// zero or missing.
struct Amg {
  Coarsening coarsening = Coarsening::smoothed_aggregation;
  CycleShape cycle = CycleShape::v;
  Smoothing smoothing = Smoothing::automatic;
  /// The smoother's steps before and again after each coarse correction, from 1 to 16. Unset: 2,
  /// more on `chebyshev`'s small levels, and 1 for `gauss_seidel` or a `smoother`.
  std::optional<Size> sweeps{};
  /// Any method, in place of `smoothing`.
  Method smoother{};
  /// None: a direct solve, or the smoother where the last level has not become small.
  Method coarse_solver{};
  /// The share of a row's strongest coupling, from 0 to below 1, under which another counts as
  /// weak.
  double threshold = 0.25;
  /// The consecutive rows that belong to one node. Unset: found from `coordinates` or the pattern.
  std::optional<Size> block_size{};
  /// Vectors that the matrix takes nearly to zero. None: the constants of each of a node's rows.
  Vectors near_null_space{};
  /// For elasticity, in place of `near_null_space`: a row for each node, with 2 or 3 columns.
  Vectors coordinates{};
  /// A level with no more rows than this is the last.
  Size coarse_rows = 128;
  Size max_levels = 25;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
