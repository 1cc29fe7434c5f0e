// What a factorization would cost, before `Auto` commits to it.
#pragma once

#include <cstdint>
#include <span>

namespace rowan::detail {

/// About the multiplications of a Cholesky factorization on the pattern of A + Aᵀ. It spends little
/// on the ordering, so a real one may need fewer.
double estimate_multiplications(std::span<const std::int32_t> row_offsets,
                                std::span<const std::int32_t> col_indices);

}  // namespace rowan::detail
