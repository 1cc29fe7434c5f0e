// The rows of a Csr times a group of vectors, included in the namespace of each instruction set,
// ROWAN_SET (omp/wide.hpp).

/// The entries before `prefetch_end` fetch the row of x that a later entry needs.
template <class Sums, class S, class N>
ROWAN_SET void multiply_csr_rows(Group<Sums> group, const csr::Spmv<S, N, std::int32_t>& arguments,
                                 Size begin, Size end, Size prefetch_end) {
  const csr::Spmv<S, N, std::int32_t> k = arguments;  // so that no store to y can change it
  const std::int32_t* const cols = k.a.col_indices;
  const View<const N> x{k.x.data + group.first, k.x.stride};
  constexpr Size ahead = tuning::spmm_lookahead;
  for (Size row = begin; row < end; ++row) {
    // With few registers, a second set hides the latency of the additions.
    constexpr int sets = Sums::registers <= 2 ? 2 : 1;
    Sums sums[sets];
    for (Sums& set : sums) set.clear();
    Size at = k.a.row_offsets[row];
    const Size stop = k.a.row_offsets[row + 1];
    prefetch_after(cols + at);
    for (; at + 1 < stop; at += 2) {
      prefetch_after(k.values + at);
      if (at < prefetch_end) {
        Sums::prefetch_row(x.data, cols[at + ahead] * x.stride, group.count);
        Sums::prefetch_row(x.data, cols[at + ahead + 1] * x.stride, group.count);
      }
      sums[0].add(omp::avx2::widen<N>(k.values[at]), &x(cols[at], 0), group.count);
      sums[sets - 1].add(omp::avx2::widen<N>(k.values[at + 1]), &x(cols[at + 1], 0), group.count);
    }
    if (at < stop) {
      if (at < prefetch_end) Sums::prefetch_row(x.data, cols[at + ahead] * x.stride, group.count);
      sums[0].add(omp::avx2::widen<N>(k.values[at]), &x(cols[at], 0), group.count);
    }
    if constexpr (sets == 2) sums[0].add(sums[1]);
    sums[0].finish(k.alpha, k.beta, &k.y(row, group.first), group.count);
  }
}
