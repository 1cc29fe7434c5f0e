#include "benchmark/generators.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "benchmark/parallel.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

using Column = std::int32_t;

/// The finaliser of SplitMix64.
std::uint64_t hash(std::uint64_t key) {
  key += 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return key ^ (key >> 31);
}

/// Each row has a sequence of its own, so that the matrix does not depend on the threads.
class Random {
 public:
  explicit Random(Size row) : state_(hash(static_cast<std::uint64_t>(row))) {}
  double share() { return uniform(state_++); }
  Size below(Size count) {
    return static_cast<Size>(hash(state_++) % static_cast<std::uint64_t>(count));
  }

 private:
  std::uint64_t state_;
};

/// Appends the columns of a row, in any order and with any repeats.
using RowPattern = std::function<void(Size row, std::vector<Size>& cols)>;

/// Weights that are symmetric and use every bit, under a dominant diagonal.
void write_values(Size row, std::span<const Column> cols, double* values) {
  double* diagonal = nullptr;
  double sum = 0.01;
  for (const Size col : cols) {
    if (col == row) diagonal = values;
    const double weight =
        0.5 + uniform(static_cast<std::uint64_t>(std::min(row, col) << 32 | std::max(row, col)));
    sum += col == row ? 0 : weight;
    *values++ = -weight;
  }
  if (diagonal != nullptr) *diagonal = sum;
}

void check_fits(Size count) {
  if (count >= std::numeric_limits<Column>::max()) {
    throw OverflowError("the matrix is too large for 32-bit indices; lower --scale");
  }
}

Csr<double> assemble(Size rows, Size cols, const RowPattern& pattern) {
  check_fits(std::max(rows, cols));
  constexpr Size piece = 1024;
  const Executor host = reference_executor();
  const auto offset_array = Array<Column>::uninitialized(host, rows + 1);
  Column* offsets = offset_array.data();

  std::vector<std::vector<Column>> pieces(static_cast<std::size_t>(rows / piece + 1));
  for_pieces(rows, piece, [&](Size first, Size last) {
    std::vector<Column> kept;
    std::vector<Size> row_cols;
    for (Size row = first; row < last; ++row) {
      row_cols.clear();
      pattern(row, row_cols);
      std::sort(row_cols.begin(), row_cols.end());
      row_cols.erase(std::unique(row_cols.begin(), row_cols.end()), row_cols.end());
      for (const Size col : row_cols) kept.push_back(static_cast<Column>(col));
      offsets[row + 1] = static_cast<Column>(row_cols.size());
    }
    pieces[static_cast<std::size_t>(first / piece)] = std::move(kept);
  });
  offsets[0] = 0;
  check_fits(std::accumulate(offsets, offsets + rows + 1, Size{0}));
  std::partial_sum(offsets, offsets + rows + 1, offsets);

  const auto col_array = Array<Column>::uninitialized(host, offsets[rows]);
  const auto value_array = Array<double>::uninitialized(host, offsets[rows]);
  for_pieces(rows, piece, [&](Size first, Size last) {
    const auto kept = std::move(pieces[static_cast<std::size_t>(first / piece)]);
    Column* all = col_array.data();
    std::copy(kept.begin(), kept.end(), all + offsets[first]);
    for (Size row = first; row < last; ++row) {
      write_values(row, {all + offsets[row], all + offsets[row + 1]},
                   value_array.data() + offsets[row]);
    }
  });

  const auto span = [](const auto& array) {
    return std::span(array.data(), static_cast<std::size_t>(array.size()));
  };
  const Owner owner(offsets, [offset_array, col_array, value_array](const void*) {});
  return Csr<double>::wrap(host, rows, cols, span(offset_array), span(col_array), span(value_array),
                           {.owner = owner});
}

/// Couples the points that are at most `reach` steps along the axes apart.
Csr<double> stencil(Size points, Size reach) {
  const Size rows = points * points * points;
  return assemble(rows, rows, [=](Size row, std::vector<Size>& cols) {
    const Size x = row % points;
    const Size y = row / points % points;
    const Size z = row / points / points;
    for (Size k = std::max<Size>(z - 1, 0); k < std::min(z + 2, points); ++k) {
      for (Size j = std::max<Size>(y - 1, 0); j < std::min(y + 2, points); ++j) {
        for (Size i = std::max<Size>(x - 1, 0); i < std::min(x + 2, points); ++i) {
          if (std::abs(i - x) + std::abs(j - y) + std::abs(k - z) > reach) continue;
          cols.push_back(i + points * (j + points * k));
        }
      }
    }
  });
}

}  // namespace

double uniform(std::uint64_t key) { return static_cast<double>((hash(key) >> 11) + 1) * 0x1p-53; }

Csr<double> stencil7(Size points) { return stencil(points, 1); }

Csr<double> stencil27(Size points) { return stencil(points, 3); }

Csr<double> power_law_graph(Size nonzeros) {
  // The mean degree is about 14.
  const Size nodes = nonzeros / 13 + 1;
  return assemble(nodes, nodes, [nodes](Size row, std::vector<Size>& cols) {
    Random random(row);
    const auto size = static_cast<double>(nodes);
    const auto degree = static_cast<Size>(std::min(5 * std::pow(random.share(), -2.0 / 3), size));
    for (Size k = 0; k < degree; ++k) {
      const double share = random.share();
      const auto rank = static_cast<Size>(size * share * share * share);
      // A prime above every size, so that this permutes the nodes.
      cols.push_back(rank * 2'654'435'761 % nodes);
    }
  });
}

Csr<double> circuit(Size nonzeros) {
  constexpr Size rails = 8;
  // A node has itself, four neighbours and half a rail, which has the node in turn.
  const Size spacing = nonzeros * 10 / 57 / rails + 1;
  const Size nodes = spacing * rails;
  return assemble(nodes, nodes, [=](Size row, std::vector<Size>& cols) {
    Random random(row);
    const Size rail = random.below(2 * rails);
    if (row % spacing == 0) {
      for (Size node = 0; node < nodes; ++node) {
        if (node == row || Random(node).below(2 * rails) == row / spacing) cols.push_back(node);
      }
      return;
    }
    cols.push_back(row);
    if (rail < rails) cols.push_back(rail * spacing);
    for (Size k = 1 + random.below(7); k > 0; --k) {
      const Size reach = random.below(16) == 0 ? nodes : std::min<Size>(nodes, 500);
      cols.push_back((row + nodes - reach / 2 + random.below(reach)) % nodes);
    }
  });
}

Csr<double> linear_program(Size nonzeros) {
  // The mean length of a row is about 430.
  const Size rows = nonzeros / 400 + 1;
  const Size variables = 80 * rows;
  return assemble(rows, variables, [variables](Size row, std::vector<Size>& cols) {
    Random random(row);
    const auto length = static_cast<Size>(20 * std::pow(100.0, random.share()));
    while (std::ssize(cols) < length) {
      const Size first = random.below(variables);
      const Size last = std::min(first + 1 + random.below(8), variables);
      for (Size col = first; col < last; ++col) cols.push_back(col);
    }
  });
}

}  // namespace rowan::bench
