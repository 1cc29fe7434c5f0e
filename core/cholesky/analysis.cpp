#include "core/cholesky/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/executor.hpp"
#include "core/base/message.hpp"
#include "core/cholesky/cholesky_tuning.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::cholesky {
namespace {

bool is_deep(const Supernodes& supernodes) {
  const std::vector<std::int32_t> depths = depths_of(supernodes);
  return std::any_of(depths.begin(), depths.end(),
                     [](std::int32_t depth) { return depth > tuning::most_device_levels; });
}

Size megabytes(double bytes) { return static_cast<Size>(std::ceil(bytes / 1e6)); }

}  // namespace

Analysis::Analysis(Executor exec, const Graph& graph, Ordering ordering, std::size_t value_bytes,
                   const std::string& path)
    : exec_(std::move(exec)) {
  const auto capacity = static_cast<double>(context_of(exec_).capacity());
  const auto require_room = [&](double values) {
    const double bytes = values * static_cast<double>(value_bytes);
    if (bytes <= capacity) return;
    const bool fills_least =
        ordering == Ordering::automatic || ordering == Ordering::nested_dissection;
    throw AllocationError(
        message(path, ": the factor has ", static_cast<Size>(cost_.entries),
                " entries (ordering: ", order_name_, ") and needs ", megabytes(bytes),
                " MB or more, but ", memory_name(exec_), " has ", megabytes(capacity), " MB; use ",
                fills_least ? "" : "the automatic ordering, or ", "Cg with a preconditioner"));
  };
  const auto group = [&](Ordering by) {
    const Order order = order_of(graph, by, path);
    const Tree tree = tree_of(graph, order.vertices);
    order_name_ = order.name;
    cost_ = tree.cost();
    require_room(cost_.entries);
    return group_columns(graph, tree);
  };
  Supernodes supernodes = group(ordering);
  if (!exec_.is_host() && ordering == Ordering::automatic && is_deep(supernodes)) {
    supernodes = group(Ordering::nested_dissection);
  }
  layout_.entries = supernodes.entries;
  require_room(static_cast<double>(layout_.entries));

  find_rows(graph, supernodes);
  if (exec_.is_host()) {
    schedule_for_host(supernodes);
  } else {
    schedule_for_device(supernodes);
    require_room(static_cast<double>(layout_.entries + layout_.device.complement_entries));
  }
  layout_.structure = {.columns = graph.vertices(),
                       .count = supernodes.count(),
                       .front_rows = graph.vertices() + std::ssize(supernodes.rows),
                       .supernodes = keep(supernodes.nodes),
                       .rows = keep(supernodes.rows),
                       .in_parent = keep(supernodes.in_parent),
                       .owners = keep(supernodes.owners),
                       .vertices = keep(supernodes.vertices)};
  places_ = keep(places_in(supernodes.vertices));
}

Description Analysis::describe() const {
  return {{message("ordering: ", order_name_),
           message(static_cast<Size>(cost_.entries), " entries in L"),
           message(layout_.entries, " values stored in ", layout_.structure.count, " supernodes"),
           message(static_cast<Size>(cost_.multiplications), " multiplications")},
          {}};
}

const void* Analysis::keep_bytes(const void* data, std::size_t bytes) {
  Context& context = context_of(exec_);
  void* const copy = arrays_.emplace_back(context.allocate(bytes)).get();
  context.copy(Direction::from_host, data, copy, bytes);
  return copy;
}

}  // namespace rowan::detail::cholesky
