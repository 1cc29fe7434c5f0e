// A slice times a group of vectors, included in the namespace of each instruction set, ROWAN_SET
// (omp/wide.hpp).

template <class Sums, class S, class N>
ROWAN_SET void multiply_slice_rows(Group<Sums> group, const jagged::Spmv<S, N>& arguments,
                                   Size number) {
  const jagged::Spmv<S, N> k = arguments;  // so that no store to y can change it
  const jagged::Slice slice = k.a.slice(number);
  const jagged::Mark* const marks = k.a.marks + number * jagged::height;
  const S* const values = k.values + Size{slice.first_run} * k.a.run;
  const View<const N> x{k.operands.x.data + group.first, k.operands.x.stride};
  Slots slots(marks);
  // Each run prefetches for one of the next slice.
  const jagged::Slice next = k.a.slice((std::min)(number + 1, k.a.slices() - 1));
  Size passed = 0;
  for (Size lane = 0; lane < jagged::height; ++lane) {
    if (marks[lane] == layout::apart) continue;
    Sums sums;
    sums.clear();
    const int length = marks[lane];
    prefetch(next.words, passed * (next.paged ? 2 : 4));
    for (int slot = 0; slot < length; ++slot, ++passed) {
      prefetch(values, (slice.runs + passed) * k.a.run * Size{sizeof(S)});
      const Size index = slots.next[slot]++;
      const N* const own_x = &x(slice.column(index), 0);
      if (k.a.run == 1) {
        sums.add(static_cast<N>(values[index]), own_x, group.count);
        continue;
      }
      const S* const own = values + index + slots.starts[slot] * (k.a.run - 1);
      const Size step = slots.starts[slot + 1] - slots.starts[slot];
      for (int c = 0; c < k.a.run; ++c) {
        sums.add(static_cast<N>(own[c * step]), own_x + c * x.stride, group.count);
      }
    }
    sums.finish(k.operands.alpha, k.operands.beta,
                &k.operands.y(number * jagged::height + lane, group.first), group.count);
  }
}
