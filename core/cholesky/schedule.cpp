// The schedules of core/kernels/supernodes.hpp.
#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "core/cholesky/analysis.hpp"
#include "core/cholesky/cholesky_tuning.hpp"

namespace rowan::detail::cholesky {
namespace {

/// Supernodes by level, and within one by number.
struct Levels {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> members;

  explicit Levels(const std::vector<std::int32_t>& levels) {
    for (const std::int32_t level : levels) {
      if (level >= count()) offsets.resize(static_cast<std::size_t>(level) + 2);
      ++offsets[level + 1];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    members.resize(static_cast<std::size_t>(offsets.back()));
    std::vector<std::int32_t> next = offsets;
    for (std::size_t s = 0; s < levels.size(); ++s) {
      members[next[levels[s]]++] = static_cast<std::int32_t>(s);
    }
  }

  Size count() const { return std::ssize(offsets) - 1; }
  std::span<const std::int32_t> operator[](Size level) const {
    return {members.data() + offsets[level], members.data() + offsets[level + 1]};
  }
};

/// Calls `body(ancestor, source)`, in the order of the sources.
template <class Body>
void for_each_source(const Supernodes& supernodes, const Body& body) {
  for (std::int32_t s = 0; s < supernodes.count(); ++s) {
    const Supernode& node = supernodes.nodes[s];
    const std::int32_t* const rows = supernodes.rows.data() + node.rows;
    for (std::int32_t begin = 0, end = 0; node.width > 0 && begin < node.below; begin = end) {
      const std::int32_t ancestor = supernodes.owners[rows[begin]];
      while (end < node.below && supernodes.owners[rows[end]] == ancestor) ++end;
      body(ancestor, Source{s, {begin, end}});
    }
  }
}

std::int32_t pieces_of(Size length, Size edge) {
  return static_cast<std::int32_t>((length + edge - 1) / edge);
}

/// One column of tiles of all fronts at a time, its diagonal first. By the time that a tile starts,
/// those that it needs are then mostly done.
void list_tiles(std::span<const std::int32_t> level, const std::vector<std::int32_t>& earlier_rows,
                std::vector<Tile>& tiles) {
  const auto edge = [&](std::int32_t s) { return earlier_rows[s + 1] - earlier_rows[s]; };
  std::vector<std::int32_t> fronts(level.begin(), level.end());
  for (std::int32_t col = 0; !fronts.empty(); ++col) {
    for (const std::int32_t s : fronts) tiles.push_back({s, col, col, earlier_rows[s]});
    for (const std::int32_t s : fronts) {
      for (std::int32_t row = col + 1; row < edge(s); ++row) {
        tiles.push_back({s, row, col, earlier_rows[s]});
      }
    }
    std::erase_if(fronts, [&](std::int32_t s) { return edge(s) == col + 1; });
  }
}

/// The light subtrees come first, the heaviest of them leading. The supernodes above them follow
/// level by level, and within a level in the order of `list_tiles`.
class JobList {
 public:
  std::vector<Job> jobs;
  std::int32_t tile_rows = 0;

  JobList(const Supernodes& supernodes, Size edge)
      : nodes_(supernodes.nodes),
        edge_(edge),
        grain_(
            (std::max)(supernodes.entries / tuning::subtree_shares, tuning::least_subtree_entries)),
        weights_(nodes_.size()),
        levels_(nodes_.size()) {
    for (std::int32_t s = 0; s < supernodes.count(); ++s) {
      weights_[s] += nodes_[s].height() * nodes_[s].width;
      if (nodes_[s].parent >= 0) weights_[nodes_[s].parent] += weights_[s];
    }
    for (std::int32_t s = 0; s < supernodes.count(); ++s) {
      if (weights_[s] > grain_) {
        add_heavy(s);
      } else if (nodes_[s].parent < 0 || weights_[nodes_[s].parent] > grain_) {
        add_subtree(s);
      }
    }
    // libstdc++ 12's stable_sort draws a deprecation warning from clang.
    std::vector<std::size_t> order(ranked_.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return std::tie(ranked_[a].level, ranked_[a].rank, a) <
             std::tie(ranked_[b].level, ranked_[b].rank, b);
    });
    jobs.reserve(ranked_.size());
    for (const std::size_t k : order) jobs.push_back(ranked_[k].job);
  }

 private:
  struct Ranked {
    std::int32_t level;
    Size rank;
    Job job;
  };

  /// A run's rank is its negative weight.
  void add_subtree(std::int32_t root) {
    if (ranked_.empty() || ranked_.back().level > 0 ||
        weights_[root] - ranked_.back().rank > grain_) {
      const std::int32_t begin = ranked_.empty() ? 0 : ranked_.back().job.supernodes.end;
      ranked_.push_back({0, 0, {{begin, begin}, 0, 0, -1}});
    }
    ranked_.back().rank -= weights_[root];
    ranked_.back().job.supernodes.end = root + 1;
  }

  void add_heavy(std::int32_t s) {
    const Supernode& node = nodes_[s];
    std::int32_t last = 0, others = -1;
    for (std::int32_t c = node.child; c >= 0; c = nodes_[c].sibling) {
      std::int32_t& highest = c == s - 1 ? last : others;
      highest = (std::max)(highest, levels_[c]);
    }
    const std::int32_t rows = node.width > 0 ? pieces_of(node.height(), edge_) : 1;
    // A chain of small supernodes stays on one thread.
    if (rows == 1 && last > 0 && last > others && ranked_.back().job.earlier_rows < 0) {
      levels_[s] = last;
      ranked_.back().job.supernodes.end = s + 1;
      return;
    }
    levels_[s] = (std::max)(last, others) + 1;
    if (rows == 1) return ranked_.push_back({levels_[s], 0, {{s, s + 1}, 0, 0, -1}});
    for (std::int32_t col = 0; col < pieces_of(node.width, edge_); ++col) {
      for (std::int32_t row = col; row < rows; ++row) {
        ranked_.push_back(
            {levels_[s], 2 * col + (row > col ? 1 : 0), {{s, s + 1}, row, col, tile_rows}});
      }
    }
    tile_rows += rows + 1;
  }

  const std::vector<Supernode>& nodes_;
  Size edge_;
  Size grain_;
  /// The entries of each subtree.
  std::vector<Size> weights_;
  std::vector<std::int32_t> levels_;
  std::vector<Ranked> ranked_;
};

}  // namespace

void Analysis::schedule_for_host(const Supernodes& supernodes) {
  const std::vector<Supernode>& nodes = supernodes.nodes;
  std::vector<Size> offsets(nodes.size() + 2);
  for_each_source(supernodes, [&](std::int32_t s, const Source& /*source*/) { ++offsets[s + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Source> sources(static_cast<std::size_t>(offsets.back()));
  for_each_source(supernodes, [&](std::int32_t s, const Source& source) {
    sources[offsets[s + 1]++] = source;
  });

  const Size edge = tuning::host_edge(cost_.multiplications);
  const JobList list(supernodes, edge);
  layout_.host = {.source_offsets = keep(offsets),
                  .sources = keep(sources),
                  .edge = edge,
                  .job_count = std::ssize(list.jobs),
                  .jobs = keep(list.jobs),
                  .tile_rows = list.tile_rows};
}

void Analysis::schedule_for_device(const Supernodes& supernodes) {
  const std::vector<Supernode>& nodes = supernodes.nodes;
  const Levels levels(depths_of(supernodes));
  std::vector<std::int32_t> earlier_rows{0};
  for (const Supernode& node : nodes) {
    earlier_rows.push_back(earlier_rows.back() + pieces_of(node.height(), Tile::edge));
  }

  // Only two neighbouring levels have complements at once. They take the two ends of the room.
  std::vector<Size> complements(nodes.size());
  Size room = 0;
  for (Size depth = 0, above = 0; depth < levels.count(); ++depth) {
    Size used = 0;
    for (const std::int32_t s : levels[depth]) {
      const Size size = Size{nodes[s].below} * (nodes[s].below + 1) / 2;
      complements[s] = depth % 2 == 0 ? used : -used - size;
      used += size;
    }
    room = (std::max)(room, used + std::exchange(above, used));
  }
  for (Size& start : complements) start += start < 0 ? room : 0;

  std::vector<Tile> tiles;
  std::vector<Strip> upward, downward;
  level_offsets_.assign(1, 0);
  for (Size depth = levels.count() - 1; depth >= 0; --depth) {
    list_tiles(levels[depth], earlier_rows, tiles);
    level_offsets_.push_back(std::ssize(tiles));
    // Likewise, one strip of all fronts at a time.
    std::vector<std::int32_t> fronts(levels[depth].begin(), levels[depth].end());
    for (std::int32_t row = 0; !fronts.empty(); ++row) {
      for (const std::int32_t s : fronts) {
        upward.push_back({s, row});
        if (row < pieces_of(nodes[s].width, Strip::edge)) downward.push_back({s, row});
      }
      std::erase_if(fronts, [&](std::int32_t s) {
        return pieces_of(nodes[s].height(), Strip::edge) == row + 1;
      });
    }
  }
  std::reverse(downward.begin(), downward.end());
  layout_.device = {.levels = levels.count(),
                    .level_offsets = level_offsets_.data(),
                    .tiles = keep(tiles),
                    .tile_rows = earlier_rows.back(),
                    .complement_entries = room,
                    .complements = keep(complements),
                    .upward_count = std::ssize(upward),
                    .upward = keep(upward),
                    .downward_count = std::ssize(downward),
                    .downward = keep(downward)};
}

}  // namespace rowan::detail::cholesky
