// CSR SpMV by cuSPARSE, for SpmvStrategy::cusparse.
#pragma once

#include <memory>

#include "core/kernels/csr.hpp"
#include "cuda/context.hpp"

namespace rowan::detail::cuda {

/// cuSPARSE's handle, descriptors and analysis for one matrix on one stream. They are made at the
/// first product.
class CusparseSpmv;

std::shared_ptr<CusparseSpmv> make_cusparse_spmv(int device);

/// Returns false, having done nothing, for operands that cuSPARSE is not trusted with.
template <class N, class I>
bool multiply_by_cusparse(Context& context, CusparseSpmv& state, const csr::Spmv<N, N, I>& k);

}  // namespace rowan::detail::cuda
