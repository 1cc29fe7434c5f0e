// The pattern of L and U, as a left-looking factorization finds it a panel of columns at a time.
//
// Each row that a panel touches gets a slot, with a bit for each of the panel's columns. Earlier
// supernodes take their turns in ascending order and pass the bits on, so no search is needed.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/lu/arena.hpp"
#include "core/lu/lu_tuning.hpp"
#include "core/lu/plan.hpp"

namespace rowan::detail::lu {

/// A set of a panel's columns.
using Mask = std::uint64_t;

/// Adjacent columns of L with one pattern below their triangle.
struct Supernode {
  Index first;
  Index width;
  Index height;
  /// The first `width` are its pivots.
  Index* rows;
};

/// Columns `from` to `to` of a supernode, counted within it.
struct Piece {
  Index node;
  Index from;
  Index to;
};

/// A dense run of a column of U.
struct Segment {
  Index col;
  Index first_row;
  Index length;
};

/// Where a piece updates the panel. Rows are counted within its supernode.
struct Reach {
  /// The columns in their order, and the first row of each one's segment. Each segment ends with
  /// the piece.
  int count = 0;
  std::array<int, panel_width> cols;
  std::array<Index, panel_width> starts;
  Index least_start = 0;
  /// The slot of each row from `least_start` on. A row of the piece itself may have none.
  std::vector<Index> slots;
};

class Structure {
 public:
  Structure(const Executor& host, Index n, Size entries);

  /// Forgets the last panel's slots.
  void start_panel(Index first);

  /// Notes an entry of A in a column of the panel, and returns its row's slot.
  Index enter(Index row, int col) {
    const Index slot = slot_for(row);
    masks_[slot] |= Mask{1} << col;
    return slot;
  }

  /// The next supernode of earlier panels that updates this one, or none.
  Index next_node();

  /// Finds those of `cols` that the piece updates, and notes their fill and their segments of U.
  const Reach& spread(const Piece& piece, Mask cols);

  /// The slots of a column that has had all its updates: the rows that may be its pivot.
  std::span<Index> candidates(int col);

  /// Whether a column with so many candidates extends the last supernode.
  bool extends(int col, Size count) const;

  /// Starts a supernode, without a column yet.
  void open(int col, std::span<const Index> slots);

  /// Adds a column to the last supernode. Returns the place from which its pivot row was swapped.
  Index add_column(Index pivot_row);

  Index slots() const { return slots_; }
  Index slot_of(Index row) const { return slot_of_[row]; }
  Index row_in(Index slot) const { return row_in_[slot]; }
  bool is_candidate(Index row, int col) const {
    return slot_of_[row] != none && (masks_[slot_of_[row]] >> col & 1) != 0;
  }

  const std::vector<Supernode>& nodes() const { return nodes_; }
  const std::vector<Segment>& segments() const { return segments_; }

  /// So far, in L without its diagonal and in U with it.
  Size entries() const { return entries_; }
  double multiplications() const { return multiplications_; }

  /// Once every column has its pivot: numbers the supernodes' rows by their steps, and writes the
  /// n + 1 offsets of the rows of L + U.
  void finish(Index* row_offsets);

 private:
  Index slot_for(Index row) { return slot_of_[row] != none ? slot_of_[row] : add_slot(row); }
  Index add_slot(Index row);

  /// The column and the supernode whose pivot a row is, or none.
  std::vector<Index> step_of_, node_of_;
  std::vector<Supernode> nodes_;
  Arena<Index> node_rows_;
  std::vector<Segment> segments_;
  Size entries_ = 0;
  double multiplications_ = 0;

  // The panel.
  Index first_ = 0;
  Index slots_ = 0;
  std::vector<Index> slot_of_, row_in_;
  std::vector<Mask> masks_;
  /// The slots whose rows were no pivots when the panel began.
  std::vector<Index> open_;
  /// A heap of the supernodes that wait for their turn, and the last panel for which each did.
  std::vector<Index> waiting_, waited_for_;
  /// The columns that the last supernode has updated.
  Mask followers_ = 0;
  Reach reach_;
  std::vector<Index> candidates_;
};

}  // namespace rowan::detail::lu
