// How a supernodal Cholesky factor is stored, and the schedules by which backends go through it.
#pragma once

#include <cstdint>

#include "rowan/types.hpp"

namespace rowan::detail::cholesky {

/// The first of `count` sorted numbers that is not below `wanted`, or `count`.
ROWAN_HD inline std::int32_t first_from(const std::int32_t* sorted, std::int32_t count,
                                        Size wanted) {
  const std::int32_t* at = sorted;
  while (count > 1) {
    const std::int32_t half = count / 2;
    at += at[half - 1] < wanted ? half : 0;
    count -= half;
  }
  return static_cast<std::int32_t>(at - sorted) + (count == 1 && *at < wanted ? 1 : 0);
}

/// Neighbouring columns of L that are stored with the same rows, as a column-major panel. Its
/// *front* is its own columns and then the rows below them. Above the diagonal lie zeros, or
/// numbers without a meaning.
///
/// Supernodes are numbered in a postorder. One without columns only sums what its children hand up,
/// so that no supernode has many children.
struct Supernode {
  /// Where its panel starts among the values.
  Size panel;
  /// Where its rows start in `Structure::rows` and `Structure::in_parent`.
  Size rows;
  std::int32_t first;
  std::int32_t width;
  std::int32_t below;
  /// Each is -1 for none.
  std::int32_t parent;
  std::int32_t child;
  std::int32_t sibling;

  ROWAN_HD Size height() const { return Size{width} + below; }
  /// The rows of all earlier fronts.
  ROWAN_HD Size front() const { return first + rows; }
};

/// The pattern of L, in the executor's memory.
struct Structure {
  Size columns;
  Size count;
  /// The rows of all fronts.
  Size front_rows;
  const Supernode* supernodes;
  /// The rows below each supernode's columns, sorted, and their places in its parent's front.
  const std::int32_t* rows;
  const std::int32_t* in_parent;
  /// For each column: its supernode, and its row in the caller's matrix.
  const std::int32_t* owners;
  const std::int32_t* vertices;

  /// The row of L at a place in a front.
  ROWAN_HD Size row_at(const Supernode& node, Size place) const {
    return place < node.width ? node.first + place : rows[node.rows + place - node.width];
  }

  /// Where an entry that L has lies among the values.
  ROWAN_HD Size locate(Size row, Size col) const {
    const Supernode& node = supernodes[owners[col]];
    const Size place = row - node.first < node.width
                           ? row - node.first
                           : node.width + first_from(rows + node.rows, node.below, row);
    return node.panel + (col - node.first) * node.height() + place;
  }
};

struct Range {
  std::int32_t begin;
  std::int32_t end;
};

/// A supernode, and those of the rows below it that are columns of one ancestor.
struct Source {
  std::int32_t supernode;
  Range rows;
};

/// What one host thread does at a time: a run of whole supernodes, or one tile of one panel.
struct Job {
  Range supernodes;
  std::int32_t row;
  std::int32_t col;
  /// The rows of tiles, and one more, of each earlier supernode whose tiles are jobs; -1 in a run.
  std::int32_t earlier_rows;
};

/// For an executor on the host. A supernode collects its descendants' products, so the
/// factorization needs next to no memory besides L.
struct HostSchedule {
  static constexpr Size largest_edge = 512;

  /// For each supernode, in their order.
  const Size* source_offsets;
  const Source* sources;
  /// That of the tiles, into which each panel is cut from its first row and column.
  Size edge;
  /// A job depends only on jobs that stand before it.
  Size job_count;
  const Job* jobs;
  /// What `Job::earlier_rows` would be after the last supernode.
  Size tile_rows;
};

/// A square of a front's lower triangle.
struct Tile {
  static constexpr int edge = 64;

  std::int32_t supernode;
  std::int32_t row;
  std::int32_t col;
  /// The rows of tiles in all earlier fronts.
  std::int32_t earlier_rows;
};

/// Some rows of a front.
struct Strip {
  static constexpr int edge = 32;

  std::int32_t supernode;
  std::int32_t row;
};

/// For a device. Each front hands its parent the lower triangle of its Schur complement, so fronts
/// never write to the same entry. Work in a list depends only on work that stands before it.
struct DeviceSchedule {
  /// A level is the supernodes at one depth, and the deepest comes first. The offsets of the
  /// levels' tiles lie on the host.
  Size levels;
  const Size* level_offsets;
  const Tile* tiles;
  Size tile_rows;
  /// The room for Schur complements, and where each lies in it while its parent's level runs.
  Size complement_entries;
  const Size* complements;
  /// The strips of all fronts from the leaves up, and those with columns from the roots down.
  Size upward_count;
  const Strip* upward;
  Size downward_count;
  const Strip* downward;
};

/// It has the one schedule that suits the executor's memory.
struct Layout {
  /// The values that the panels hold.
  Size entries;
  Structure structure;
  HostSchedule host;
  DeviceSchedule device;
};

}  // namespace rowan::detail::cholesky
