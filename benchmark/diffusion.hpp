// Diffusion on the grid of `poisson3d`, with coefficients that multigrid has to notice.
#pragma once

#include "rowan/csr.hpp"

namespace rowan::bench {

/// The coefficients along x, y and z are 1, 1 and 0.001.
Csr<double> anisotropic_diffusion(Size points);

/// Each of 8 x 8 x 8 boxes has a coefficient of 1, 100 or 10,000, at random.
Csr<double> jumping_diffusion(Size points);

}  // namespace rowan::bench
