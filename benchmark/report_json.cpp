#include <nlohmann/json.hpp>
#include <ostream>

#include "benchmark/report.hpp"

namespace rowan::bench {
namespace {

using Json = nlohmann::ordered_json;

/// Raised when a key changes its meaning or goes away, not when one is added.
constexpr int format_version = 1;

Json describe(const Machine& machine) {
  return {{"hardware", machine.hardware},
          {"executor", machine.exec.name()},
          {"description", machine.exec.description()},
          {"threads", machine.threads},
          {"cache_bytes", machine.cache_bytes},
          {"cache_found", machine.cache_found},
          {"bandwidth_bytes_per_second", machine.bandwidth},
          {"bandwidth_method", machine.bandwidth_method}};
}

Json describe(const Machine& machine, const ProblemResult& result, const VariantResult& variant) {
  const Timing& timing = variant.timing;
  const double rate = static_cast<double>(result.bytes) / timing.median;
  Json json{{"seconds", timing.median},
            {"fastest_seconds", timing.fastest},
            {"slowest_seconds", timing.slowest},
            {"spread", timing.spread},
            {"first_call_seconds", variant.first_call_seconds},
            {"bytes_per_second", rate},
            {"bandwidth_share", rate / machine.bandwidth}};
  if (const auto speedup = result.speedup_over(&variant)) json["rowan_speedup"] = *speedup;
  if (!variant.name.empty()) json["variant"] = variant.name;
  return json;
}

/// Only what was checked and timed is a result; the rest goes under "failures".
void add_problem(Json& report, const Machine& machine, const ProblemResult& result) {
  const Json problem{{"problem", result.name}, {"group", result.group}};
  const auto add = [&](const char* list, const Json& details) -> Json& {
    report[list].push_back(problem);
    report[list].back().update(details);
    return report[list].back();
  };
  if (!result.error.empty()) add("failures", {{"error", result.error}});
  for (const ContenderResult& contender : result.contenders) {
    Json variants = Json::array();
    for (const VariantResult& variant : contender.variants) {
      if (variant.error.empty()) {
        variants.push_back(describe(machine, result, variant));
      } else {
        add("failures",
            {{"contender", contender.name}, {"variant", variant.name}, {"error", variant.error}});
      }
    }
    if (contender.best() == nullptr) continue;
    Json& entry = add("results", {{"contender", contender.name},
                                  {"rows", result.rows},
                                  {"cols", result.cols},
                                  {"nonzeros", result.nonzeros},
                                  {"bytes", result.bytes}});
    entry.update(describe(machine, result, *contender.best()));
    if (contender.variants.size() > 1) entry["variants"] = variants;
  }
}

}  // namespace

void print_json(std::ostream& out, const Machine& machine, const std::vector<Contender>& contenders,
                const Options& options, const std::vector<ProblemResult>& results) {
  Json report{{"version", format_version},
              {"benchmark", "spmv"},
              {"machine", describe(machine)},
              {"scale", options.scale},
              {"repetitions", options.repetitions}};
  for (const char* list : {"contenders", "results", "failures", "summary"}) {
    report[list] = Json::array();
  }
  for (const Contender& contender : contenders) {
    const bool present = contender.absent.empty();
    report["contenders"].push_back(
        {{"name", contender.name},
         {"present", present},
         {present ? "version" : "reason", present ? contender.version : contender.absent}});
  }
  for (const ProblemResult& result : results) add_problem(report, machine, result);
  for (const Summary& summary : summarise(results)) {
    report["summary"].push_back({{"group", summary.group},
                                 {"peer", summary.peer},
                                 {"problems", summary.problems},
                                 {"geometric_mean_speedup", summary.geometric_mean},
                                 {"lowest_speedup", summary.lowest}});
  }
  out << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace rowan::bench
