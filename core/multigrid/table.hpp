// A hierarchy as text for people.
#pragma once

#include <string>
#include <vector>

#include "core/multigrid/plan.hpp"

namespace rowan::detail::amg {

struct TableRow {
  Size rows;
  Size nonzeros;
  const char* remark = "";
};

/// The plan's choices, a line for each level, and the complexities.
std::vector<std::string> table_of(const Plan& plan, const std::vector<TableRow>& levels);

}  // namespace rowan::detail::amg
