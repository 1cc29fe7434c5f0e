#include "rowan/result.hpp"

#include <cstddef>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan {

std::string to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::max_iterations:
      return "max_iterations";
    case Status::time_limit:
      return "time_limit";
    case Status::stagnated:
      return "stagnated";
    case Status::diverged:
      return "diverged";
    case Status::indefinite:
      return "indefinite";
    case Status::breakdown:
      return "breakdown";
    case Status::not_finite:
      return "not_finite";
    case Status::least_squares:
      return "least_squares";
    case Status::cancelled:
      return "cancelled";
  }
  throw ArgumentError(detail::message("to_string: ", static_cast<int>(status), " is no Status"));
}

ColumnResult SolveResult::column(Size j) const {
  if (j < 0 || j >= cols_) {
    throw ArgumentError(detail::message("SolveResult::column: there is no column ", j, " among ",
                                        cols_, ", which count from 0"));
  }
  if (columns_.empty()) return static_cast<const ColumnResult&>(*this);
  return columns_[static_cast<std::size_t>(j)];
}

}  // namespace rowan
