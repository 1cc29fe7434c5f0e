// The options of `Amg`, checked, and with nothing left to choose.
#pragma once

#include <string>

#include "core/algebra/rearrange.hpp"
#include "core/kernels/coarsening.hpp"
#include "rowan/amg.hpp"

namespace rowan::detail::amg {

using Structure = SparsePattern<Int>;

struct Plan {
  /// Begins each error message.
  std::string path;
  Amg options;
  /// Whether the present values are Hermitian, with a diagonal of one sign.
  bool definite;
  Size sweeps;
  /// Of the finest level.
  Int block;
  Size nonzeros;

  bool has_smoother() const { return Access::impl(options.smoother) != nullptr; }

  Smoothing smoothing() const {
    if (options.smoothing != Smoothing::automatic) return options.smoothing;
    return definite ? Smoothing::chebyshev : Smoothing::l1_jacobi;
  }

  bool smooths_by(Smoothing kind) const { return !has_smoother() && smoothing() == kind; }

  bool needs_radius() const {
    return smooths_by(Smoothing::chebyshev) ||
           options.coarsening == Coarsening::smoothed_aggregation;
  }
};

/// Throws ArgumentError and DimensionError.
Plan plan_for(const Amg& options, const Structure& a, bool definite, const std::string& path);

}  // namespace rowan::detail::amg
