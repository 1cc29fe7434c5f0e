#include "test/optimize/cases.hpp"

#include <memory>
#include <set>

#include "core/base/executor.hpp"
#include "core/kernels/optimize.hpp"

namespace rowan::test {
namespace {

using detail::layout::Preferences;

double weight(Size a, Size b) {
  const auto key = static_cast<std::uint64_t>(a * 1'000'003 + b + 1) * 0x9e3779b97f4a7c15;
  return static_cast<double>((key ^ key >> 29) >> 11) * 0x1p-52 - 1;
}

/// Fills every `step`-th column of a row, in place of what it had.
Entries<double> with_long_row(Entries<double> a, Size row, Size step) {
  std::erase_if(a.list, [&](const Triplet<double>& entry) { return entry.row == row; });
  for (Size col = row % step; col < a.cols; col += step) {
    a.list.push_back({row, col, weight(row, col)});
  }
  return a;
}

/// Adds an entry and its mirror image.
Entries<double> with_edge(Entries<double> a, Size i, Size j) {
  a.list.push_back({i, j, weight(i, j)});
  a.list.push_back({j, i, weight(i, j)});
  return a;
}

/// Moves all entries beyond the columns that 16 bits can count.
Entries<double> shifted(Entries<double> a) {
  constexpr Size distance = 70'000;
  a.cols += distance;
  for (Triplet<double>& entry : a.list) entry.col += distance;
  return a;
}

Entries<double> banded(Size rows, Size cols, const std::vector<Size>& offsets) {
  Entries<double> a{rows, cols};
  for (Size row = 0; row < rows; ++row) {
    for (const Size offset : offsets) {
      const Size col = row + offset;
      if (col >= 0 && col < cols && (row + col) % 23 != 0) {
        a.list.push_back({row, col, weight(row, col)});
      }
    }
  }
  return a;
}

/// Blocks of 3 x 3 on five neighbouring block diagonals, which give 17 diagonals with gaps.
Entries<double> block_band() {
  constexpr Size n = 900;
  Entries<double> a{n, n};
  for (Size row = 0; row < n; ++row) {
    for (Size col = (std::max)(row / 3 * 3 - 6, Size{0}); col < (std::min)(row / 3 * 3 + 9, n);
         ++col) {
      a.list.push_back({row, col, weight((std::min)(row, col), (std::max)(row, col))});
    }
  }
  return a;
}

}  // namespace

Executor wanting(Wanted wanted, const Executor& exec) {
  const auto preferences = std::make_shared<const Preferences>(
      Preferences{.min_nonzeros = 1,
                  .min_split_nonzeros = 1,
                  .min_band_rows = wanted == Wanted::bands ? 0 : Preferences::never,
                  .min_slice_rows = wanted == Wanted::slices ? 0 : Preferences::never,
                  .min_slice_nonzeros = wanted == Wanted::bundles ? Preferences::never : 0,
                  .min_tiled_bytes = wanted == Wanted::tiles ? 0 : Preferences::never,
                  .tile_rows = 500,
                  .min_tile_panels = 4,
                  .panel_bytes = 4096,
                  .row_lanes = 3});
  auto state = std::make_shared<detail::ExecutorState>(*detail::Access::impl(exec));
  state->closures.push_back(preferences);
  const auto answer = [](detail::Context& /*context*/, const void* kernel, const void* closure) {
    *static_cast<const detail::layout::Ask*>(kernel)->answer =
        *static_cast<const Preferences*>(closure);
  };
  state->kernels.replace<detail::layout::Ask>({answer, preferences.get()});
  return detail::Access::make<Executor>(std::move(state));
}

std::vector<Executor> wanting(Wanted wanted) {
  std::vector<Executor> result;
  for (const Executor& exec : executors()) {
    const bool only_on_omp = wanted == Wanted::tiles || wanted == Wanted::bundles;
    if (exec.name() != "omp" && !only_on_omp) result.push_back(wanting(wanted, exec));
  }
#if defined(ROWAN_HAVE_OMP)
  for (const Simd simd : {Simd::none, Simd::avx2, Simd::avx512}) {
    try {
      result.push_back(wanting(wanted, omp_executor({.threads = 2, .simd = simd})));
    } catch (const UnsupportedError&) {
      break;  // this processor lacks the set, and so the wider ones
    }
  }
#endif
  return result;
}

Entries<double> stencil(Size nx, Size ny, Size nz, Size block, bool symmetric) {
  const Size points = nx * ny * nz;
  Entries<double> a{points * block, points * block};
  const auto couple = [&](Size p, Size q) {
    for (Size k = 0; k < block * block; ++k) {
      const Size row = p * block + k / block;
      const Size col = q * block + k % block;
      a.list.push_back({row, col, symmetric && col < row ? weight(col, row) : weight(row, col)});
    }
  };
  for (Size p = 0; p < points; ++p) {
    couple(p, p);
    for (const auto& [step, size] : {std::pair{Size{1}, nx}, {nx, ny}, {nx * ny, nz}}) {
      if (p / step % size > 0) couple(p, p - step);
      if (p / step % size < size - 1) couple(p, p + step);
    }
  }
  return a;
}

Entries<double> ragged(Size rows, Size cols, Size longest, Size run, Size reach,
                       std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto below = [&](Size count) { return Size(bits() % std::uint64_t(count)); };
  Entries<double> a{rows, cols};
  for (Size row = 0; row < rows; ++row) {
    std::set<Size> runs;
    // Empty rows are few, since slices are not chosen where half of their lanes would idle.
    for (Size k = row % 37 == 5 ? 0 : longest - below(longest / 2 + 1); k > 0; --k) {
      const Size col = k == 2 ? row : row * cols / rows + cols - reach + below(2 * reach);
      runs.insert(col % cols / run % (cols / run));
    }
    for (const Size first : runs) {
      for (Size col = first * run; col < (first + 1) * run; ++col) {
        a.list.push_back({row, col, weight(row, col)});
      }
    }
  }
  return a;
}

Entries<double> with_gap(Entries<double> a) {
  constexpr Size gap = 140'000;
  for (Triplet<double>& entry : a.list) entry.col += 2 * entry.col >= a.cols ? gap : 0;
  a.cols += gap;
  return a;
}

const std::vector<Case>& cases() {
  constexpr Size wide = 140'001;
  static const std::vector<Case> all{
      {"symmetric", Wanted::bands, stencil(13, 11, 9, 1, true), "7 diagonals without indices, one"},
      {"nonsymmetric", Wanted::bands, stencil(13, 11, 9, 1, false), "7 diagonals"},
      {"blocks", Wanted::bands, block_band(), "17 diagonals without indices, one"},
      {"tall", Wanted::bands, banded(700, 650, {-40, -1, 0, 3}), "4 diagonals"},
      {"wide, no diagonal", Wanted::bands, banded(333, 900, {-2, 1, 500}), "3 diagonals"},
      {"stray edge", Wanted::bands, with_edge(stencil(13, 11, 9, 1, true), 5, 1000),
       "one triangle stored; 2 rows apart"},
      {"dense row", Wanted::bands, with_long_row(stencil(13, 11, 9, 1, true), 600, 2),
       "1 row apart as CSR in"},
      {"local", Wanted::slices, ragged(777, 9000, 20, 1, 3000, 1), "17 index bits for each entry"},
      {"one scattered slice", Wanted::slices,
       with_long_row(ragged(333, wide, 20, 1, 99, 2), 40, 7001), "slices"},
      {"tall slices", Wanted::slices, ragged(900, 70, 3, 1, 70, 3), "slices"},
      {"runs of 2", Wanted::slices, ragged(301, 9000, 12, 2, 9000, 4), "run of 2"},
      {"runs of 3", Wanted::slices, ragged(301, wide, 12, 3, 9000, 5), "run of 3"},
      {"medium rows", Wanted::slices, ragged(70, 5000, 254, 1, 5000, 6), "slices"},
      {"long rows", Wanted::slices,
       with_long_row(with_long_row(ragged(900, 3000, 9, 1, 50, 7), 31, 5), 899, 7),
       "2 rows apart as CSR in"},
      {"bundles", Wanted::bundles, ragged(777, 900, 20, 1, 300, 11), "bundles of 8"},
      {"bundles with far bases", Wanted::bundles, shifted(ragged(512, 65'536, 9, 2, 30'000, 12)),
       "bundles"},
      {"bundles with far columns", Wanted::bundles, with_gap(ragged(777, 900, 12, 1, 900, 13)),
       "24-bit"},
      {"tiles", Wanted::tiles, ragged(1500, wide, 12, 1, wide, 9), "tiles in"},
      {"tiles and a long row", Wanted::tiles,
       with_long_row(ragged(1500, wide, 12, 1, wide, 10), 7, 100), "1 row apart"}};
  return all;
}

}  // namespace rowan::test
