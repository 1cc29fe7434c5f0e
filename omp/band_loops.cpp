#include "omp/band_loops.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "omp/optimize_tuning.hpp"
#include "omp/wide.hpp"

namespace rowan::detail::omp {

namespace wide::portable {
#define ROWAN_SET
#include "omp/band_rows.hpp"
#undef ROWAN_SET
}  // namespace wide::portable

#if defined(ROWAN_X86)

namespace wide::avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2
#include "omp/band_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx2

namespace wide::avx512 {
#define ROWAN_SET ROWAN_WIDE_AVX512
#include "omp/band_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx512

#endif

template <class S, class N>
BandLoops<S, N> band_loops([[maybe_unused]] Simd simd) {
#if defined(ROWAN_X86)
  if (simd == Simd::avx512) {
    return {&wide::avx512::add_diagonals<S, N>, &wide::avx512::store_rows<N>,
            tuning::band_group_avx512};
  }
  if (simd == Simd::avx2) return {&wide::avx2::add_diagonals<S, N>, &wide::avx2::store_rows<N>};
#endif
  return {&wide::portable::add_diagonals<S, N>, &wide::portable::store_rows<N>};
}

template <class S, class N>
void multiply_band_vectors(Simd simd, const bands::Spmv<S, N>& k, Size begin, Size end) {
  wide::for_each_group<N>(simd, k.operands.vectors,
                          [&](auto group) { multiply_band_rows(group, k, begin, end); });
}

template void multiply_band_vectors(Simd, const bands::Spmv<float, float>&, Size, Size);
template void multiply_band_vectors(Simd, const bands::Spmv<float, double>&, Size, Size);
template void multiply_band_vectors(Simd, const bands::Spmv<double, double>&, Size, Size);
template BandLoops<float, float> band_loops(Simd);
template BandLoops<float, double> band_loops(Simd);
template BandLoops<double, double> band_loops(Simd);

}  // namespace rowan::detail::omp
