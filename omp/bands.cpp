#include "core/kernels/bands.hpp"

#include <algorithm>
#include <cmath>

#include "omp/band_loops.hpp"
#include "omp/dots.hpp"
#include "omp/optimize_tuning.hpp"
#include "omp/stripes.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

Size divide_up(Size a, Size b) { return (a + b - 1) / b; }

/// The sums of some rows, for one vector without gaps. It multiplies by padding too, so a sum may
/// be NaN for an entry of x that its row does not have.
template <class S, class N>
void sum_rows(const BandLoops<S, N>& loops, const bands::Matrix<S>& a, const N* x, Size begin,
              Size end, N* sums) {
  std::fill_n(sums, end - begin, N{0});
  const Size whole = (end - begin) / band_step * band_step;
  BandStream<S, N> streams[bands::max_diagonals];
  int count = 0;
  for (int k = 0; k < a.diagonals.count; ++k) {
    const Size offset = a.diagonals.offsets[k];
    const Size last = (std::min)(end, a.cols - offset);
    Size row = (std::max)(begin, -offset);
    if (row == begin && last == end) {
      streams[count++] = {a.values + (a.starts[k] + begin), x + (begin + offset)};
      row += whole;
    } else if (last - row >= band_step) {
      const BandStream<S, N> alone{a.values + (a.starts[k] + row), x + (row + offset)};
      const Size rows = (last - row) / band_step * band_step;
      loops.add_diagonals(&alone, 1, rows, sums + (row - begin), loops.prefetches);
      row += rows;
    }
    for (; row < last; ++row) {
      sums[row - begin] += times(a.values[a.starts[k] + row], x[row + offset]);
    }
  }
  const auto groups = static_cast<int>(divide_up(count, loops.group));
  for (int group = 0; group < groups; ++group) {
    const int first = count * group / groups;
    loops.add_diagonals(streams + first, count * (group + 1) / groups - first, whole, sums,
                        loops.prefetches);
  }
}

template <class S, class N>
void multiply_chunk(const BandLoops<S, N>& loops, const bands::Matrix<S>& a,
                    const layout::Operands<N>& k, Size begin, Size end) {
  alignas(64) N sums[tuning::band_rows];
  sum_rows(loops, a, k.x.data, begin, end, sums);
  const bool all_rows =
      a.marks == nullptr || std::count(a.marks + begin, a.marks + end, layout::apart) == 0;
  if (all_rows && k.y.stride == 1 &&
      loops.store_rows(sums, end - begin, k.alpha, k.beta, k.y.data + begin)) {
    return;
  }
  for (Size row = begin; row < end; ++row) {
    const N sum = sums[row - begin];
    if (a.has_row(row)) k(row, 0, std::isnan(sum) ? row_product(a, k.x, row, 0) : sum);
  }
}

}  // namespace

template <class S, class N>
void run(Context& context, const bands::Spmv<S, N>& k) {
  const Simd simd = context.simd();
  BandLoops<S, N> loops = band_loops<S, N>(simd);
  loops.prefetches = k.a->rows * k.a->diagonals.count * Size{sizeof(S)} >
                     context.threads() * tuning::band_cached_bytes;
  // Short runs along many diagonals are slow, so some parts stay empty if enough others remain.
  const Size run_rows = std::clamp(k.a->rows / tuning::min_band_tasks / band_step * band_step,
                                   band_step, tuning::band_rows);
  const Size unit = k.parts == Stripes(k.a->rows).count() ? Stripes::step : run_rows;
  const Size steps = divide_up(k.a->rows, unit);
  const bool single = k.operands.vectors == 1 && k.operands.x.stride == 1;
  const Size work = k.a->rows * k.a->diagonals.count * k.operands.vectors;
  context.for_each_task(k.parts, work, [k, simd, loops, unit, steps, single](Size part) {
    const Dots<N>& dots = k.operands.dots;
    DotSums<N> sums;
    const Size last = (std::min)(steps * (part + 1) / k.parts * unit, k.a->rows);
    for (Size begin = steps * part / k.parts * unit; begin < last; begin += tuning::band_rows) {
      const Size end = (std::min)(begin + tuning::band_rows, last);
      if (single) {
        multiply_chunk(loops, *k.a, k.operands, begin, end);
      } else {
        multiply_band_vectors(simd, k, begin, end);
      }
      if (dots.parts == nullptr) continue;
      sums = sums + dots_of_rows(dots, k.operands.y.data, begin, end, simd);
    }
    if (dots.parts != nullptr) dots.parts[part] = sums;
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, BandKernels>;

}  // namespace rowan::detail
