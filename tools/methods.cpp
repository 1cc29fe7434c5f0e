#include "tools/methods.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <ostream>
#include <string_view>

#include "rowan/config.hpp"
#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/json.hpp"

namespace rowan::cli {
namespace {

Json tree_of(const Method& method) { return Json::parse(to_json(method)); }
Method method_of(const Json& tree) {
  return from_json(tree.dump(-1, ' ', true, Json::error_handler_t::replace));
}

/// With every option.
Json defaults_of(const std::string& name) {
  Json tree = tree_of(method_of(name));
  tree.erase("version");
  return tree;
}

/// The first method that is no wrapper.
Json& unwrapped(Json& tree) {
  return tree.is_object() && tree.contains("method") ? unwrapped(tree["method"]) : tree;
}

std::string type_of(const Json& tree) {
  return (tree.is_object() ? tree.at("type") : tree).get<std::string>();
}

/// A method without a `stop` of its own gets the one of a refinement.
Json& stop_of(Json& tree) {
  if (!unwrapped(tree).contains("stop")) {
    tree.erase("version");
    tree = Json{{"type", "refinement"}, {"stop", Json::object()}, {"preconditioner", tree}};
  }
  return unwrapped(tree)["stop"];
}

/// Applies PATH=VALUE. The library then judges the key and the value.
void set_option(Json& tree, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw ArgumentError("--option: expected KEY=VALUE, such as preconditioner.level=1, not '" +
                        setting + "'");
  }
  Json* node = &tree;
  for (std::size_t first = 0; first <= equals;) {
    const std::size_t end = (std::min)(setting.find('.', first), equals);
    if (node->is_string()) *node = Json{{"type", *node}};
    if (!node->is_object()) *node = Json::object();
    node = &(*node)[setting.substr(first, end - first)];
    first = end + 1;
  }
  const std::string text = setting.substr(equals + 1);
  // Anything else is a name, and a whole tree is better read from a file.
  const bool is_scalar = text.find_first_of("[{") == std::string::npos && Json::accept(text);
  *node = is_scalar ? Json::parse(text) : Json(text);
}

Plan finish(Json tree, const SolveOptions& options, std::string reason = {}) {
  for (const std::string& setting : options.settings) {
    set_option(tree, setting);
    tree = tree_of(method_of(tree));
  }
  tree = tree_of(method_of(tree));
  Json& stop = stop_of(tree);
  if (options.rtol) stop["rtol"] = *options.rtol;
  if (options.max_iterations) stop["max_iterations"] = *options.max_iterations;
  return {method_of(tree), std::move(reason)};
}

bool may_be_definite(const Facts& facts) {
  return facts.nearly_hermitian &&
         (facts.positive_diagonal == facts.rows || facts.negative_diagonal == facts.rows);
}

bool keeps_symmetry(const std::string& preconditioner) {
  constexpr auto others =
      std::to_array<std::string_view>({"gauss-seidel", "ilu", "ilut", "parilu", "triangular"});
  return std::find(others.begin(), others.end(), preconditioner) == others.end() &&
         !defaults_of(preconditioner).contains("preconditioner");
}

Json pair_of(const std::string& solver, const std::string& preconditioner) {
  return {{"type", solver}, {"preconditioner", preconditioner}};
}

Plan with_chosen_preconditioner(const SolveOptions& options, const Facts& facts) {
  const Size unusable = facts.rows - facts.invertible_diagonal;
  std::string obstacle;
  if (options.solver == "lsmr") {
    obstacle = "it would change which solution is the smallest";
  } else if (unusable > 0) {
    obstacle = "jacobi cannot divide by the diagonal of " + counted(unusable, "row");
  } else if (options.solver == "minres" && !may_be_definite(facts)) {
    obstacle = "jacobi would not be definite";
  }
  const std::string choice = obstacle.empty() ? "jacobi" : "none";
  Plan plan = finish(pair_of(options.solver, choice), options,
                     obstacle.empty() ? "jacobi, since the diagonal has no zeros"
                                      : "no preconditioner, since " + obstacle);
  // An --option may have chosen another.
  if (summary_of(plan.method).preconditioner != choice) plan.reason.clear();
  return plan;
}

std::vector<std::string> names_where(bool (*keep)(const Json&)) {
  std::vector<std::string> names{"auto"};
  for (const std::string& name : method_names()) {
    if (name != "auto" && keep(defaults_of(name))) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<std::string> solver_names() {
  std::vector<std::string> names =
      names_where([](const Json& tree) { return tree.contains("stop"); });
  names.insert(names.begin() + 1, {"direct", "amg", "fgmres"});
  return names;
}

std::vector<std::string> preconditioner_names() {
  return names_where([](const Json& tree) { return !tree.contains("method"); });
}

void check_method_flags(const SolveOptions& options) {
  if (!options.config.empty()) {
    finish(tree_of(read_method(options.config)), options);
  } else if (options.preconditioner != "auto" && options.solver != "auto" &&
             options.solver != "fgmres" &&
             (options.solver == "direct" ||
              !defaults_of(options.solver).contains("preconditioner")) &&
             options.preconditioner != "none") {
    throw ArgumentError("--solver " + options.solver + " takes no --preconditioner");
  }
}

std::vector<Plan> plans_for(const SolveOptions& options, const Facts& facts) {
  if (!options.config.empty()) return {finish(tree_of(read_method(options.config)), options)};
  if (options.solver == "fgmres") {
    SolveOptions flexible = options;
    flexible.solver = "gmres";
    flexible.settings.insert(flexible.settings.begin(), "flexible=true");
    return plans_for(flexible, facts);
  }
  const std::string looks_definite = ", since A is Hermitian, with a diagonal of one sign";
  const std::string is_not = ", since A is not Hermitian and definite";
  if (options.solver == "direct") {
    if (!may_be_definite(facts)) return {finish("lu", options, "lu" + is_not)};
    return {finish("cholesky", options, "cholesky" + looks_definite),
            finish("lu", options, "lu" + is_not)};
  }
  if (options.solver == "auto" && options.preconditioner != "auto") {
    const auto plan = [&](const std::string& solver, const std::string& why) {
      return finish(pair_of(solver, options.preconditioner), options, solver + why);
    };
    if (facts.rows != facts.cols) return {plan("lsmr", ", since A is not square")};
    if (!may_be_definite(facts)) return {plan("gmres", is_not)};
    if (!keeps_symmetry(options.preconditioner))
      return {plan("gmres", ", since the preconditioner is not Hermitian")};
    return {plan("cg", looks_definite), plan("gmres", ", since cg found A indefinite")};
  }
  if (!defaults_of(options.solver).contains("preconditioner"))
    return {finish(options.solver, options)};
  if (options.preconditioner == "auto") return {with_chosen_preconditioner(options, facts)};
  return {finish(pair_of(options.solver, options.preconditioner), options)};
}

Method with_stop_member(const Method& method, const std::string& key, const std::string& json) {
  Json tree = tree_of(method);
  stop_of(tree)[key] = Json::parse(json);
  return method_of(tree);
}

Summary summary_of(const Method& method) {
  Json tree = tree_of(method);
  const Json stop = stop_of(tree);
  Json& solver = unwrapped(tree);
  Json preconditioner = solver.value("preconditioner", Json("none"));
  Summary summary{type_of(solver), type_of(unwrapped(preconditioner)),
                  stop.value("rtol", stop.contains("atol") ? 0 : 1e-8)};
  if (stop.contains("max_iterations")) summary.max_iterations = stop["max_iterations"].get<Size>();
  const bool two_bases = summary.solver == "gcr" || solver.value("flexible", false);
  summary.vectors =
      12 + solver.value("restart", 0.0) * (two_bases ? 2 : 1) + 2 * solver.value("s", 0.0);
  return summary;
}

void methods(const MethodsOptions& options, const Console& console) {
  if (!options.name.empty()) {
    console.out << to_json(method_of(options.name)) << '\n';
    return;
  }
  for (const std::string& name : method_names()) {
    std::string keys;
    const Json tree = defaults_of(name);
    for (auto member = tree.begin(); member != tree.end(); ++member) {
      if (member.key() != "type") keys += (keys.empty() ? "" : ", ") + member.key();
    }
    constexpr std::size_t width = 15;
    console.out << name << std::string(keys.empty() ? 0 : width - name.size(), ' ') << keys << '\n';
  }
}

}  // namespace rowan::cli
