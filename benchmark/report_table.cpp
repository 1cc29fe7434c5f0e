#include <iomanip>
#include <ostream>
#include <sstream>

#include "benchmark/report.hpp"

namespace rowan::bench {
namespace {

std::string fixed(double value, int decimals, const char* unit = "") {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

void print_row(std::ostream& out, const std::string& label, const std::vector<std::string>& cells) {
  out << "  " << std::left << std::setw(22) << label << std::right;
  for (const std::string& cell : cells) out << std::setw(12) << cell;
  out << '\n';
}

void print_variant(std::ostream& out, const Machine& machine, const ProblemResult& result,
                   const ContenderResult& contender, const VariantResult& variant) {
  std::string label = contender.name + " " + variant.name;
  if (!variant.error.empty()) {
    print_row(out, label, {"  FAILED: " + variant.error});
    return;
  }
  if (contender.variants.size() > 1 && &variant == contender.best()) label += " *";
  const double rate = static_cast<double>(result.bytes) / variant.timing.median;
  std::vector<std::string> cells{fixed(1e6 * variant.timing.median, 1),
                                 fixed(100 * variant.timing.spread, 1, "%"), fixed(rate / 1e9, 1),
                                 fixed(100 * rate / machine.bandwidth, 0, "%")};
  const auto speedup = result.speedup_over(&variant);
  if (speedup && &contender != &result.contenders.front()) cells.push_back(fixed(*speedup, 3, "x"));
  print_row(out, label, cells);
}

}  // namespace

void print_heading(std::ostream& out, const Machine& machine,
                   const std::vector<Contender>& contenders, const Options& options) {
  out << "y = A x in double with 32-bit indices; medians of " << options.repetitions << "\n\n"
      << "hardware    " << machine.hardware << '\n'
      << "executor    " << machine.exec.name() << ": " << machine.exec.description() << '\n'
      << "cache       " << fixed(static_cast<double>(machine.cache_bytes) / 0x1p20, 1, " MiB")
      << (machine.cache_found ? "" : ", assumed") << '\n'
      << "bandwidth   " << fixed(machine.bandwidth / 1e9, 1, " GB/s, ") << machine.bandwidth_method
      << '\n';
  for (const Contender& contender : contenders) {
    out << std::left << std::setw(12) << contender.name
        << (contender.absent.empty() ? contender.version : "absent: " + contender.absent) << '\n';
  }
  out << "\nA speedup is Rowan's over that line. A * marks the variant that counts for a peer.\n\n";
  print_row(out, "", {"time (us)", "spread", "GB/s", "bandwidth", "speedup"});
  out.flush();
}

void print_problem(std::ostream& out, const Machine& machine, const ProblemResult& result) {
  out << result.name << " (" << result.group << "): ";
  if (!result.error.empty()) {
    out << "FAILED: " << result.error << '\n';
  } else {
    const auto bytes = static_cast<double>(result.bytes);
    out << result.rows << " x " << result.cols << ", " << result.nonzeros << " nonzeros, "
        << fixed(bytes / 1e6, 1, " MB, ")
        << fixed(bytes / static_cast<double>(machine.cache_bytes), 1, " times the cache\n");
  }
  for (const ContenderResult& contender : result.contenders) {
    for (const VariantResult& variant : contender.variants) {
      print_variant(out, machine, result, contender, variant);
    }
  }
  out.flush();
}

void print_summary(std::ostream& out, const std::vector<ProblemResult>& results) {
  const std::vector<Summary> summaries = summarise(results);
  if (summaries.empty()) return;
  out << "\nGeometric means of Rowan's speedup\n";
  print_row(out, "", {"matrices", "mean", "lowest"});
  for (const Summary& summary : summaries) {
    print_row(out, summary.group + ", " + summary.peer,
              {std::to_string(summary.problems), fixed(summary.geometric_mean, 3, "x"),
               fixed(summary.lowest, 3, "x")});
  }
}

}  // namespace rowan::bench
