#include "core/lu/strategy.hpp"

#include <optional>

#include "core/lu/lu_tuning.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::lu {
namespace {

double work_of(const Cost& cost) { return cost.multiplications + entry_work * cost.entries; }

}  // namespace

void try_plans(const Planner& planner, double threshold, const Attempt& attempt) {
  std::optional<Plan> other;
  const auto for_any_pivots = [&]() -> const Plan& {
    if (!other) other = planner.for_any_pivots();
    return *other;
  };
  if (threshold < 1) {
    const Plan plan = planner.for_diagonal();
    const double promised = work_of(plan.most) + free_work;
    try {
      // Pivots from other rows can ruin the order. It goes on while starting again would cost more.
      const auto is_ahead = [&](const Cost& cost) {
        return work_of(cost) <= overrun * promised ||
               overrun * work_of(cost) <= work_of(for_any_pivots().most);
      };
      if (attempt(plan, threshold, is_ahead)) return;
    } catch (const NumericalError&) {
      // Small pivots or extreme scales may be at fault, and not the matrix.
      const auto is_cheap = [&](const Cost& cost) {
        return work_of(cost) <= second_opinion * promised;
      };
      if (!attempt(for_any_pivots(), 1, is_cheap)) throw;
      return;
    }
  }
  attempt(for_any_pivots(), threshold, [](const Cost& /*cost*/) { return true; });
}

}  // namespace rowan::detail::lu
