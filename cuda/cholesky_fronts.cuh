// The multifrontal factorization of one level of the tree. A block holds one tile of a front in
// registers, from its assembly until it is final, and waits for the tiles to its left by their
// marks. Blocks draw tiles by ticket, so those belong to blocks that are running.
#pragma once

#include "core/kernels/cholesky.hpp"
#include "cuda/launch.cuh"

namespace rowan::detail::cuda::fronts {

using cholesky::Supernode;
using cholesky::Tile;

/// A square of threads, each with a square of entries, covers a tile. Two panels of `side` columns
/// fit the 48 KB of shared memory that every architecture has, in every type.
inline constexpr int side = 16;
inline constexpr int each = Tile::edge / side;
inline constexpr int threads = side * side;

template <class N>
struct Level {
  cholesky::Structure structure;
  const Tile* tiles;
  const Size* complement_offsets;
  N* values;
  N* complements;
  /// These start at 0: the tickets drawn, and for each row of tiles how many of them are final.
  int* drawn;
  int* marks;
};

/// Reads what another block of this launch may have written, past the first-level cache.
template <class N>
__device__ N load_fresh(const N* address) {
  if constexpr (is_complex<N>) {
    return {__ldcg(&address->re), __ldcg(&address->im)};
  } else {
    return __ldcg(address);
  }
}

/// Where an entry lies in a lower triangle that is stored column by column.
__device__ inline Size in_triangle(Size order, Size row, Size col) {
  return col * (2 * order - col - 1) / 2 + row;
}

template <class N>
class TileWork {
 public:
  using Panel = N[side][Tile::edge];

  __device__ TileWork(const Level<N>& level, const Tile& tile, Panel& a, Panel& b)
      : level_(level),
        tile_(tile),
        node_(level.structure.supernodes[tile.supernode]),
        panel_(level.values + node_.panel),
        a_(a),
        b_(b) {}

  /// The matrix's entries, and the children's Schur complements.
  __device__ void assemble() {
    for_each_entry([&](int r, int c, int i, int j) {
      sums_[r][c] = is_stored(i, j) && j < node_.width ? load_fresh(entry(i, j)) : N{};
    });
    __shared__ int in_child[2][Tile::edge];
    for (int s = node_.child; s >= 0;) {
      const Supernode child = level_.structure.supernodes[s];
      if (const int k = static_cast<int>(threadIdx.x); k < 2 * Tile::edge) {
        const int place = (k < Tile::edge ? first_row() : first_col()) + k % Tile::edge;
        const std::int32_t* const places = level_.structure.in_parent + child.rows;
        const int at = cholesky::first_from(places, child.below, place);
        in_child[k / Tile::edge][k % Tile::edge] =
            at < child.below && places[at] == place ? at : -1;
      }
      __syncthreads();
      const N* const complement = level_.complements + level_.complement_offsets[s];
      for_each_entry([&](int r, int c, int /*i*/, int /*j*/) {
        const int i = in_child[0][top() + r * side], j = in_child[1][left() + c * side];
        if (j >= 0 && i >= j) sums_[r][c] += complement[in_triangle(child.below, i, j)];
      });
      __syncthreads();
      s = child.sibling;
    }
  }

  /// Subtracts the products of the panel's columns to the left of the tile.
  __device__ void subtract_earlier() {
    const int depth = min(first_col(), node_.width);
    for (int start = 0; start < depth; start += Tile::edge) {
      await(tile_.row, start / Tile::edge);
      const int end = min(start + Tile::edge, depth);
      N next_a[each], next_b[each];
      fetch(first_row(), start, next_a);
      fetch(first_col(), start, next_b);
      for (int from = start; from < end; from += side) {
        stage(next_a, a_);
        stage(next_b, b_);
        __syncthreads();
        if (from + side < end) {
          fetch(first_row(), from + side, next_a);
          fetch(first_col(), from + side, next_b);
        }
#pragma unroll 4
        for (int p = 0; p < side; ++p) {
          for_each_entry([&](int r, int c, int /*i*/, int /*j*/) {
            sums_[r][c] -= a_[p][top() + r * side] * conjugate(b_[p][left() + c * side]);
          });
        }
        __syncthreads();
      }
    }
  }

  /// Makes the tile's columns of L final one by one, and takes each from those to its right.
  __device__ void eliminate() {
    const int pivots = node_.width - first_col();
    if (pivots <= 0) return;
    const bool is_diagonal = tile_.row == tile_.col;
    if (!is_diagonal) await(tile_.col, tile_.col);
#pragma unroll
    for (int group = 0; group < each; ++group) {
      const int count = min(side, pivots - group * side);
      if (count <= 0) break;
      if (!is_diagonal) {
        N triangle[each];
        fetch(first_col(), first_col() + group * side, triangle);
        stage(triangle, b_);
      }
#pragma unroll 1
      for (int p = 0; p < count; ++p) eliminate_column(group, p, is_diagonal);
      __syncthreads();
    }
  }

  __device__ void store() {
    N* const complement = level_.complements + level_.complement_offsets[tile_.supernode];
    for_each_entry([&](int r, int c, int i, int j) {
      if (!is_stored(i, j)) return;
      const int width = node_.width;
      *(j < width ? entry(i, j) : complement + in_triangle(node_.below, i - width, j - width)) =
          sums_[r][c];
    });
    if (first_col() >= node_.width) return;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(marks() + tile_.row, tile_.col + 1);
  }

 private:
  __device__ static int top() { return static_cast<int>(threadIdx.x) % side; }
  __device__ static int left() { return static_cast<int>(threadIdx.x) / side; }
  __device__ int first_row() const { return tile_.row * Tile::edge; }
  __device__ int first_col() const { return tile_.col * Tile::edge; }
  __device__ int* marks() const { return level_.marks + tile_.earlier_rows; }
  __device__ N* entry(int i, int j) const { return panel_ + j * node_.height() + i; }
  __device__ bool is_stored(int i, int j) const { return j <= i && i < node_.width + node_.below; }

  /// Calls `body(r, c, i, j)` for `sums_[r][c]`, which is entry (i, j) of the front.
  template <class Body>
  __device__ void for_each_entry(const Body& body) const {
#pragma unroll
    for (int k = 0; k < each * each; ++k) {
      const int r = k % each, c = k / each;
      body(r, c, first_row() + top() + r * side, first_col() + left() + c * side);
    }
  }

  /// Waits for the tiles of a column in `row`, and in the row of this tile's diagonal.
  __device__ void await(int row, int col) const {
    if (threadIdx.x < 2) {
      const volatile int* const mark = marks() + (threadIdx.x == 0 ? row : tile_.col);
      while (*mark <= col) {
      }
      __threadfence();
    }
    __syncthreads();
  }

  /// This thread's share of `side` columns of L, with zeros for what L does not have.
  __device__ void fetch(int row, int col, N (&share)[each]) const {
    const int j = col + left();
#pragma unroll
    for (int r = 0; r < each; ++r) {
      const int i = row + top() + r * side;
      share[r] = is_stored(i, j) && j < node_.width ? load_fresh(entry(i, j)) : N{};
    }
  }

  __device__ static void stage(const N (&share)[each], Panel& panel) {
#pragma unroll
    for (int r = 0; r < each; ++r) panel[left()][top() + r * side] = share[r];
  }

  /// `a_[p]` gets the column before it is divided. Off the diagonal, `b_[p]` has that of L's
  /// diagonal tile.
  __device__ __forceinline__ void eliminate_column(int group, int p, bool is_diagonal) {
    if (left() == p) {
#pragma unroll
      for (int r = 0; r < each; ++r) a_[p][top() + r * side] = sums_[r][group];
    }
    __syncthreads();
    const int pivot = group * side + p;
    const Real<N> root = is_diagonal ? std::sqrt(real_part(a_[p][pivot])) : real_part(b_[p][pivot]);
    const Real<N> inverse = 1 / root;
    N column[each];
#pragma unroll
    for (int r = 0; r < each; ++r) column[r] = inverse * a_[p][top() + r * side];
#pragma unroll
    for (int c = group; c < each; ++c) {
      const int j = left() + c * side;
      if (j <= pivot) continue;
      const N weight = conjugate(is_diagonal ? inverse * a_[p][j] : b_[p][j]);
#pragma unroll
      for (int r = 0; r < each; ++r) sums_[r][c] -= column[r] * weight;
    }
    if (left() != p) return;
#pragma unroll
    for (int r = 0; r < each; ++r) sums_[r][group] = column[r];
    if (is_diagonal && top() == p) sums_[group][group] = cast<N>(root);
  }

  const Level<N>& level_;
  const Tile tile_;
  const Supernode node_;
  N* const panel_;
  Panel& a_;
  Panel& b_;
  N sums_[each][each];
};

/// One block for each tile of the level.
template <class N>
__global__ __launch_bounds__(threads, sizeof(N) > 8 ? 1 : 2) void factorize_level(Level<N> level) {
  __shared__ typename TileWork<N>::Panel a, b;
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(level.drawn, 1);
  __syncthreads();
  TileWork<N> work(level, level.tiles[ticket], a, b);
  work.assemble();
  work.subtract_earlier();
  work.eliminate();
  work.store();
}

}  // namespace rowan::detail::cuda::fronts
