// CSR times several vectors, with AVX2 and AVX-512.
#include "omp/csr_rows.hpp"

#if defined(ROWAN_X86)

#include <cstdlib>

#include "omp/spmm_tuning.hpp"
#include "omp/wide.hpp"
#include "omp/widen_avx2.hpp"

namespace rowan::detail::omp {

namespace wide::avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2
#include "omp/csr_spmm_rows.hpp"
#undef ROWAN_SET
}  // namespace wide::avx2

namespace wide::avx512 {
#define ROWAN_SET ROWAN_WIDE_AVX512
#include "omp/csr_spmm_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx512

namespace {

/// Whether most rows have nearly the columns of the row before, as in a stencil. They read x in a
/// few streams, which the hardware's prefetcher follows for free.
bool reads_x_in_streams(const csr::Pattern<std::int32_t>& a, Size begin, Size end) {
  if (end - begin < 2) return false;
  Size alike = 0;
  for (Size sample = 0; sample < tuning::spmm_samples; ++sample) {
    const std::int32_t* const offsets =
        a.row_offsets + begin + (end - begin - 1) * sample / tuning::spmm_samples;
    const Size length = offsets[1] - offsets[0];
    if (length == 0 || length != offsets[2] - offsets[1]) continue;
    const std::int32_t* const col = a.col_indices + offsets[0] + length / 4;
    if (std::abs(col[length] - col[0]) <= 8) ++alike;
  }
  return 2 * alike > tuning::spmm_samples;
}

}  // namespace

template <class S, class N>
bool multiply_vectors(Simd simd, const csr::Spmv<S, N, std::int32_t>& k, Size begin, Size end) {
  return wide::in_registers<N>(simd, k.vectors, [&](auto group) {
    const bool in_streams = reads_x_in_streams(k.a, begin, end);
    multiply_csr_rows(group, k, begin, end,
                      in_streams ? 0 : k.a.nonzeros - tuning::spmm_lookahead - 1);
  });
}

template bool multiply_vectors(Simd, const csr::Spmv<half, float, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<half, double, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<bfloat16, float, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<bfloat16, double, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<float, float, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<float, double, std::int32_t>&, Size, Size);
template bool multiply_vectors(Simd, const csr::Spmv<double, double, std::int32_t>&, Size, Size);

}  // namespace rowan::detail::omp

#endif
