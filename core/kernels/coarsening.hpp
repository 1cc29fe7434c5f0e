// The kernels that choose a coarse level's unknowns from the graph of strong couplings.
//
// A node that takes part has itself among its neighbours. One that is left to the smoother has no
// neighbours, and is nobody's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/structure.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct CoarseningKernels;

namespace amg {

using Int = std::int32_t;
using Graph = csr::Pattern<Int>;

/// A number below 2^31 that no other index has. Ties that were broken by the index itself would
/// settle a few nodes of a regular grid in each round.
ROWAN_HD inline std::uint32_t shuffled(Size index) {
  constexpr std::uint32_t mask = 0x7fffffff;
  std::uint32_t bits = ((static_cast<std::uint32_t>(index) + 1) * 0x9e3779b1U) & mask;
  bits = ((bits ^ (bits >> 15)) * 0x85ebca6bU) & mask;
  bits = ((bits ^ (bits >> 13)) * 0xc2b2ae35U) & mask;
  return bits ^ (bits >> 16);
}

inline constexpr int largest_block = 6;

/// For each block size, the rows that are not the first of a block and have other columns than the
/// row before.
struct CountRagged : Reduction<CoarseningKernels, Several<Int, largest_block + 1>> {
  Graph a;

  ROWAN_HD Sum operator()(At at, const Sum& /*state*/) const {
    const auto row = static_cast<Int>(at.row);
    if (row == 0) return {};
    const Int begin = a.row_offsets[row], length = a.row_offsets[row + 1] - begin;
    bool same = length == begin - a.row_offsets[row - 1];
    for (Int k = begin; same && k < begin + length; ++k) {
      same = a.col_indices[k] == a.col_indices[k - length];
    }
    Sum ragged;
    for (int size = 2; size <= largest_block; ++size) {
      ragged.sums[size] = !same && row % size != 0 ? 1 : 0;
    }
    return ragged;
  }
};

/// The multiplications of a sparse product, from one entry in each run of `step`, a power of 2.
struct CountProducts : Reduction<CoarseningKernels, Size> {
  const Int* left_cols;
  const Int* right_offsets;
  Int step;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    const Int col = left_cols[at.row * step + (shuffled(at.row) & (step - 1))];
    return Size{step} * (right_offsets[col + 1] - right_offsets[col]);
  }
};

// Aggregates grow around roots that lie three or more edges apart (Bell, Dalton and Olson, SIAM J.
// Sci. Comput. 34, 2012). A node's key is one of these two, or else its rank among the undecided.
inline constexpr std::uint32_t no_root = 0;
inline constexpr std::uint32_t root = 0xffffffff;

/// The aggregate of a node that has none.
inline constexpr Int alone = -1;

/// A root needs a neighbour besides itself.
struct StartKeys {
  using Family = CoarseningKernels;
  Graph graph;
  std::uint32_t *keys, *nearby;

  ROWAN_HD void operator()(At at) const {
    const Int length = graph.row_offsets[at.row + 1] - graph.row_offsets[at.row];
    nearby[at.row] = keys[at.row] = length < 2 ? no_root : shuffled(at.row) + 1;
  }
};

ROWAN_HD inline std::uint32_t largest_around(const Graph& graph, Size row,
                                             const std::uint32_t* keys) {
  std::uint32_t largest = no_root;
  for (Int k = graph.row_offsets[row]; k < graph.row_offsets[row + 1]; ++k) {
    const std::uint32_t key = keys[graph.col_indices[k]];
    largest = key > largest ? key : largest;
  }
  return largest;
}

/// The largest key among a node's neighbours. It is final once it is `root` or `no_root`.
struct SpreadKeys {
  using Family = CoarseningKernels;
  Graph graph;
  const std::uint32_t* keys;
  std::uint32_t* nearby;

  ROWAN_HD void operator()(At at) const {
    if (nearby[at.row] == root || nearby[at.row] == no_root) return;
    nearby[at.row] = largest_around(graph, at.row, keys);
  }
};

/// Counts the nodes that stay undecided.
struct DecideRoots : Reduction<CoarseningKernels, Size> {
  Graph graph;
  const std::uint32_t* nearby;
  std::uint32_t* keys;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    const std::uint32_t key = keys[at.row];
    if (key == root || key == no_root) return 0;
    const std::uint32_t largest =
        nearby[at.row] == root ? root : largest_around(graph, at.row, nearby);
    if (largest != root && largest != key) return 1;
    keys[at.row] = largest == root ? no_root : root;
    return 0;
  }
};

struct MarkRoots {
  using Family = CoarseningKernels;
  const std::uint32_t* keys;
  Int* marks;

  ROWAN_HD void operator()(At at) const { marks[at.row] = keys[at.row] == root ? 1 : 0; }
};

/// Gives each root, and each of its neighbours, the root's number.
struct GatherAroundRoots {
  using Family = CoarseningKernels;
  Graph graph;
  const std::uint32_t *keys, *nearby;
  const Int* numbers;
  Int* aggregates;

  ROWAN_HD void operator()(At at) const {
    aggregates[at.row] = alone;
    if (nearby[at.row] != root) return;
    Size chosen = at.row;
    for (Int k = graph.row_offsets[at.row];
         keys[chosen] != root && k < graph.row_offsets[at.row + 1]; ++k) {
      chosen = graph.col_indices[k];
    }
    aggregates[at.row] = numbers[chosen];
  }
};

/// A node that is alone joins the aggregate to which it is tied most. Counts those that join, and
/// those that are still waiting.
struct JoinAggregates : Reduction<CoarseningKernels, Both<Size, Size>> {
  Graph graph;
  const float* weights;
  const Int* before;
  Int* after;

  ROWAN_HD Sum operator()(At at, const Sum& /*state*/) const {
    // Adding up the ties takes the square of a row's length.
    constexpr Int longest = 64;
    const Int begin = graph.row_offsets[at.row], end = graph.row_offsets[at.row + 1];
    Int best = after[at.row] = before[at.row];
    if (best != alone || begin == end) return {};
    float strongest = -1;
    for (Int k = begin; k < end; ++k) {
      const Int aggregate = before[graph.col_indices[k]];
      if (aggregate == alone || aggregate == best) continue;
      float tie = weights[k];
      for (Int other = k + 1; end - begin <= longest && other < end; ++other) {
        if (before[graph.col_indices[other]] == aggregate) tie += weights[other];
      }
      // Equal ties that differ by rounding go to the first on every executor.
      if (tie > 1.001F * strongest) {
        strongest = tie;
        best = aggregate;
      }
    }
    after[at.row] = best;
    return {best != alone ? 1 : 0, best == alone ? 1 : 0};
  }
};

/// Marks the rows whose nodes have an aggregate, and notes it.
struct RowAggregates {
  using Family = CoarseningKernels;
  const Int* of_node;
  Int block;
  Int *of_row, *marks;

  ROWAN_HD void operator()(At at) const {
    of_row[at.row] = of_node[static_cast<Int>(at.row) / block];
    marks[at.row] = of_row[at.row] != alone ? 1 : 0;
  }
};

/// Each element becomes a run of as many as there are columns, from `factor` times itself on.
struct Widen {
  using Family = CoarseningKernels;
  const Int* from;
  Int factor;
  Int* to;

  ROWAN_HD void operator()(At at) const {
    to[at.flat] = factor * from[at.row] + static_cast<Int>(at.col);
  }
};

// PMIS (De Sterck, Yang and Heys, SIAM J. Matrix Anal. Appl. 27, 2006). A node's state is one of
// these two, or else the number of nodes that depend on it.
inline constexpr Int fine = 0;
inline constexpr Int coarse = -1;

struct CountDependants {
  using Family = CoarseningKernels;
  const Int* reverse_offsets;
  Int* states;

  ROWAN_HD void operator()(At at) const {
    const Int length = reverse_offsets[at.row + 1] - reverse_offsets[at.row];
    states[at.row] = length > 0 ? length - 1 : fine;
  }
};

/// A node that outranks its undecided neighbours, in both directions, becomes coarse.
struct ChooseCoarse {
  using Family = CoarseningKernels;
  Graph graph, reverse;
  const Int* before;
  Int* after;

  ROWAN_HD bool leads(const Graph& edges, Size row) const {
    for (Int k = edges.row_offsets[row]; k < edges.row_offsets[row + 1]; ++k) {
      const Int other = edges.col_indices[k];
      if (before[other] > before[row]) return false;
      if (before[other] == before[row] && shuffled(other) > shuffled(row)) return false;
    }
    return true;
  }

  ROWAN_HD void operator()(At at) const {
    const Int state = before[at.row];
    after[at.row] = state > 0 && leads(graph, at.row) && leads(reverse, at.row) ? coarse : state;
  }
};

/// A node that depends on a coarse one becomes fine. Counts those that stay undecided.
struct ChooseFine : Reduction<CoarseningKernels, Size> {
  Graph graph;
  const Int* before;
  Int* after;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    Int state = before[at.row];
    for (Int k = graph.row_offsets[at.row]; state > 0 && k < graph.row_offsets[at.row + 1]; ++k) {
      if (before[graph.col_indices[k]] == coarse) state = fine;
    }
    after[at.row] = state;
    return state > 0 ? 1 : 0;
  }
};

struct MarkCoarse {
  using Family = CoarseningKernels;
  const Int* states;
  Int* marks;

  ROWAN_HD void operator()(At at) const { marks[at.row] = states[at.row] == coarse ? 1 : 0; }
};

/// Marks a coarse node's edge to itself, and a fine one's edges to coarse nodes.
struct MarkDirect {
  using Family = CoarseningKernels;
  const Int* cols;
  const Int* states;
  Int* marks;

  ROWAN_HD void operator()(Size row, Size entry) const {
    const Int col = cols[entry];
    marks[entry] = (states[row] == coarse ? col == row : states[col] == coarse) ? 1 : 0;
  }
};

}  // namespace amg

struct CoarseningKernels {
  static constexpr std::size_t id = 66;
  using Kernels = List<Sweep<amg::CountRagged>, Sweep<amg::CountProducts>, Map<amg::StartKeys>,
                       Map<amg::SpreadKeys>, Sweep<amg::DecideRoots>, Map<amg::MarkRoots>,
                       Map<amg::GatherAroundRoots>, Sweep<amg::JoinAggregates>,
                       Map<amg::RowAggregates>, Map<amg::Widen>, Map<amg::CountDependants>,
                       Map<amg::ChooseCoarse>, Sweep<amg::ChooseFine>, Map<amg::MarkCoarse>,
                       Map<structure::EntryRun<amg::Int, amg::MarkDirect>>>;
};

}  // namespace rowan::detail
