// The loops over shared diagonals, included in the namespace of each instruction set after its
// `Lanes`. A shared template could not inline those, since it would not be compiled for ROWAN_SET.

/// Adds the products of `count` diagonals to the sums of `rows` rows, a multiple of `band_step`.
template <class S, class N>
ROWAN_SET void add_diagonals(const BandStream<S, N>* streams, int count, Size rows, N* sums,
                             bool prefetches) {
  using L = Lanes<N>;
  constexpr Size step = 4 * L::width;
  for (Size row = 0; row < rows; row += step) {
    N* const own = sums + row;
    auto a = L::load(own);
    auto b = L::load(own + L::width);
    auto c = L::load(own + 2 * L::width);
    auto d = L::load(own + 3 * L::width);
    for (int k = 0; k < count; ++k) {
      const S* const values = streams[k].values + row;
      const N* const x = streams[k].x + row;
      for (Size at = 0; prefetches && at < step * Size{sizeof(S)}; at += 64) {
        prefetch(values, tuning::band_prefetch_bytes + at);
      }
      a = L::add_product(a, L::load(values), L::load(x));
      b = L::add_product(b, L::load(values + L::width), L::load(x + L::width));
      c = L::add_product(c, L::load(values + 2 * L::width), L::load(x + 2 * L::width));
      d = L::add_product(d, L::load(values + 3 * L::width), L::load(x + 3 * L::width));
    }
    L::store(own, a);
    L::store(own + L::width, b);
    L::store(own + 2 * L::width, c);
    L::store(own + 3 * L::width, d);
  }
}

/// y = alpha sums + beta y, unless a sum is NaN: then it returns false, and writes nothing.
template <class N>
ROWAN_SET bool store_rows(const N* sums, Size rows, N alpha, N beta, N* y) {
  using L = Lanes<N>;
  const Size whole = rows / L::width * L::width;
  bool found = false;
  for (Size row = 0; row < whole; row += L::width) found |= L::has_nan(L::load(sums + row));
  for (Size row = whole; row < rows; ++row) found |= std::isnan(sums[row]);
  if (found) return false;
  if (beta == 0) {
    for (Size row = 0; row < rows; ++row) y[row] = alpha * sums[row];
  } else {
    for (Size row = 0; row < rows; ++row) y[row] = alpha * sums[row] + beta * y[row];
  }
  return true;
}

/// `Count` times `L::width` vectors from `vector` on. It skips padding, and takes any stride.
template <class L, int Count, class S, class N>
ROWAN_SET void multiply_vectors(const bands::Spmv<S, N>& arguments, Size vector, Size begin,
                                Size end) {
  const bands::Matrix<S>& a = *arguments.a;
  const layout::Operands<N> k = arguments.operands;  // so that no store to y can change it
  const layout::Index* const offsets = a.diagonals.offsets;
  for (Size row = begin; row < end; ++row) {
    if (!a.has_row(row)) continue;
    int first = 0;
    int last = a.diagonals.count;
    while (first < last && row + offsets[first] < 0) ++first;
    while (first < last && row + offsets[last - 1] >= a.cols) --last;
    typename L::T sums[Count];
    for (int j = 0; j < Count; ++j) sums[j] = L::broadcast(0);
    for (int d = first; d < last; ++d) {
      const S* const value = a.values + (a.starts[d] + row);
      prefetch(value, 128);
      if (bands::is_padding(*value)) continue;
      const auto factor = L::broadcast(*value);
      const N* const x = &k.x(row + offsets[d], vector);
      for (int j = 0; j < Count; ++j) {
        sums[j] = L::add_product(sums[j], factor, L::load(x + j * L::width));
      }
    }
    N results[Count * L::width];
    for (int j = 0; j < Count; ++j) L::store(results + j * L::width, sums[j]);
    for (Size j = 0; j < Count * L::width; ++j) k(row, vector + j, results[j]);
  }
}

template <class S, class N>
void multiply_rows(const bands::Spmv<S, N>& k, Size begin, Size end) {
  using L = Lanes<N>;
  using One = portable::Lanes<N>;
  const Size vectors = k.operands.vectors;
  Size done = 0;
  for (; vectors - done >= 4 * L::width; done += 4 * L::width) {
    multiply_vectors<L, 4>(k, done, begin, end);
  }
  for (; vectors - done >= 2 * L::width; done += 2 * L::width) {
    multiply_vectors<L, 2>(k, done, begin, end);
  }
  for (; vectors - done >= L::width; done += L::width) multiply_vectors<L, 1>(k, done, begin, end);
  for (; vectors - done >= 2; done += 2) multiply_vectors<One, 2>(k, done, begin, end);
  if (done < vectors) multiply_vectors<One, 1>(k, done, begin, end);
}
