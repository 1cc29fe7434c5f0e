#include <nlohmann/json.hpp>
#include <ostream>

#include "benchmark/report.hpp"

namespace rowan::bench {
namespace {

using Json = nlohmann::ordered_json;

/// Raised when a key changes its meaning or goes away, not when one is added.
constexpr int format_version = 2;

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

Json describe(const Machine& machine, const RaceResult& result, const VariantResult& variant) {
  const Timing& timing = variant.timing;
  Json json{{"seconds", timing.median},          {"fastest_seconds", timing.fastest},
            {"slowest_seconds", timing.slowest}, {"spread", timing.spread},
            {"batches", timing.batches},         {"setup_seconds", variant.setup_seconds}};
  if (const auto products = result.setup_in_products(variant)) json["setup_products"] = *products;
  if (variant.bytes > 0) {
    const double rate = static_cast<double>(variant.bytes) / timing.median;
    json["bytes"] = variant.bytes;
    json["bytes_per_second"] = rate;
    json["bandwidth_share"] = rate / machine.bandwidth;
  }
  if (result.race.flops > 0) json["flops_per_second"] = result.race.flops / timing.median;
  if (!variant.name.empty()) json["variant"] = variant.name;
  if (!variant.remark.empty()) json["remark"] = variant.remark;
  return json;
}

/// Only what was checked and timed is a result; the rest goes under "failures" or "skipped".
void add_race(Json& report, const Machine& machine, const RaceResult& result) {
  const Race& race = result.race;
  const auto add = [&](const char* list, const Json& details) -> Json& {
    report[list].push_back(
        {{"problem", result.problem}, {"group", result.group}, {"task", race.task}});
    report[list].back().update(details);
    return report[list].back();
  };
  const auto explain = [&](const Outcome& outcome, const Json& who) {
    if (!outcome.error.empty()) add("failures", who)["error"] = outcome.error;
    if (!outcome.skipped.empty()) add("skipped", who)["reason"] = outcome.skipped;
  };
  explain(result.outcome, Json::object());
  for (const ContenderResult& contender : result.contenders) {
    const std::string& name = contender.entrant.name;
    Json variants = Json::array();
    for (const VariantResult& variant : contender.variants) {
      explain(variant.outcome, {{"contender", name}, {"variant", variant.name}});
      if (variant.outcome.ok()) variants.push_back(describe(machine, result, variant));
    }
    if (contender.best() == nullptr) continue;
    Json& entry = add("results", {{"contender", name},
                                  {"rows", race.rows},
                                  {"cols", race.cols},
                                  {"nonzeros", race.nonzeros}});
    if (race.iterations > 0) entry["iterations"] = race.iterations;
    entry.update(describe(machine, result, *contender.best()));
    for (const Speedup& speedup : result.speedups(contender)) {
      entry["speedups"][speedup.rival] = speedup.ratio;
    }
    if (contender.variants.size() > 1) entry["variants"] = variants;
  }
}

void add_summary(Json& report, const Summary& summary) {
  const bool is_share = summary.peer.empty();
  Json entry{{"task", summary.task},
             {"group", summary.group},
             {"contender", summary.contender},
             {"problems", summary.problems},
             {is_share ? "geometric_mean_share" : "geometric_mean_speedup", summary.geometric_mean},
             {is_share ? "lowest_share" : "lowest_speedup", summary.lowest}};
  if (!is_share) entry["peer"] = summary.peer;
  report[is_share ? "bandwidth_summary" : "summary"].push_back(entry);
}

}  // namespace

void print_json(std::ostream& out, const std::string& command, const Machine& machine,
                const Suite& suite, const Options& options,
                const std::vector<RaceResult>& results) {
  Json report{{"version", format_version}, {"benchmark", command},
              {"title", suite.title},      {"machine", describe(machine)},
              {"scale", options.scale},    {"repetitions", options.repetitions}};
  for (const char* list :
       {"contenders", "results", "failures", "skipped", "summary", "bandwidth_summary"}) {
    report[list] = Json::array();
  }
  for (const Entrant& entrant : suite.entrants) {
    const bool present = entrant.absent.empty();
    report["contenders"].push_back(
        {{"name", entrant.name},
         {"present", present},
         {present ? "version" : "reason", present ? entrant.version : entrant.absent}});
  }
  for (const RaceResult& result : results) add_race(report, machine, result);
  for (const Summary& summary : summarise(results, machine.bandwidth)) add_summary(report, summary);
  out << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace rowan::bench
