// The inner loops of CSR SpMV, which exist once for each instruction set.
#pragma once

#include <cstdint>

#include "core/kernels/csr.hpp"
#include "omp/simd.hpp"
#include "omp/tuning.hpp"

#if defined(ROWAN_X86)
#include <xmmintrin.h>
#endif

namespace rowan::detail::omp {

/// Both work on one vector: the first column of x and y.
template <class S, class N, class I>
struct RowKernels {
  /// Finishes the rows `begin` to `end`.
  void (*rows)(const csr::Spmv<S, N, I>& k, Size begin, Size end);
  /// The sum of products over the entries `begin` to `end`.
  N (*entries)(const csr::Spmv<S, N, I>& k, Size begin, Size end);
};

/// Starts to load an array some way ahead of `element`. The address may lie beyond the array.
template <class T>
void prefetch_after([[maybe_unused]] const T* element) {
#if defined(ROWAN_X86)
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(element) + tuning::prefetch_entries * sizeof(T);
  _mm_prefetch(reinterpret_cast<const char*>(address),  // NOLINT(performance-no-int-to-ptr)
               _MM_HINT_T0);
#endif
}

#if defined(ROWAN_X86)

// For float and double, and an x with stride 1.
namespace avx2 {
template <class N>
RowKernels<N, N, std::int32_t> row_kernels();
}
namespace avx512 {
template <class N>
RowKernels<N, N, std::int32_t> row_kernels();
}

#endif

}  // namespace rowan::detail::omp
