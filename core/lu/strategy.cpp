#include "core/lu/strategy.hpp"

#include <optional>

#include "core/lu/lu_tuning.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::lu {

void try_plans(const Planner& planner, double threshold, const Attempt& attempt) {
  const Progress unlimited = [](Index /*columns*/, const Cost& /*cost*/) { return true; };
  std::optional<Plan> other;
  const auto for_any_pivots = [&]() -> const Plan& {
    if (!other) other = planner.for_any_pivots();
    return *other;
  };
  if (threshold < 1) {
    const Plan plan = planner.for_diagonal();
    const double promised = overrun * plan.most.multiplications + free_multiplications;
    const Progress is_ahead = [&](Index /*columns*/, const Cost& cost) {
      return cost.multiplications <= promised ||
             cost.multiplications <= for_any_pivots().most.multiplications / overrun;
    };
    if (attempt(plan, threshold, is_ahead)) return;
  }
  attempt(for_any_pivots(), threshold, unlimited);
}

}  // namespace rowan::detail::lu
