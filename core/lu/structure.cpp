#include "core/lu/structure.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>

namespace rowan::detail::lu {

Structure::Structure(const Executor& host, Index n, Size entries)
    : step_of_(static_cast<std::size_t>(n), none),
      node_of_(step_of_),
      node_rows_(host, entries),
      slot_of_(step_of_),
      row_in_(step_of_.size()),
      masks_(step_of_.size()),
      waited_for_(step_of_),
      candidates_(step_of_.size() + 1) {
  reach_.slots.resize(step_of_.size());
  nodes_.reserve(step_of_.size());
  segments_.reserve(static_cast<std::size_t>(2 * entries));
}

void Structure::start_panel(Index first) {
  for (Index slot = 0; slot < slots_; ++slot) slot_of_[row_in_[slot]] = none;
  first_ = first;
  slots_ = 0;
  followers_ = 0;
  open_.clear();
}

Index Structure::add_slot(Index row) {
  const Index slot = slots_++;
  slot_of_[row] = slot;
  row_in_[slot] = row;
  masks_[slot] = 0;
  if (const Index node = node_of_[row]; node == none) {
    open_.push_back(slot);
  } else if (waited_for_[node] != first_) {
    waited_for_[node] = first_;
    waiting_.push_back(node);
    std::push_heap(waiting_.begin(), waiting_.end(), std::greater<>());
  }
  return slot;
}

Index Structure::next_node() {
  if (waiting_.empty()) return none;
  std::pop_heap(waiting_.begin(), waiting_.end(), std::greater<>());
  const Index node = waiting_.back();
  waiting_.pop_back();
  return node;
}

const Reach& Structure::spread(const Piece& piece, Mask cols) {
  const Supernode node = nodes_[piece.node];
  Index* const slots = reach_.slots.data();
  Mask* const masks = masks_.data();
  Mask active = 0;
  std::array<Index, panel_width> start_of;
  for (Index k = piece.from; k < piece.to; ++k) {
    const Index slot = slots[k] = slot_of_[node.rows[k]];
    if (slot == none) continue;
    Mask fresh = masks[slot] & cols & ~active;
    masks[slot] &= ~cols;
    if (active == 0) reach_.least_start = k;
    active |= fresh;
    for (; fresh != 0; fresh &= fresh - 1) start_of[std::countr_zero(fresh)] = k;
  }
  reach_.count = 0;
  if (active == 0) return reach_;
  for (Index k = piece.to; k < node.height; ++k) {
    const Index slot = slots[k] = slot_for(node.rows[k]);
    masks[slot] |= active;
  }
  Size length = 0;
  for (Mask left = active; left != 0; left &= left - 1) {
    const int col = reach_.cols[reach_.count] = std::countr_zero(left);
    const Index start = reach_.starts[reach_.count++] = start_of[col];
    segments_.push_back({first_ + col, node.first + start, piece.to - start});
    length += piece.to - start;
  }
  entries_ += length;
  multiplications_ += static_cast<double>(length * (node.height - piece.to));
  if (piece.node + 1 == std::ssize(nodes_)) followers_ |= active;
  return reach_;
}

std::span<Index> Structure::candidates(int col) {
  std::size_t count = 0;
  for (const Index slot : open_) {
    candidates_[count] = slot;
    count += masks_[slot] >> col & 1;
  }
  return {candidates_.data(), count};
}

bool Structure::extends(int col, Size count) const {
  // A column that the supernode has updated has all its rows, so the count tells the rest.
  return (followers_ >> col & 1) != 0 && nodes_.back().width < supernode_width &&
         count == nodes_.back().height - nodes_.back().width;
}

void Structure::open(int col, std::span<const Index> slots) {
  Index* const rows = node_rows_.take(std::ssize(slots));
  std::transform(slots.begin(), slots.end(), rows, [&](Index slot) { return row_in_[slot]; });
  nodes_.push_back({first_ + col, 0, static_cast<Index>(slots.size()), rows});
  followers_ = 0;
}

Index Structure::add_column(Index pivot_row) {
  Supernode& node = nodes_.back();
  Index* const place = std::find(node.rows + node.width, node.rows + node.height, pivot_row);
  std::swap(*place, node.rows[node.width]);
  step_of_[pivot_row] = node.first + node.width;
  node_of_[pivot_row] = static_cast<Index>(nodes_.size() - 1);
  entries_ += node.height - node.width++;
  return static_cast<Index>(place - node.rows);
}

void Structure::finish(Index* row_offsets) {
  const std::size_t n = step_of_.size();
  // First the differences between the lengths of U's rows, in which a segment counts twice.
  std::vector<Index> next(n + 1);
  for (const Segment& segment : segments_) {
    ++next[segment.first_row];
    --next[segment.first_row + segment.length];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const Supernode& node : nodes_) {
    for (Index k = 0; k < node.height; ++k) {
      node.rows[k] = step_of_[node.rows[k]];
      next[node.rows[k]] += (std::min)(k + 1, node.width);
    }
  }
  std::exclusive_scan(next.begin(), next.end(), row_offsets, 0);
}

}  // namespace rowan::detail::lu
