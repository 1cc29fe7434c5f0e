#include "core/preconditioner/colouring.hpp"

#include "core/base/primitives.hpp"
#include "core/kernels/gauss_seidel.hpp"

namespace rowan::detail {

Colouring colour_rows(const SparsePattern<std::int32_t>& a) {
  using gauss_seidel::Index;
  const Executor& exec = a.executor();
  const Size rows = a.shape.rows;
  const Array<Index> colours = sequence<Index>(exec, rows, -1, 0);
  if (rows == 0) return {colours, colours, colours, {0}};
  const bool lopsided =
      reduce(exec, rows, 1, gauss_seidel::FindUnmirrored{{}, pattern_of(a)}).found();
  const SparsePattern<Index> mirror = lopsided ? transposed("colouring", a).pattern : a;
  launch(exec, gauss_seidel::Colour{pattern_of(a), pattern_of(mirror), colours.data()});
  const Size count = reduce(exec, rows, 1, gauss_seidel::CountColours{{}, colours.data()}).count;

  const Array<Index> sorted = colours.clone();
  const Array<Index> order = sequence<Index>(exec, rows);
  sort_pairs(sorted, order, count);
  const auto places = Array<Index>::uninitialized(exec, rows);
  map(exec, rows, 1, gauss_seidel::Places{order.data(), places.data()});
  return {colours, order, places, offsets_of<Index>(sorted, count).to_vector()};
}

// Within a colour the order keeps the rows' numbers, so a stable sort by colour sorts the columns.
Rearranged<std::int32_t> in_colour_order(const SparsePattern<std::int32_t>& a,
                                         const Colouring& colouring) {
  using gauss_seidel::Index;
  const Executor& exec = a.executor();
  const Size rows = a.shape.rows;
  const Array<Index> source = sequence<Index>(exec, a.nonzeros());
  const auto keys = Array<Size>::uninitialized(exec, a.nonzeros());
  map_entries(exec, pattern_of(a),
              gauss_seidel::Key{a.col_indices.data(), colouring.colours.data(),
                                colouring.places.data(), colouring.count(), keys.data()});
  sort_pairs(keys, source, rows * colouring.count());

  const auto starts = Array<Index>::uninitialized(exec, rows);
  const auto offsets = Array<Index>::uninitialized(exec, rows + 1);
  map(exec, rows, 1,
      structure::MeasureRows<Index>{pattern_of(a), colouring.order.data(), 0, rows, starts.data(),
                                    offsets.data()});
  static_cast<void>(counts_to_offsets(offsets));
  return {{a.shape, offsets,
           gather<Index, Index>(colouring.places, gather<Index, Index>(a.col_indices, source))},
          source};
}

}  // namespace rowan::detail
