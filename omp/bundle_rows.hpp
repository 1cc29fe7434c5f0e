// A window of bundles times a group of vectors, included in the namespace of each instruction set,
// ROWAN_SET (omp/wide.hpp).

/// It skips padding, and takes any stride.
template <class Sums, class S, class N>
ROWAN_SET void multiply_window_rows(Group<Sums> group, const bundles::Spmv<S, N>& arguments,
                                    Size window) {
  const bundles::Spmv<S, N> k = arguments;  // so that no store to y can change it
  const View<const N> x{&k.operands.x(k.a.bases[window], group.first), k.operands.x.stride};
  for (Size position = 0; position < bundles::window_rows; ++position) {
    const bundles::Row row = k.a.row_at(window * bundles::window_rows + position);
    if (row.number >= k.a.rows) continue;
    Sums sums;
    sums.clear();
    for (Size slot = row.first_slot; slot < row.end_slot; slot += bundles::height) {
      if (bands::is_padding(k.values[slot])) break;
      prefetch_after(k.values + slot);
      sums.add(static_cast<N>(k.values[slot]), &x(k.a.codes[slot], 0), group.count);
    }
    sums.finish(k.operands.alpha, k.operands.beta, &k.operands.y(row.number, group.first),
                group.count);
  }
}
