// Which plans an LU factorization tries, and when it gives one up.
#pragma once

#include <functional>

#include "core/lu/elimination.hpp"
#include "core/lu/plan.hpp"

namespace rowan::detail::lu {

/// Factors by a plan with a threshold, and returns false if `goes_on` does.
using Attempt = std::function<bool(const Plan& plan, double threshold, const GoesOn& goes_on)>;

/// Makes attempts until one succeeds, or throws what the decisive one threw.
void try_plans(const Planner& planner, double threshold, const Attempt& attempt);

}  // namespace rowan::detail::lu
