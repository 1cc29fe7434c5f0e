#include "core/multigrid/table.hpp"

#include <cstddef>

#include "core/config/options.hpp"

namespace rowan::detail::amg {
namespace {

/// With two decimals, whatever the locale.
std::string ratio_text(Size part, Size whole) {
  const Size hundredths = whole == 0 ? 100 : (100 * part + whole / 2) / whole;
  return message(hundredths / 100, ".", hundredths / 10 % 10, hundredths % 10);
}

std::string line_of(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    const std::size_t width = line.empty() ? 5 : 12;
    line.append(cell.size() < width ? width - cell.size() : 0, ' ').append(cell);
  }
  return line;
}

template <class Enum>
std::string_view name_for(Enum value) {
  return names_for(value)[static_cast<std::size_t>(value)];
}

}  // namespace

std::vector<std::string> table_of(const Plan& plan, const std::vector<TableRow>& levels) {
  std::vector<std::string> lines{
      message(name_for(plan.options.coarsening),
              plan.block > 1 ? message(" of nodes with ", plan.block, " rows") : "", ", with ",
              plan.sweeps, plan.sweeps == 1 ? " sweep of " : " sweeps of ",
              plan.has_smoother() ? "the smoother" : name_for(plan.smoothing()),
              plan.smooths_by(Smoothing::chebyshev) && !plan.options.sweeps
                  ? ", and more on small levels"
                  : ""),
      line_of({"level", "rows", "nonzeros", "per row"})};
  Size depth = 0, rows = 0, nonzeros = 0;
  for (const TableRow& level : levels) {
    lines.push_back(line_of({message(depth++), message(level.rows), message(level.nonzeros),
                             ratio_text(level.nonzeros, level.rows)}));
    if (*level.remark != 0) lines.back() += message("  ", level.remark);
    rows += level.rows;
    nonzeros += level.nonzeros;
  }
  lines.push_back(message("operator complexity ", ratio_text(nonzeros, levels.front().nonzeros),
                          ", grid complexity ", ratio_text(rows, levels.front().rows)));
  return lines;
}

}  // namespace rowan::detail::amg
