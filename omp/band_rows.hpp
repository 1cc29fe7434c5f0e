// The loops over shared diagonals, included in the namespace of each instruction set, ROWAN_SET
// (omp/wide.hpp).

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

/// One row of a group of vectors. It skips padding.
template <class Sums, class S, class N>
ROWAN_SET void multiply_band_row(Group<Sums> group, const bands::Spmv<S, N>& k, Size row) {
  const bands::Matrix<S>& a = *k.a;
  if (!a.has_row(row)) return;
  Sums sums;
  sums.clear();
  for (int d = 0; d < a.diagonals.count; ++d) {
    const Size col = row + a.diagonals.offsets[d];
    if (col < 0 || col >= a.cols) continue;
    const S value = a.values[a.starts[d] + row];
    if (bands::is_padding(value)) continue;
    sums.add(static_cast<N>(value), &k.operands.x(col, group.first), group.count);
  }
  sums.finish(k.operands.alpha, k.operands.beta, &k.operands.y(row, group.first), group.count);
}

/// The sums of the rows `first + Rows...`, padding included. Returns false if a diagonal leaves the
/// matrix within them. Only constants index `sums`, so that it stays in registers.
template <class Sums, class S, class N, int... Rows>
ROWAN_SET bool sum_band_block(const bands::Matrix<S>& a, View<const N> x, Size count, Size first,
                              Sums* result, std::integer_sequence<int, Rows...> /*rows*/) {
  constexpr int height = sizeof...(Rows);
  Sums sums[height];
  (sums[Rows].clear(), ...);
  for (int d = 0; d < a.diagonals.count; ++d) {
    const Size col = first + a.diagonals.offsets[d];
    if (col < 0 || col + height > a.cols) {
      if (col + height > 0 && col < a.cols) return false;
      continue;
    }
    const S* const values = a.values + (a.starts[d] + first);
    prefetch(values, tuning::band_block_prefetch_bytes);
    const N* const own = &x(col, 0);
    (sums[Rows].add(static_cast<N>(values[Rows]), own + Rows * x.stride, count), ...);
  }
  (sums[Rows].copy_to(result[Rows]), ...);
  return true;
}

/// Finishes `Rows` rows from `first` on, or returns false and writes nothing. A NaN may come from
/// padding.
template <int Rows, class Sums, class S, class N>
ROWAN_SET bool multiply_band_block(Group<Sums> group, const bands::Matrix<S>& a,
                                   const layout::Operands<N>& k, Size first) {
  Sums sums[Rows];
  const View<const N> x{k.x.data + group.first, k.x.stride};
  if (!sum_band_block(a, x, group.count, first, sums, std::make_integer_sequence<int, Rows>{}))
    return false;
  bool has_nan = false;
  for (const Sums& row : sums) has_nan |= row.has_nan();
  if (has_nan) return false;
  for (int r = 0; r < Rows; ++r) {
    if (!a.has_row(first + r)) continue;
    sums[r].finish(k.alpha, k.beta, &k.y(first + r, group.first), group.count);
  }
  return true;
}

template <class Sums, class S, class N>
ROWAN_SET void multiply_band_rows(Group<Sums> group, const bands::Spmv<S, N>& k, Size begin,
                                  Size end) {
  constexpr int rows = (std::min)(tuning::band_block_rows, Sums::available / 2 / Sums::registers);
  const layout::Operands<N> operands = k.operands;  // so that no store to y can change it
  // The last diagonal leads the way into the part of x that is not in the cache yet.
  const Size lead = k.a->diagonals.offsets[k.a->diagonals.count - 1];
  const Size ahead = tuning::band_block_lookahead / Sums::registers;
  for (Size first = begin; first < end; first += rows) {
    for (Size row = first + ahead; row < first + ahead + rows; ++row) {
      Sums::prefetch_row(operands.x.data + group.first, (row + lead) * operands.x.stride,
                         group.count);
      Sums::prefetch_row(operands.y.data + group.first, row * operands.y.stride, group.count);
    }
    if (first + rows <= end && multiply_band_block<rows>(group, *k.a, operands, first)) continue;
    for (Size row = first; row < (std::min)(first + rows, end); ++row)
      multiply_band_row(group, k, row);
  }
}
