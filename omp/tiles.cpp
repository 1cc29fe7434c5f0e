#include "core/kernels/tiles.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "core/kernels/family_table.hpp"
#include "omp/context.hpp"
#include "omp/dots.hpp"
#include "omp/optimize_tuning.hpp"
#include "omp/spmm_tuning.hpp"
#include "omp/wide.hpp"

namespace rowan::detail {
namespace omp {

namespace wide::portable {
#define ROWAN_SET
#include "omp/tile_entries.hpp"
#undef ROWAN_SET
}  // namespace wide::portable

#if defined(ROWAN_X86)
namespace wide::avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2
#include "omp/tile_entries.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx2
#endif

namespace {

static_assert(tuning::tile_lookahead <= tiles::slack && tuning::spmm_lookahead <= tiles::slack);

/// Panels are few and differ in their work, so each thread takes the next one that is free.
template <class Body>
void for_each_panel(Context& context, Size panels, const Body& body) {
  std::atomic<Size> next = 0;
  context.for_each_task(context.threads(), tuning::min_parallel_entries, [&](Size /*thread*/) {
    for (Size panel = next++; panel < panels; panel = next++) body(panel);
  });
}

/// Adds products within one tile, whose part of x starts at `x`. The entries that it prefetches for
/// lie within one tile too, whose part starts at `later_x`.
template <class S, class N>
void add_run(const tiles::Word* words, const S* values, Size count, const N* x, const N* later_x,
             N* sums) {
  const auto add = [&](Size k) {
    const tiles::Word word = words[k];
    prefetch(later_x, (words[k + tuning::tile_lookahead] & tiles::tile_mask) * Size{sizeof(N)});
    sums[word >> tiles::tile_bits] += times(values[k], x[word & tiles::tile_mask]);
  };
  Size k = 0;
  for (; k + 8 <= count; k += 8) {
    prefetch_after(words + k);
    prefetch_after(values + k);
    for (int i = 0; i < 8; ++i) add(k + i);
  }
  prefetch_after(words + k);
  prefetch_after(values + k);
  for (; k < count; ++k) add(k);
}

/// Adds a panel's products to its sums, for one vector without gaps.
template <class S, class N>
void add_panel(const tiles::Spmv<S, N>& k, Size panel, N* sums) {
  const N* const x = k.operands.x.data;
  const Size last = k.a.tiles() - 1;
  Size later = 0;
  k.a.for_each_tile(panel, [&](Size col, Size begin, Size end) {
    while (begin < end) {
      // The last tile also stands for what follows the panel.
      const Size turn = later < last ? k.a.start(panel, later + 1) - tuning::tile_lookahead : end;
      const Size stop = std::clamp(turn, begin, end);
      add_run(k.a.words + begin, k.values + begin, stop - begin, x + col,
              x + (later << tiles::tile_bits), sums);
      if (stop < end) ++later;
      begin = stop;
    }
  });
}

/// `sums` has a row for each row of the matrix.
template <class S, class N>
void multiply_panel(Simd simd, const tiles::Spmv<S, N>& k, Size panel, View<N> sums) {
  const layout::Operands<N> operands = k.operands;  // so that no store to y can change it
  const Size first = k.a.first_rows[panel];
  const Size last = k.a.first_rows[panel + 1];
  const bool single = operands.vectors == 1 && operands.x.stride == 1 && sums.stride == 1;
  if (sums.stride == operands.vectors) {
    std::fill_n(&sums(first, 0), (last - first) * operands.vectors, N{0});
  } else {
    for (Size row = first; row < last; ++row) std::fill_n(&sums(row, 0), operands.vectors, N{0});
  }
  if (single) {
    add_panel(k, panel, sums.data + first);
  } else {
    k.a.for_each_tile(panel, [&](Size col, Size begin, Size end) {
      wide::for_each_group<N, Simd::avx2>(simd, operands.vectors, [&](auto group) {
        add_tile_entries(group, k.a.words + begin, k.values + begin, end - begin,
                         View<const N>{&operands.x(col, 0), operands.x.stride},
                         View<N>{&sums(first, 0), sums.stride});
      });
    });
  }
  if (operands.dots.parts != nullptr) {
    operands.dots.parts[panel] = dots_of_rows(operands.dots, sums.data, first, last);
  }
  if (operands.beta == 0 && operands.alpha == 1) return;
  for (Size row = first; row < last; ++row) {
    if (!k.a.has_row(row)) continue;
    for (Size j = 0; j < operands.vectors; ++j) operands(row, j, sums(row, j));
  }
}

}  // namespace

template <class Body>
void run(Context& context, const tiles::EachPanel<Body>& k) {
  for_each_panel(context, k.panels, k.body);
}

template <class S, class N>
void run(Context& context, const tiles::Spmv<S, N>& k) {
  // The sums grow in y itself, unless its old values are needed.
  const bool in_place = k.operands.beta == 0;
  const Size count = in_place ? 0 : k.a.first_rows[k.a.panels] * k.operands.vectors;
  const Context::Scratch scratch(context, static_cast<std::size_t>(count) * sizeof(N));
  const View<N> sums = in_place ? k.operands.y : View<N>{scratch.as<N>(), k.operands.vectors};
  for_each_panel(context, k.a.panels,
                 [&](Size panel) { multiply_panel(context.simd(), k, panel, sums); });
}

}  // namespace omp

template struct FamilyTable<omp::Context, TileKernels>;

}  // namespace rowan::detail
