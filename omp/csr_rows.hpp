// The inner loops of CSR SpMV, which exist once for each instruction set.
#pragma once

#include <cstdint>

#include "core/kernels/csr.hpp"
#include "omp/prefetch.hpp"
#include "omp/simd.hpp"

namespace rowan::detail::omp {

/// Both work on one vector: the first column of x and y.
template <class S, class N, class I>
struct RowKernels {
  /// Finishes the rows `begin` to `end`.
  void (*rows)(const csr::Spmv<S, N, I>& k, Size begin, Size end);
  /// The sum of products over the entries `begin` to `end`.
  N (*entries)(const csr::Spmv<S, N, I>& k, Size begin, Size end);
};

#if defined(ROWAN_X86)

// For real types, and an x with stride 1.
namespace avx2 {
template <class S, class N>
RowKernels<S, N, std::int32_t> row_kernels();
}
namespace avx512 {
template <class S, class N>
RowKernels<S, N, std::int32_t> row_kernels();
}

/// Finishes the rows `begin` to `end` of all vectors, with any stride. Returns false, and does
/// nothing, if they are too few for the registers.
template <class S, class N>
bool multiply_vectors(Simd simd, const csr::Spmv<S, N, std::int32_t>& k, Size begin, Size end);

#endif

}  // namespace rowan::detail::omp
