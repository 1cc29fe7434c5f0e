// Pictures of a matrix and of a solve.
#pragma once

#include <string>
#include <vector>

#include "rowan/csr.hpp"
#include "rowan/krylov.hpp"

namespace rowan::cli {

/// Where a matrix on the host has entries. A cell of a large one is darker the more it holds.
template <class V, class I>
std::string pattern_svg(const Csr<V, I>& a, const std::string& title);

/// The residual over the iterations, with the tolerance and the true residual at the end.
std::string convergence_svg(const std::vector<Progress>& history, const Progress& end, double rtol,
                            const std::string& title);

}  // namespace rowan::cli
