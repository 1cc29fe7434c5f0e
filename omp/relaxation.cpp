#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/block_jacobi.hpp"
#include "core/kernels/gauss_seidel.hpp"
#include "core/kernels/isai.hpp"
#include "omp/relaxation_tuning.hpp"
#include "omp/sweep.hpp"

#if defined(ROWAN_X86)
#include "omp/widen_avx2.hpp"
#endif

namespace rowan::detail {
namespace omp {
namespace {

/// Multiplies `Rows` rows of a block at a time. The last strip may overlap the one before.
template <int Rows, class N, class T>
void multiply_block_strips(const T* data, Size size, const N* x, View<N> y) {
  for (Size next = 0; next < size; next += Rows) {
    const Size first = (std::min)(next, size - Rows);
    N sums[Rows]{};
    const T* column = data + first * (is_complex<N> ? 2 : 1);
    for (Size j = 0; j < size; ++j, column += size * (is_complex<N> ? 2 : 1)) {
      for (int i = 0; i < Rows; ++i) sums[i] += block_jacobi::element<N>(column, i) * x[j];
    }
    for (int i = 0; i < Rows; ++i) y(first + i, 0) = sums[i];
  }
}

#if defined(ROWAN_X86)
/// The same in doubles, with `Count` registers of four rows.
template <int Count, class T>
ROWAN_AVX2 void multiply_block_strips_avx2(const T* data, Size size, const double* x,
                                           View<double> y) {
  constexpr Size rows = Size{4} * Count;
  for (Size next = 0; next < size; next += rows) {
    const Size first = (std::min)(next, size - rows);
    __m256d sums[Count]{};
    for (Size j = 0; j < size; ++j) {
      for (Size k = 0; k < Count; ++k) {
        const T* const four = data + j * size + first + 4 * k;
        __m256d entries;
        if constexpr (std::is_same_v<T, std::int16_t>) {
          const __m128i packed = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(four));
          entries = _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(packed));
        } else {
          entries = avx2::load_wide(four);
        }
        sums[k] = _mm256_fmadd_pd(entries, _mm256_set1_pd(x[j]), sums[k]);
      }
    }
    double totals[rows];
    for (Size k = 0; k < Count; ++k) _mm256_storeu_pd(totals + 4 * k, sums[k]);
    for (Size i = 0; i < rows; ++i) y(first + i, 0) = totals[i];
  }
}
#endif

template <class N>
void multiply_jacobi_block([[maybe_unused]] Simd simd, const block_jacobi::Block& block,
                           View<const N> x, View<N> y) {
  constexpr int rows = tuning::block_strip_bytes / static_cast<int>(sizeof(N));
  N scaled[block_jacobi::max_size];
  for (int j = 0; j < block.size; ++j) scaled[j] = static_cast<Real<N>>(block.scale) * x(j, 0);
  block.visit<N>([&](const auto* data) {
#if defined(ROWAN_X86)
    if constexpr (std::is_same_v<N, double>) {
      if (simd != Simd::none && block.size >= 4) {
        if (block.size >= 16) return multiply_block_strips_avx2<4>(data, block.size, scaled, y);
        return multiply_block_strips_avx2<1>(data, block.size, scaled, y);
      }
    }
#endif
    if (block.size >= rows) return multiply_block_strips<rows>(data, block.size, scaled, y);
    multiply_block_strips<1>(data, block.size, scaled, y);
  });
}

}  // namespace

template <class Body>
void run(Context& context, const Jobs<Body>& k) {
  const Size draws = (k.count + tuning::jobs_per_draw - 1) / tuning::jobs_per_draw;
  const Size workers = (std::min<Size>)(context.threads(), draws);
  const Size pitch = (k.bytes / 128 + 2) * 128;  // no two workers share a cache line
  const Context::Scratch rooms(context, static_cast<std::size_t>(workers * pitch));
  std::atomic<Size> next = 0;
  context.for_each_task(workers, k.count * (k.bytes / 8), [&](Size worker) {
    for (Size draw = next++; draw < draws; draw = next++) {
      const Size end = (std::min)((draw + 1) * tuning::jobs_per_draw, k.count);
      for (Size job = draw * tuning::jobs_per_draw; job < end; ++job) {
        k.body(OneLane{}, job, rooms.as<char>() + worker * pitch);
      }
    }
  });
}

/// Block by block, where the body goes row by row.
template <class N>
void run(Context& context, const Map<block_jacobi::Apply<N>>& k) {
  const block_jacobi::Apply<N>& apply = k.body;
  const Size tasks = (std::min)(RowTasks(k.rows).count(), apply.block_count);
  context.for_each_task(tasks, k.rows * k.cols * (k.rows / apply.block_count), [&](Size task) {
    const Size end = apply.block_count * (task + 1) / tasks;
    for (Size index = apply.block_count * task / tasks; index < end; ++index) {
      const block_jacobi::Block& block = apply.blocks[index];
      for (Size col = 0; col < k.cols; ++col) {
        if (apply.adjoint) {
          for (Size row = block.first; row < block.first + block.size; ++row) apply({row, col, 0});
        } else {
          multiply_jacobi_block<N>(context.simd(), block,
                                   {&apply.x(block.first, col), apply.x.stride},
                                   {&apply.y(block.first, col), apply.y.stride});
        }
      }
    }
  });
}

/// On a grid each row waits for the one before, so one thread takes them all.
void run(Context& /*context*/, const gauss_seidel::Colour& k) { k.row_by_row(); }

}  // namespace omp

template struct FamilyTable<omp::Context, BlockJacobiKernels>;
template struct FamilyTable<omp::Context, GaussSeidelKernels>;
template struct FamilyTable<omp::Context, IsaiKernels>;

}  // namespace rowan::detail
