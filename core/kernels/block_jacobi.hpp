// The kernels of block Jacobi. They follow Anzt, Dongarra, Flegar, Higham and Quintana-Ortí,
// "Adaptive precision in block-Jacobi preconditioning for iterative sparse linear system solvers".
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/jobs.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct BlockJacobiKernels;

namespace block_jacobi {

using Index = std::int32_t;

inline constexpr int max_size = 32;

/// Each block's storage is a whole number of these.
struct alignas(16) Unit {
  unsigned char bytes[16];
};

/// The 16 bits are fixed-point: with a scale for each block, that is more accurate than `half`
/// against the block's norm, and any processor converts it quickly.
enum class Format : std::int16_t { int16, float32, float64 };

/// An inverse: `scale` times the numbers at `data`, column by column.
struct Block {
  void* data;
  double scale;
  Index first;
  std::int16_t size;
  Format format;

  /// Calls `use` with `data` as a pointer to the type of its real numbers.
  template <class N, class Use>
  ROWAN_HD void visit(const Use& use) const {
    if (format == Format::int16) {
      use(static_cast<std::int16_t*>(data));
    } else if (is_single<N> || format == Format::float32) {
      use(static_cast<float*>(data));
    } else if constexpr (!is_single<N>) {
      use(static_cast<double*>(data));
    }
  }
};

template <class N, class T>
ROWAN_HD N element(const T* data, Size k) {
  if constexpr (is_complex<N>) {
    return {static_cast<Real<N>>(data[2 * k]), static_cast<Real<N>>(data[2 * k + 1])};
  } else {
    return static_cast<N>(data[k]);
  }
}

/// Marks with 1 each row whose columns are not those of the row before. Such a row begins a node.
struct MarkNodes {
  using Family = BlockJacobiKernels;
  csr::Pattern<Index> a;
  Index* marks;

  ROWAN_HD void operator()(At at) const {
    const Size begin = a.row_offsets[at.row];
    const Size length = a.row_offsets[at.row + 1] - begin;
    bool same = at.row > 0 && begin - a.row_offsets[at.row - 1] == length;
    for (Size k = begin; same && k < begin + length; ++k) {
      same = a.col_indices[k] == a.col_indices[k - length];
    }
    marks[at.row] = same ? 0 : 1;
  }
};

/// Marks the first row of each block in a stretch of about `length` rows. A block takes as many
/// whole nodes as fit.
struct MarkBlocks {
  using Family = BlockJacobiKernels;
  const Index* nodes;
  Size rows;
  Size length;
  Size most;
  Index* marks;

  /// Where a block that may not go beyond `limit` ends.
  ROWAN_HD Size cut(Size limit) const {
    if (limit >= rows) return rows;
    for (Size row = limit; row >= 0 && row > limit - most; --row) {
      if (nodes[row] != 0) return row;
    }
    return limit;
  }

  ROWAN_HD void operator()(At at) const {
    const Size end = cut((at.row + 1) * length);
    for (Size row = cut(at.row * length), next = row; row < end; ++row) {
      marks[row] = row == next ? 1 : 0;
      if (row == next) next = row + most >= end ? end : cut(row + most);
    }
  }
};

/// Inverts a block into `staged`, from `most` times its first row on, and chooses its format. It
/// writes the units of storage that this takes; for a singular block, -1 less the row at fault.
template <class N>
struct Invert {
  using Family = BlockJacobiKernels;
  using W = Wide<N>;

  /// What a row of the block and the same row of its inverse amount to.
  struct Sizes {
    double row;
    double inverse_row;
    double largest;
    double cancellation;
  };

  csr::Pattern<Index> a;
  const N* values;
  const Index* starts;
  int most;
  /// The limit for ‖E‖ ‖A‖, where E is the error that a shorter format adds.
  double tolerance;
  N* staged;
  Block* blocks;
  Size* units;

  static Size bytes(Size most) {
    return most * static_cast<Size>(sizeof(Sizes)) + 2 * most * most * static_cast<Size>(sizeof(W));
  }

  template <class Lanes>
  ROWAN_HD void operator()(Lanes lanes, Size job, void* room) const {
    const Size first = starts[job];
    const int size = static_cast<int>(starts[job + 1] - first);
    auto* const sizes = static_cast<Sizes*>(room);
    const SmallSystem<W> system{reinterpret_cast<W*>(sizes + most), size, 2 * size};
    system.load(lanes, a, values, [first](int k) { return first + k; }, 0);
    int bad = system.solve(lanes);
    for (int i = lanes.rank(); bad < 0 && i < size; i += Lanes::count) {
      sizes[i] = stage_row(system, first, i);
    }
    lanes.sync();
    if (lanes.rank() != 0) return;

    Sizes all{};
    for (int i = 0; bad < 0 && i < size; ++i) {
      const Sizes& one = sizes[i];
      if (!(one.cancellation < system.hopeless) || !is_finite(one.inverse_row)) bad = i;
      all = {larger(all.row, one.row), larger(all.inverse_row, one.inverse_row),
             larger(all.largest, one.largest), 0};
    }
    const Block block = choose(all, first, size);
    const int bytes = (is_complex<N> ? 4 : 2) << static_cast<int>(block.format);
    blocks[job] = block;
    units[job] = bad >= 0 ? -1 - (first + bad) : (size * size * bytes + 15) / 16;
  }

  ROWAN_HD static double larger(double one, double other) { return one > other ? one : other; }

  ROWAN_HD Sizes stage_row(const SmallSystem<W>& system, Size first, int i) const {
    const int size = system.size;
    Sizes sizes{};
    for (int j = 0; j < size; ++j) {
      const N entry = cast<N>(system(j, size + i));
      staged[first * most + Size{j} * size + i] = entry;
      sizes.inverse_row += rough_size(entry);
      sizes.largest = larger(sizes.largest, rough_size(entry));
    }
    const Size end = a.row_offsets[first + i + 1];
    for (Size k = csr::lower_bound(a.col_indices, a.row_offsets[first + i], end, first);
         k < end && a.col_indices[k] < first + size; ++k) {
      const int j = static_cast<int>(a.col_indices[k] - first);
      sizes.row += rough_size(values[k]);
      sizes.cancellation += rough_size(values[k]) * rough_size(system(i, size + j));
    }
    return sizes;
  }

  ROWAN_HD Block choose(const Sizes& all, Size first, int size) const {
    Block block{nullptr, 1, static_cast<Index>(first), static_cast<std::int16_t>(size),
                is_single<N> ? Format::float32 : Format::float64};
    // The scale has to leave room for the vector that it multiplies.
    const double limit = is_single<N> ? 0x1p60 : 0x1p480;
    if (all.largest > limit || all.largest < 1 / limit) return block;
    const double step = static_cast<Real<N>>(all.largest / 32767);
    if ((is_complex<N> ? 1.0 : 0.5) * step * size * all.row < tolerance) {
      block.format = Format::int16;
      block.scale = step;
    } else if (!is_single<N> && epsilon<float> * all.inverse_row * all.row < tolerance) {
      block.format = Format::float32;
      block.scale = all.largest;
    }
    return block;
  }
};

/// The first row at fault, and the number of blocks in each format.
struct Tally : Reduction<BlockJacobiKernels, Both<FirstRow, Several<Size, 3>>> {
  const Block* blocks;
  const Size* units;

  ROWAN_HD Sum operator()(At at, const State& /*state*/) const {
    const Format format = blocks[at.row].format;
    return {units[at.row] < 0 ? FirstRow{-1 - units[at.row]} : FirstRow{},
            {{format == Format::int16 ? 1 : 0, format == Format::float32 ? 1 : 0,
              format == Format::float64 ? 1 : 0}}};
  }
};

/// Moves a row of a staged inverse into its format, and its block from `chosen` to `blocks`.
template <class N>
struct Store {
  using Family = BlockJacobiKernels;
  const Index* block_of;
  const Block* chosen;
  const Size* offsets;
  const Real<N>* staged;
  int most;
  Unit* storage;
  Block* blocks;

  ROWAN_HD void operator()(At at) const {
    constexpr int parts = is_complex<N> ? 2 : 1;
    const Index index = block_of[at.row];
    Block block = chosen[index];
    block.data = storage + offsets[index];
    if (at.row == block.first) blocks[index] = block;
    const Real<N>* const from = staged + Size{block.first} * most * parts;
    const double factor = 1 / block.scale;
    block.visit<N>([&](auto* to) {
      for (Size j = 0; j < block.size; ++j) {
        const Size k = (j * block.size + at.row - block.first) * parts;
        for (int part = 0; part < parts; ++part) put(to[k + part], factor * from[k + part]);
      }
    });
  }

  template <class T>
  ROWAN_HD static void put(T& to, double value) {
    to = static_cast<T>(sizeof(T) == 2 ? value + std::copysign(0.5, value) : value);
  }
};

/// y = M x, or Mᴴ x. Neighbouring rows read neighbouring numbers.
template <class N>
struct Apply {
  using Family = BlockJacobiKernels;
  const Index* block_of;
  const Block* blocks;
  Size block_count;
  bool adjoint;
  View<const N> x;
  View<N> y;

  ROWAN_HD void operator()(At at) const {
    const Block block = blocks[block_of[at.row]];
    const int size = block.size;
    const int i = static_cast<int>(at.row - block.first);
    const int start = adjoint ? i * size : i;
    const int step = adjoint ? 1 : size;
    const auto scale = static_cast<Real<N>>(block.scale);
    const View<const N> own{&x(block.first, at.col), x.stride};
    N sum{};
    block.visit<N>([&](const auto* data) {
#if defined(__CUDA_ARCH__)
#pragma unroll 8
#endif
      for (int j = 0; j < size; ++j) {
        const N entry = element<N>(data, start + j * step);
        sum += (adjoint ? conjugate(entry) : entry) * (scale * own(j, 0));
      }
    });
    y[at] = sum;
  }
};

template <class N>
using Kernels = List<Jobs<Invert<N>>, Map<Store<N>>, Map<Apply<N>>>;

}  // namespace block_jacobi

struct BlockJacobiKernels {
  static constexpr std::size_t id = 54;
  using Kernels = Join<
      List<Map<block_jacobi::MarkNodes>, Map<block_jacobi::MarkBlocks>, Sweep<block_jacobi::Tally>>,
      ForEachValue<block_jacobi::Kernels>>;
};

}  // namespace rowan::detail
