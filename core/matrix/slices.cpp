#include "core/matrix/slices.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "core/base/message.hpp"
#include "core/base/primitives.hpp"
#include "core/matrix/room.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

/// A warp's width, and four strips of a processor's vectors. One height serves every executor, so a
/// matrix is as fast after `to` as one made there.
constexpr Size best_height = 32;

/// Sorting scatters the accesses to x and y, so a wider window must save this share of the bytes.
constexpr double least_saving = 0.04;

/// The windows that are tried: this many slices, and then ever more by this factor.
constexpr Size first_window_slices = 8;
constexpr Size window_growth = 16;

/// Neighbours in a wider window no longer find their parts of x and y in a GPU's cache. On rows
/// whose lengths follow a power law, that cost a quarter of the time, so it must save as much.
constexpr Size cached_window = Size{1} << 20;
constexpr double least_uncached_saving = 0.25;

/// Aligned, and an odd multiple of that, so that a row's slots do not share a set of the cache.
Size ell_stride(Size rows) {
  constexpr Size alignment = 32;
  return rows <= 32 * alignment ? rows : ((rows + alignment - 1) / alignment | 1) * alignment;
}

/// `steps * height`, if that many slots fit.
template <class I>
Size checked_slots(const Executor& exec, const csr::Pattern<I>& a, Size steps, Size height,
                   const PaddingRequest& request) {
  const auto cause = [&] {
    const sell::Longest longest = longest_row(exec, a);
    return message("row ", longest.row, " has ", longest.length,
                   " entries, and padding would turn the matrix's ", a.nonzeros, " entries into ",
                   Shape{height, steps}, " slots; ", request.remedy);
  };
  const double slots = static_cast<double>(steps) * static_cast<double>(height);
  check_room(request.operation, exec, {a.rows, a.cols},
             slots * static_cast<double>(request.value_bytes + sizeof(I)), cause);
  if (steps <= (std::numeric_limits<I>::max() - 1) / height) return steps * height;

  // 16-bit values do not go with wider indices.
  const bool may_widen = sizeof(I) < sizeof(Size) && request.value_bytes >= sizeof(float);
  throw OverflowError(message(request.operation, ": the result does not fit ", 8 * sizeof(I),
                              "-bit indices: ", cause(),
                              may_widen ? ", or std::int64_t indices" : ""));
}

/// An order of the rows, and the slices' offsets in steps that follow from it.
template <class I>
struct Arrangement {
  Array<I> row_order;
  Array<I> offsets;
  Size steps;
};

template <class I>
Array<I> sorted_rows(const Executor& exec, const csr::Pattern<I>& a, Size window) {
  const Size longest = longest_row(exec, a).length;
  const auto keys = Array<Size>::uninitialized(exec, a.rows);
  map(exec, a.rows, 1, sell::SortKeys<I>{a.row_offsets, window, longest, keys.data()});
  const Array<I> order = sequence<I>(exec, a.rows);
  sort_pairs(keys, order, ((a.rows - 1) / window + 1) * (longest + 1));
  return order;
}

template <class I>
Arrangement<I> arrange(const Executor& exec, const csr::Pattern<I>& a, Size height, Size window) {
  const bool sorts = window > 1 && a.rows > 1;
  const Array<I> order = sorts ? sorted_rows(exec, a, window) : empty_array<I>(exec);
  const Size slices = a.rows == 0 ? 0 : (a.rows - 1) / height + 1;
  const auto offsets = Array<I>::uninitialized(exec, slices + 1);
  map(exec, slices, 1,
      sell::Widths<I>{a.rows, height, a.row_offsets, sorts ? order.data() : nullptr,
                      offsets.data()});
  // There are no more steps than entries, so I holds their number.
  return {order, offsets, counts_to_offsets(offsets)};
}

template <class I>
Arrangement<I> best_arrangement(const Executor& exec, const csr::Pattern<I>& a, Size height,
                                std::size_t value_bytes) {
  const auto bytes = [&](double slots, Size sorted_rows) {
    return slots * static_cast<double>(value_bytes + sizeof(I)) +
           static_cast<double>(sorted_rows) * sizeof(I);
  };
  const auto bytes_of = [&](const Arrangement<I>& rows) {
    return bytes(static_cast<double>(rows.steps) * static_cast<double>(height),
                 rows.row_order.size());
  };
  const double without_padding = bytes(static_cast<double>(a.nonzeros), a.rows);
  Arrangement<I> best = arrange(exec, a, height, 1);
  for (Size window = height; window < a.rows;) {
    window *= window == height ? first_window_slices : window_growth;
    const bool is_cached = (std::min)(window, a.rows) <= cached_window;
    const double needed = (1 - (is_cached ? least_saving : least_uncached_saving)) * bytes_of(best);
    if (without_padding >= needed) break;
    const Arrangement<I> candidate = arrange(exec, a, height, window);
    if (bytes_of(candidate) < needed) best = candidate;
  }
  return best;
}

}  // namespace

template <class I>
void Slices<I>::cut_pieces() {
  const auto offsets = Array<I>::uninitialized(executor(), count() + 1);
  map(executor(), count(), 1, sell::CountPieces<I>{pattern(), offsets.data()});
  const Size pieces = counts_to_offsets(offsets);
  if (pieces == 0) return;
  const auto owners = Array<I>::uninitialized(executor(), pieces);
  map(executor(), pieces, 1, sell::FindPieceSlices<I>{count(), offsets.data(), owners.data()});
  piece_offsets = offsets;
  piece_slices = owners;
}

template <class I>
Size Slices<I>::count_entries(I* lengths) const {
  return reduce(executor(), rows, 1, sell::CountEntries<I>{{}, pattern(), lengths});
}

template <class I>
Slices<I> Slices<I>::moved(const Executor& exec, bool share) const {
  Slices result = *this;
  for (Array<const I>* array : {&result.slice_offsets, &result.col_indices, &result.row_order,
                                &result.piece_offsets, &result.piece_slices}) {
    *array = share ? rebind(*array, exec) : array->to(exec);
  }
  return result;
}

template <class I>
sell::Longest longest_row(const Executor& exec, const csr::Pattern<I>& a) {
  return reduce(exec, a.rows, 1, sell::FindLongest<I>{{}, a.row_offsets});
}

template <class I>
Slices<I> lay_out_ell(const Executor& exec, const csr::Pattern<I>& a, Size width,
                      const PaddingRequest& request) {
  const Size height = std::clamp<Size>(ell_stride(a.rows), 1, std::numeric_limits<I>::max() - 1);
  const Size slots = a.rows == 0 ? 0 : checked_slots(exec, a, width, height, request);
  Slices<I> slices{a.rows,
                   a.cols,
                   height,
                   sequence<I>(exec, a.rows > 0 ? 2 : 1, 0, slots),
                   Array<I>::uninitialized(exec, slots),
                   empty_array<I>(exec)};
  slices.cut_pieces();
  return slices;
}

template <class I>
Slices<I> lay_out_sell(const Executor& exec, const csr::Pattern<I>& a, Size height, Size window,
                       const PaddingRequest& request) {
  if (height == 0) height = std::clamp<Size>(a.rows, 1, best_height);
  const Arrangement<I> rows = window == 0 ? best_arrangement(exec, a, height, request.value_bytes)
                                          : arrange(exec, a, height, window);
  const Size slots = checked_slots(exec, a, rows.steps, height, request);
  map(exec, rows.offsets.size(), 1, sell::StepsToSlots<I>{height, rows.offsets.data()});
  Slices<I> slices{
      a.rows, a.cols, height, rows.offsets, Array<I>::uninitialized(exec, slots), rows.row_order};
  slices.cut_pieces();
  return slices;
}

#define ROWAN_INSTANTIATE(I)                                                           \
  template struct Slices<I>;                                                           \
  template sell::Longest longest_row(const Executor&, const csr::Pattern<I>&);         \
  template Slices<I> lay_out_ell(const Executor&, const csr::Pattern<I>&, Size,        \
                                 const PaddingRequest&);                               \
  template Slices<I> lay_out_sell(const Executor&, const csr::Pattern<I>&, Size, Size, \
                                  const PaddingRequest&);
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
