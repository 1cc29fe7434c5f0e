#include "core/config/options.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "rowan/config.hpp"

namespace rowan {
namespace detail {
namespace {

// Saved configurations hold these names and keys, so none may change.

/// In the order of MethodNode::Options.
constexpr auto names = std::to_array<std::string_view>(
    {"cg",        "fcg",        "pipelined-cg", "minres",       "bicg",      "cgs",
     "bicgstab",  "idr",        "gcr",          "gmres",        "chebyshev", "refinement",
     "lsmr",      "jacobi",     "block-jacobi", "gauss-seidel", "ssor",      "isai",
     "ilu",       "ilut",       "ic",           "parilu",       "paric",     "triangular",
     "amg",       "cholesky",   "lu",           "reordered",    "matched",   "equilibrated",
     "precision", "null-space", "schwarz",      "auto"});

constexpr std::size_t custom_types = 4;
static_assert(names.size() + custom_types == std::variant_size_v<MethodNode::Options>);

/// A member has the same key in every struct that has it.
template <class T>
std::vector<Option> members(T& o) {
  std::vector<Option> found;
#define ROWAN_OPTION(key) \
  if constexpr (requires { o.key; }) found.push_back({#key, &o.key})
  ROWAN_OPTION(stop);
  ROWAN_OPTION(rtol);
  ROWAN_OPTION(atol);
  ROWAN_OPTION(max_iterations);
  ROWAN_OPTION(max_seconds);
  ROWAN_OPTION(check_every);
  ROWAN_OPTION(restart);
  ROWAN_OPTION(flexible);
  ROWAN_OPTION(s);
  ROWAN_OPTION(smallest);
  ROWAN_OPTION(largest);
  ROWAN_OPTION(ratio);
  ROWAN_OPTION(relaxation);
  ROWAN_OPTION(damping);
  ROWAN_OPTION(max_block_size);
  ROWAN_OPTION(adaptive_precision);
  ROWAN_OPTION(power);
  ROWAN_OPTION(level);
  ROWAN_OPTION(drop_tolerance);
  ROWAN_OPTION(fill);
  ROWAN_OPTION(shift);
  ROWAN_OPTION(coarsening);
  ROWAN_OPTION(cycle);
  ROWAN_OPTION(smoothing);
  ROWAN_OPTION(sweeps);
  ROWAN_OPTION(smoother);
  ROWAN_OPTION(coarse_solver);
  ROWAN_OPTION(threshold);
  ROWAN_OPTION(block_size);
  ROWAN_OPTION(near_null_space);
  ROWAN_OPTION(coordinates);
  ROWAN_OPTION(coarse_rows);
  ROWAN_OPTION(max_levels);
  ROWAN_OPTION(ordering);
  ROWAN_OPTION(pivot_threshold);
  ROWAN_OPTION(optimize);
  ROWAN_OPTION(basis);
  ROWAN_OPTION(preconditioner);
  ROWAN_OPTION(triangular);
  ROWAN_OPTION(method);
  ROWAN_OPTION(overlap);
  ROWAN_OPTION(coarse_correction);
#undef ROWAN_OPTION
  return found;
}

template <std::size_t... index>
MethodNode::Options defaults_at(std::size_t wanted, std::index_sequence<index...> /*all*/) {
  MethodNode::Options options;
  ((index == wanted ? void(options.emplace<index>()) : void()), ...);
  return options;
}

}  // namespace

std::vector<Option> options_in(MethodNode::Options& options) {
  return std::visit([](auto& held) { return members(held); }, options);
}

std::vector<Option> options_in(Stop& stop) { return members(stop); }

std::span<const std::string_view> built_in_names() { return names; }

std::size_t position_of_name(std::span<const std::string_view> valid, std::string_view name) {
  const auto joined = [](char c) { return c == '-' ? '_' : c; };
  const auto found = std::find_if(valid.begin(), valid.end(), [&](std::string_view other) {
    return std::equal(name.begin(), name.end(), other.begin(), other.end(),
                      [&](char a, char b) { return joined(a) == joined(b); });
  });
  return static_cast<std::size_t>(found - valid.begin());
}

std::optional<MethodNode::Options> options_named(std::string_view name) {
  const std::size_t index = position_of_name(names, name);
  if (index == names.size()) return std::nullopt;
  return defaults_at(index, std::make_index_sequence<names.size()>());
}

bool is_custom(const MethodNode::Options& options) { return options.index() >= names.size(); }

std::span<const std::string_view> names_for(Ordering /*any*/) {
  static constexpr auto orderings =
      std::to_array<std::string_view>({"automatic", "natural", "rcm", "amd", "nested_dissection"});
  return orderings;
}

std::span<const std::string_view> names_for(StoredAs /*any*/) {
  static constexpr auto types = std::to_array<std::string_view>({"full", "float32"});
  return types;
}

std::span<const std::string_view> names_for(Coarsening /*any*/) {
  static constexpr auto kinds =
      std::to_array<std::string_view>({"smoothed_aggregation", "aggregation", "classical"});
  return kinds;
}

std::span<const std::string_view> names_for(CycleShape /*any*/) {
  static constexpr auto shapes = std::to_array<std::string_view>({"v", "w", "f"});
  return shapes;
}

std::span<const std::string_view> names_for(Smoothing /*any*/) {
  static constexpr auto kinds =
      std::to_array<std::string_view>({"automatic", "chebyshev", "l1_jacobi", "gauss_seidel"});
  return kinds;
}

std::string name_of(const Method& method) {
  const MethodNode* node = Access::impl(method).get();
  if (node == nullptr) return "none";
  return std::visit(
      [&]([[maybe_unused]] const auto& held) {
        if constexpr (requires { held.build; }) {
          return held.name;
        } else {
          return std::string(names[node->options.index()]);
        }
      },
      node->options);
}

}  // namespace detail

Method with_callback(const Method& method, const Callback& callback) {
  const detail::MethodNode* node = detail::Access::impl(method).get();
  if (node == nullptr) return method;
  detail::MethodNode::Options options = node->options;
  if (auto* inner = detail::find_option<Method>(options, "method"))
    *inner = with_callback(*inner, callback);
  std::visit(
      [&]([[maybe_unused]] auto& held) {
        if constexpr (requires { held.callback; }) held.callback = callback;
      },
      options);
  return detail::method_of(std::move(options));
}

std::vector<std::string> method_names() {
  std::vector<std::string> all{"none"};
  all.insert(all.end(), detail::names.begin(), detail::names.end());
  return all;
}

}  // namespace rowan
