// A tile times a group of vectors, included in the namespace of each instruction set, ROWAN_SET
// (omp/wide.hpp).

/// `x` starts at the tile's first column, and `sums` at the panel's first row.
template <class Sums, class S, class N>
ROWAN_SET void add_tile_entries(Group<Sums> group, const tiles::Word* words, const S* values,
                                Size count, View<const N> x, View<N> sums) {
  x.data += group.first;
  sums.data += group.first;
  for (Size k = 0; k < count; ++k) {
    // Near the tile's end this asks for the wrong rows, which does no harm.
    const tiles::Word later = words[k + tuning::spmm_lookahead];
    Sums::prefetch_row(x.data, (later & tiles::tile_mask) * x.stride, group.count);
    Sums::prefetch_row(sums.data, (later >> tiles::tile_bits) * sums.stride, group.count);
    prefetch_after(values + k);
    N* const own = &sums(words[k] >> tiles::tile_bits, 0);
    Sums row;
    row.load(own, group.count);
    row.add(static_cast<N>(values[k]), &x(words[k] & tiles::tile_mask, 0), group.count);
    row.store(own, group.count);
  }
}
