// The dense product: BLAS where it can be used, else a blocked kernel whose tasks are tiles of C.
#include "core/kernels/gemm.hpp"

#include <algorithm>

#include "core/base/instantiate.hpp"
#include "omp/blas.hpp"
#include "omp/gemm.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace {

/// A tile's edge, and the depth of the panels that are packed for it. Both panels are on the
/// stack, in 128 KB at most.
constexpr Size tile = 64;

/// The block of sums that stays in registers: eight of 16 bytes, which every processor has.
template <class N>
constexpr int block_rows = 32 / sizeof(N);
constexpr int block_cols = 4;

/// Copies `entry(i, p)` into strips of `Width` values of i, with zeros to fill the last strip.
template <int Width, class N, class Entry>
void pack(Size count, Size depth, const Entry& entry, N* packed) {
  for (Size first = 0; first < count; first += Width) {
    const Size width = (std::min<Size>)(Width, count - first);
    for (Size p = 0; p < depth; ++p, packed += Width) {
      for (Size i = 0; i < width; ++i) packed[i] = entry(first + i, p);
      for (Size i = width; i < Width; ++i) packed[i] = N{};
    }
  }
}

template <class N>
struct Block {
  N sums[block_cols][block_rows<N>];
};

template <class N>
Block<N> multiply_strips(const N* a, const N* b, Size depth) {
  Block<N> block{};
  for (const N* end = b + depth * block_cols; b != end; a += block_rows<N>, b += block_cols) {
    for (int j = 0; j < block_cols; ++j) {
      for (int i = 0; i < block_rows<N>; ++i) block.sums[j][i] += a[i] * b[j];
    }
  }
  return block;
}

template <class N>
void multiply_tile(const blas::Gemm<N> g, Size row, Size col) {
  const Size rows = (std::min)(tile, g.m - row);
  const Size cols = (std::min)(tile, g.n - col);
  N a[tile * tile];
  N b[tile * tile];
  for (Size start = 0; start < g.k; start += tile) {
    const Size depth = (std::min)(tile, g.k - start);
    pack<block_rows<N>>(rows, depth, [&](Size i, Size p) { return g.a(row + i, start + p); }, a);
    pack<block_cols>(cols, depth, [&](Size j, Size p) { return g.b(start + p, col + j); }, b);
    for (Size left = 0; left < cols; left += block_cols) {
      for (Size top = 0; top < rows; top += block_rows<N>) {
        const Block<N> block = multiply_strips(a + top * depth, b + left * depth, depth);
        for (Size j = 0; j < (std::min<Size>)(block_cols, cols - left); ++j) {
          N* const c = g.c + (col + left + j) * g.c_stride + row + top;
          for (Size i = 0; i < (std::min<Size>)(block_rows<N>, rows - top); ++i) {
            if (start == 0) {
              blend(g.alpha, block.sums[j][i], g.beta, c[i]);
            } else {
              c[i] += g.alpha * block.sums[j][i];
            }
          }
        }
      }
    }
  }
}

}  // namespace

template <class N>
void multiply_in_task(const blas::Gemm<N>& g) {
  if (!g.own && multiply_by_blas(1, g)) return;
  for (Size col = 0; col < g.n; col += tile) {
    for (Size row = 0; row < g.m; row += tile) multiply_tile(g, row, col);
  }
}

#define ROWAN_INSTANTIATE_IN_TASK(V) template void multiply_in_task(const blas::Gemm<Plain<V>>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE_IN_TASK)
#undef ROWAN_INSTANTIATE_IN_TASK

template <class N>
void run(Context& context, const blas::Gemm<N>& g) {
  if (!g.own && multiply_by_blas(context.threads(), g)) return;
  const Size down = (g.m + tile - 1) / tile;
  const Size across = (g.n + tile - 1) / tile;
  context.for_each_task(down * across, g.m * g.n + (g.m + g.n) * g.k, [&](Size task) {
    multiply_tile(g, task % down * tile, task / down * tile);
  });
}

inline void run(Context& /*context*/, const blas::Library& k) {
  if (const char* name = blas_name()) *k.name = name;
}

}  // namespace omp

template struct FamilyTable<omp::Context, GemmKernels>;

}  // namespace rowan::detail
