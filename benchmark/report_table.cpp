#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "benchmark/report.hpp"

namespace rowan::bench {
namespace {

using Texts = std::vector<std::string>;

constexpr int name_width = 34;

std::string fixed(double value, int decimals, const char* unit = "") {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

std::string joined(const std::string& first, const char* gap, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : gap) + second;
}

void add_once(Texts& texts, const std::string& text) {
  if (std::count(texts.begin(), texts.end(), text) == 0) texts.push_back(text);
}

void print_row(std::ostream& out, const std::string& label, int label_width, const Texts& cells,
               int cell_width, const std::string& rest = "") {
  out << "  " << std::left << std::setw(label_width) << label << std::right;
  for (const std::string& cell : cells) out << std::setw(cell_width) << cell;
  out << (rest.empty() ? "" : "  ") << rest << '\n';
}

std::string explanation(const Outcome& outcome) {
  return outcome.error.empty() ? "skipped: " + outcome.skipped : "FAILED: " + outcome.error;
}

void print_variant(std::ostream& out, const Machine& machine, const RaceResult& result,
                   const ContenderResult& contender, const VariantResult& variant) {
  std::string label = joined(contender.entrant.name, " ", variant.name);
  if (!variant.outcome.skipped.empty() && contender.best() != nullptr) return;
  if (!variant.outcome.ok())
    return print_row(out, label, name_width, {}, 0, explanation(variant.outcome));
  std::string speedups;
  if (&variant == contender.best()) {
    if (contender.variants.size() > 1) label += " *";
    for (const Speedup& speedup : result.speedups(contender)) {
      speedups = joined(speedups, ", ", fixed(speedup.ratio, 2, "x ") + speedup.rival);
    }
  }
  const Timing& timing = variant.timing;
  const double rate = static_cast<double>(variant.bytes) / timing.median;
  const auto products = result.setup_in_products(variant);
  const Texts cells{
      fixed(1e6 * timing.median, 1),
      timing.batches > 1 ? fixed(100 * timing.spread, 1, "%") : "once",
      variant.bytes > 0 ? fixed(static_cast<double>(variant.bytes) / 1e6, 1, " MB") : "",
      variant.bytes > 0       ? fixed(rate / 1e9, 1, " GB/s")
      : result.race.flops > 0 ? fixed(result.race.flops / timing.median / 1e9, 1, " GF/s")
                              : "",
      variant.bytes > 0 ? fixed(100 * rate / machine.bandwidth, 0, "%") : "",
      products ? fixed(*products, 1, " Ax") : fixed(1e3 * variant.setup_seconds, 1, " ms")};
  print_row(out, label, name_width, cells, 12, joined(speedups, "; ", variant.remark));
}

std::string line_label(const Summary& summary) {
  return joined(summary.task, ": ", joined(summary.contender, " / ", summary.peer));
}

/// A line for each task and pair of contenders, and a column for each group.
void print_grid(std::ostream& out, const char* title, const std::vector<Summary>& summaries,
                bool shares) {
  Texts groups;
  Texts labels;
  for (const Summary& summary : summaries) {
    if (summary.peer.empty() != shares) continue;
    add_once(groups, summary.group);
    add_once(labels, line_label(summary));
  }
  if (labels.empty()) return;
  out << '\n' << title << ": geometric mean (lowest)\n";
  print_row(out, "", 40, groups, 16);
  const auto figure = [&](double ratio) {
    return shares ? fixed(100 * ratio, 0, "%") : fixed(ratio, 2);
  };
  for (const std::string& label : labels) {
    Texts cells(groups.size());
    for (const Summary& summary : summaries) {
      if (line_label(summary) != label) continue;
      const auto column = std::find(groups.begin(), groups.end(), summary.group) - groups.begin();
      cells[static_cast<std::size_t>(column)] =
          figure(summary.geometric_mean) + " (" + figure(summary.lowest) + ")";
    }
    print_row(out, label, 40, cells, 16);
  }
}

}  // namespace

void print_heading(std::ostream& out, const Machine& machine, const Suite& suite) {
  const auto line = [&](const std::string& label, const std::string& text) {
    out << std::left << std::setw(16) << label << text << '\n';
  };
  out << suite.title << "\n\n";
  line("hardware", machine.hardware);
  line("executor", machine.exec.name() + ": " + machine.exec.description());
  line("cache", fixed(static_cast<double>(machine.cache_bytes) / 0x1p20, 1,
                      machine.cache_found ? " MiB" : " MiB, assumed"));
  line("bandwidth", fixed(machine.bandwidth / 1e9, 1, " GB/s, ") + machine.bandwidth_method);
  line("rowan", rowan_version());
  for (const Entrant& entrant : suite.entrants) {
    if (!entrant.absent.empty()) {
      line(entrant.name, "absent: " + entrant.absent);
    } else if (!entrant.name.starts_with("rowan")) {
      line(entrant.name, entrant.version);
    }
  }
  out << "\nA * marks the variant that counts. A set-up in Ax is in products of rowan-csr.\n\n";
  print_row(out, "", name_width, {"median (us)", "spread", "moved", "rate", "bandwidth", "set-up"},
            12, "speedups");
  out.flush();
}

void print_race(std::ostream& out, const Machine& machine, const RaceResult& result) {
  const Race& race = result.race;
  out << joined(result.problem + " (" + result.group + ")", ", ", race.task) << ": ";
  if (!result.outcome.ok()) {
    out << explanation(result.outcome);
  } else {
    out << race.rows << " x " << race.cols;
    if (race.nonzeros > 0) {
      const auto bytes = static_cast<double>(bytes_per_nonzero * race.nonzeros);
      out << ", " << race.nonzeros << " nonzeros, "
          << fixed(bytes / static_cast<double>(machine.cache_bytes), 1, " times the cache");
    }
    if (race.iterations > 0) out << ", " << race.iterations << " iterations";
  }
  out << '\n';
  for (const ContenderResult& contender : result.contenders) {
    for (const VariantResult& variant : contender.variants) {
      print_variant(out, machine, result, contender, variant);
    }
  }
  out.flush();
}

void print_summary(std::ostream& out, const Machine& machine,
                   const std::vector<RaceResult>& results) {
  const std::vector<Summary> summaries = summarise(results, machine.bandwidth);
  print_grid(out, "Share of the bandwidth", summaries, true);
  print_grid(out, "Speedup", summaries, false);
  const auto failed = std::count_if(results.begin(), results.end(),
                                    [](const RaceResult& result) { return result.failed(); });
  if (failed > 0) out << '\n' << failed << " of " << results.size() << " races had a failure.\n";
}

}  // namespace rowan::bench
