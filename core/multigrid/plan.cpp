#include "core/multigrid/plan.hpp"

#include "core/multigrid/amg_tuning.hpp"
#include "core/solver/vectors.hpp"

namespace rowan::detail::amg {
namespace {

template <class Enum>
bool is_up_to(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

void check_ranges(const Amg& o, const std::string& path) {
  const auto require = [&](bool valid, const std::string& rule) {
    if (!valid) throw ArgumentError(message(path, ": ", rule));
  };
  require(is_up_to(o.coarsening, Coarsening::classical) && is_up_to(o.cycle, CycleShape::f) &&
              is_up_to(o.smoothing, Smoothing::gauss_seidel),
          "coarsening, cycle or smoothing holds no valid enumerator");
  require(o.sweeps.value_or(1) >= 1 && o.sweeps.value_or(1) <= amg_tuning::most_sweeps,
          message("sweeps must be from 1 to ", amg_tuning::most_sweeps));
  require(o.threshold >= 0 && o.threshold < 1, "threshold must be at least 0 and below 1");
  require(o.block_size.value_or(1) >= 1, "block_size must be at least 1");
  require(o.coarse_rows >= 1, "coarse_rows must be at least 1");
  require(o.max_levels >= 1, "max_levels must be at least 1");
  require(Access::impl(o.smoother) == nullptr || o.smoothing == Smoothing::automatic,
          "give either smoothing or smoother, not both");
  const bool has_vectors = data_of(o.near_null_space) != nullptr;
  const bool has_coordinates = data_of(o.coordinates) != nullptr;
  require(!has_vectors || !has_coordinates, "give either near_null_space or coordinates, not both");
  require(o.coarsening != Coarsening::classical ||
              (!has_vectors && !has_coordinates && o.block_size.value_or(1) == 1),
          "classical coarsening takes no block_size, near_null_space or coordinates");
}

/// The largest number of consecutive rows that have the same columns throughout.
Size block_in(const Structure& a) {
  const Size rows = a.shape.rows;
  const auto ragged = reduce(a.executor(), rows, 1, CountRagged{{}, pattern_of(a)});
  for (Size size = largest_block; size > 1; --size) {
    if (rows > size && rows % size == 0 && ragged.sums[size] == 0) return size;
  }
  return 1;
}

Size block_for(const Amg& o, const Structure& a, const std::string& path) {
  const Size rows = a.shape.rows;
  if (const VectorsData* points = data_of(o.coordinates)) {
    const Size axes = points->cols;
    if ((axes != 2 && axes != 3) || points->rows * axes != rows ||
        o.block_size.value_or(axes) != axes) {
      throw DimensionError(message(path, ": coordinates is ", Shape{points->rows, axes},
                                   ", but must have 2 or 3 columns and an entry for each of the ",
                                   rows, " displacements; give other nodes a near_null_space"));
    }
    return axes;
  }
  if (const VectorsData* modes = data_of(o.near_null_space); modes && modes->rows != rows) {
    throw DimensionError(message(path, ": near_null_space is ", Shape{modes->rows, modes->cols},
                                 ", but its columns must have the matrix's ", rows, " rows"));
  }
  if (!o.block_size) return o.coarsening == Coarsening::classical ? 1 : block_in(a);
  if (rows % *o.block_size != 0) {
    throw DimensionError(message(path, ": block_size is ", *o.block_size,
                                 ", which does not divide the matrix's ", rows, " rows"));
  }
  return rows == 0 ? 1 : *o.block_size;
}

}  // namespace

Plan plan_for(const Amg& options, const Structure& a, bool definite, const std::string& path) {
  check_ranges(options, path);
  const auto block = static_cast<Int>(block_for(options, a, path));
  Plan plan{path, options, definite, 0, block, a.nonzeros()};
  const bool is_strong = plan.has_smoother() || plan.smoothing() == Smoothing::gauss_seidel;
  plan.sweeps = options.sweeps.value_or(is_strong ? 1 : 2);
  return plan;
}

}  // namespace rowan::detail::amg
