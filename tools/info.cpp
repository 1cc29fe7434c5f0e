// rowan info
#include <algorithm>

#include "tools/format.hpp"
#include "tools/inspect.hpp"
#include "tools/json.hpp"
#include "tools/subcommands.hpp"
#include "tools/svg.hpp"
#include "tools/system.hpp"

namespace rowan::cli {
namespace {

Json to_json(const std::string& path, const FileHeader& header, const Facts& facts) {
  return {{"version", json_version},
          {"file", path},
          {"rows", facts.rows},
          {"cols", facts.cols},
          {"nonzeros", facts.nonzeros},
          {"frobenius_norm", facts.frobenius_norm},
          {"layout", to_string(header.layout)},
          {"field", to_string(header.field)},
          {"symmetry", to_string(header.symmetry)},
          {"symmetric", facts.symmetric},
          {"hermitian", facts.hermitian},
          {"explicit_zeros", facts.explicit_zeros},
          {"not_finite", facts.not_finite},
          {"empty_rows", facts.empty_rows},
          {"shortest_row", facts.shortest_row},
          {"longest_row", facts.longest_row},
          {"bandwidth", facts.bandwidth},
          {"positive_diagonal", facts.positive_diagonal},
          {"negative_diagonal", facts.negative_diagonal},
          {"zero_diagonal", facts.zero_diagonal},
          {"index_bits", facts.index_bits},
          {"csr_bytes", facts.bytes}};
}

/// ", 3 zero", or nothing for none.
std::string some(Size count, const std::string& kind) {
  return count == 0 ? "" : ", " + grouped(count) + " " + kind;
}

std::string describe_diagonal(const Facts& facts) {
  const Size other = std::min(facts.rows, facts.cols) - facts.positive_diagonal -
                     facts.negative_diagonal - facts.zero_diagonal;
  const std::string text = some(facts.positive_diagonal, "positive") +
                           some(facts.negative_diagonal, "negative") +
                           some(facts.zero_diagonal, "zero") + some(other, "not real");
  return text.empty() ? "none" : text.substr(2);
}

void print_text(std::ostream& out, const std::string& path, const FileHeader& header,
                const Facts& facts) {
  const double mean =
      static_cast<double>(facts.nonzeros) / static_cast<double>(std::max<Size>(facts.rows, 1));
  print_line(out, "file", path);
  print_line(
      out, "format",
      to_string(header.layout) + " " + to_string(header.field) + " " + to_string(header.symmetry));
  print_line(out, "size", shape(facts.rows, facts.cols) + ", " + symmetry_word(facts));
  print_line(out, "nonzeros",
             grouped(facts.nonzeros) + some(facts.explicit_zeros, "of them explicit zeros") +
                 some(facts.not_finite, "of them not finite"));
  print_line(out, "rows",
             grouped(facts.shortest_row) + " to " + grouped(facts.longest_row) + " entries, " +
                 significant(mean, 3) + " on average" + some(facts.empty_rows, "empty"));
  print_line(out, "diagonal", describe_diagonal(facts));
  print_line(out, "bandwidth", grouped(facts.bandwidth));
  print_line(out, "norm", significant(facts.frobenius_norm, 12) + " (Frobenius)");
  print_line(out, "memory",
             byte_size(static_cast<double>(facts.bytes)) + " as CSR with " +
                 std::to_string(facts.index_bits) + "-bit indices");
}

}  // namespace

void info(const InfoOptions& options, const Console& console) {
  check_outputs({options.plot}, {options.file});
  console.progress.show("reading the matrix");
  const MatrixFile file(options.file);
  const Facts facts = with_value_type(file.header().field == Field::complex, [&](auto type) {
    return with_csr<typename decltype(type)::type>(
        reference_executor(), file, options.read, [&](const auto& a) {
          if (!options.plot.empty()) write_text(options.plot, pattern_svg(a, options.file));
          return inspect(a);
        });
  });
  console.progress.clear();
  if (options.json) {
    print_json(console.out, to_json(options.file, file.header(), facts));
  } else {
    print_text(console.out, options.file, file.header(), facts);
  }
}

}  // namespace rowan::cli
