// The constants of block Jacobi and approximate inverses, which are the same on every executor.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::preconditioner_tuning {

/// One thread cuts this many of the largest blocks out of a stretch of rows. A stretch may end
/// with a short block.
inline constexpr Size blocks_per_stretch = 64;

/// How far a shorter format may move M A from the identity, within a block. It is a bound, which
/// rounding errors of both signs stay well below; and under 1, a definite block stays definite.
inline constexpr double storage_tolerance = 0.01;

/// A row of an approximate inverse costs the cube of its length. This admits the square of a
/// 27-point stencil.
inline constexpr Size longest_inverse_row = 128;

/// The roundings by which assembly may have left a Hermitian matrix's triangles apart.
inline constexpr double hermitian_roundings = 64;

}  // namespace rowan::detail::preconditioner_tuning
