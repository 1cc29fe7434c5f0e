// The kernels of incomplete sparse approximate inverses: Anzt, Huckle, Bräckle and Dongarra's, and
// the factored ones of Kolotilina and Yeremin.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/jobs.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/structure.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct IsaiKernels;

namespace isai {

using Index = std::int32_t;

/// Finds the first row that has an entry that is not finite. It runs over the entries.
template <class N>
struct FindNotFinite : Reduction<IsaiKernels, FirstRow> {
  csr::Pattern<Index> a;
  const N* values;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    return is_finite(values[at.row]) ? FirstRow{} : FirstRow{csr::row_of(a, at.row)};
  }
};

/// Counts the rows that are the adjoints of their columns, by the sign of the diagonal entry.
template <class N>
struct CountHermitian : Reduction<IsaiKernels, Several<Size, 2>> {
  enum Sign { positive, negative };
  csr::Pattern<Index> a;
  const N* values;
  const N* diagonal;
  double tolerance;

  ROWAN_HD Several<Size, 2> operator()(At at, const Several<Size, 2>& /*state*/) const {
    const double allowed = tolerance * std::sqrt(rough_size(diagonal[at.row]));
    for (Size k = a.row_offsets[at.row]; k < a.row_offsets[at.row + 1]; ++k) {
      const Size col = a.col_indices[k];
      const Size mirror = csr::find_entry(a, col, at.row);
      const double gap = rough_size(mirror < 0 ? values[k] : values[k] - conjugate(values[mirror]));
      if (gap > 0 && gap > allowed * std::sqrt(rough_size(diagonal[col]))) return {};
    }
    const Real<N> own = real_part(diagonal[at.row]);
    return {{own > 0 ? 1 : 0, own < 0 ? 1 : 0}};
  }
};

struct Longest {
  Size length = 0;

  friend ROWAN_HD Longest operator+(Longest a, Longest b) { return a.length > b.length ? a : b; }
};

struct FindLongest : Reduction<IsaiKernels, Longest> {
  const Index* offsets;

  ROWAN_HD Longest operator()(At at, const Longest& /*state*/) const {
    return {offsets[at.row + 1] - offsets[at.row]};
  }
};

/// A key that sorts a row's entries by falling weight, to a factor of 2, after the diagonal one.
struct Rank {
  using Family = IsaiKernels;
  static constexpr int range = 4096;
  const Index* cols;
  const double* weights;
  Size* keys;

  ROWAN_HD void operator()(Size row, Size entry) const {
    const double weight = weights[entry];
    int exponent = weight == 0 ? -1100 : 1100;
    if (weight != 0 && is_finite(weight)) static_cast<void>(std::frexp(weight, &exponent));
    keys[entry] = row * range + (cols[entry] == row ? 0 : range / 2 - exponent);
  }
};

/// Marks with 1 the first `most` entries of each row in that order, and the others with 0.
struct MarkLeading {
  using Family = IsaiKernels;
  const Index* offsets;
  const Index* order;
  Size most;
  Index* marks;

  ROWAN_HD void operator()(Size row, Size entry) const {
    marks[order[entry]] = entry - offsets[row] < most ? 1 : 0;
  }
};

struct MarkLower {
  using Family = IsaiKernels;
  const Index* cols;
  Index* marks;

  ROWAN_HD void operator()(Size row, Size entry) const {
    marks[entry] = cols[entry] <= row ? 1 : 0;
  }
};

/// Computes a row of M, so that M A is the identity within M's pattern, which has the diagonal.
/// For a `factor`, the row is then scaled so that M A Mᴴ has ±1 on its diagonal. A row whose
/// system is singular gets an infinity.
template <class N>
struct SolveRow {
  using Family = IsaiKernels;
  using W = Wide<N>;
  csr::Pattern<Index> a;
  const N* values;
  csr::Pattern<Index> m;
  bool factor;
  N* inverse;

  static Size bytes(Size longest) { return longest * (longest + 2) * static_cast<Size>(sizeof(W)); }

  template <class Lanes>
  ROWAN_HD void operator()(Lanes lanes, Size row, void* room) const {
    const Size begin = m.row_offsets[row];
    const Index* const cols = m.col_indices + begin;
    const int size = static_cast<int>(m.row_offsets[row + 1] - begin);
    const int own = static_cast<int>(csr::lower_bound(cols, 0, size, row));
    auto* const column = static_cast<double*>(room);
    const SmallSystem<W> system{static_cast<W*>(room) + size, size, size + 1};
    system.load(lanes, a, values, [cols](int k) { return Size{cols[k]}; }, own);
    for (int k = lanes.rank(); k < size; k += Lanes::count) column[k] = rough_size(system(own, k));
    lanes.sync();

    const bool solved = system.solve(lanes) < 0;
    double cancellation = 0;
    for (int k = 0; k < size; ++k) cancellation += column[k] * rough_size(system(k, size));
    const double scale = factor ? 1 / std::sqrt(rough_size(real_part(system(own, size)))) : 1;
    const bool good = solved && cancellation < system.hopeless;
    for (int k = lanes.rank(); k < size; k += Lanes::count) {
      inverse[begin + k] = good ? cast<N>(scale * system(k, size)) : cast<N>(HUGE_VAL);
    }
  }
};

template <class N>
using Kernels = List<Sweep<FindNotFinite<N>>, Sweep<CountHermitian<N>>, Jobs<SolveRow<N>>>;

using PatternKernels =
    List<Sweep<FindLongest>, Map<structure::EntryRun<Index, Rank>>,
         Map<structure::EntryRun<Index, MarkLeading>>, Map<structure::EntryRun<Index, MarkLower>>>;

}  // namespace isai

struct IsaiKernels {
  static constexpr std::size_t id = 56;
  using Kernels = Join<isai::PatternKernels, ForEachValue<isai::Kernels>>;
};

}  // namespace rowan::detail
