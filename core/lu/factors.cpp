#include "core/lu/factors.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/cholesky/tree.hpp"
#include "core/factorization/in_pattern.hpp"
#include "core/lu/lu_tuning.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail::lu {
namespace {

template <class T>
Array<const T> readable(const Array<const T>& array) {
  const Executor& exec = array.executor();
  if (!exec.is_host()) return array.to(host_for(exec));
  exec.synchronize();
  return array;
}

/// An array from `host_for(exec)`, on `exec`.
template <class T>
Array<T> delivered(const Array<T>& array, const Executor& exec) {
  return exec.is_host() ? array : array.to(exec);
}

}  // namespace

template <class V>
HostMatrix<V>::HostMatrix(const Csr<V>& a)
    : row_offsets_(readable(a.row_offsets())),
      col_indices_(readable(a.col_indices())),
      values_(readable<V>(a.values())) {}

template <class V>
HostPattern HostMatrix<V>::pattern() const {
  return {{row_offsets_.data(), static_cast<std::size_t>(row_offsets_.size())},
          {col_indices_.data(), static_cast<std::size_t>(col_indices_.size())}};
}

template <class V>
Factors<V>::KeptLines::KeptLines(const Executor& exec, const std::vector<Index>& order,
                                 const std::vector<double>& factors)
    : places(Array<Index>::from_host(exec, cholesky::places_in(order))),
      scales(Array<Real<V>>::uninitialized(host_for(exec), std::ssize(factors))) {
  std::transform(factors.begin(), factors.end(), scales.data(),
                 [](double factor) { return static_cast<Real<V>>(factor); });
  scales = delivered(scales, exec);
}

template <class V>
Factors<V>::Triangles::Triangles(const SplitPattern& split, const Array<const V>& values,
                                 bool adjoint)
    : lower({split, Triangle::lower}, adjoint ? DiagonalKind::stored : DiagonalKind::unit),
      upper({split, Triangle::upper}, adjoint ? DiagonalKind::unit : DiagonalKind::stored) {
  lower.load(values);
  upper.load(values);
}

template <class V>
Factors<V>::Factors(const Csr<V>& a, Plan plan, HostFactors<V> made, const std::string& path)
    : plan_(std::move(plan)),
      multiplications_(made.multiplications),
      rows_(a.executor(), made.rows, plan_.row_scales),
      cols_(a.executor(), plan_.cols, plan_.col_scales),
      split_({shape_of(a), delivered(made.row_offsets, a.executor()),
              delivered(made.col_indices, a.executor())}),
      values_(delivered(made.values, a.executor())),
      triangles_(split_, values_, false) {
  for (Size k = 0; k < a.rows(); ++k) exchanges_ += made.rows[k] == plan_.rows[k] ? 0 : 1;
  plan_.rows = std::move(made.rows);
  const Faults faults = inspect(a, values_, HUGE_VAL);
  if (faults.first.found()) refuse_pivot(path, faults.first.row, true);
  if (faults.second.found()) refuse_pivot(path, faults.second.row, false);
}

template <class V>
Scaled<Plain<V>> Factors<V>::scaled(const Csr<V>& a) const {
  return {pattern_of(a), plain(a.values().data()), rows_.view(), cols_.view()};
}

template <class V>
Faults Factors<V>::inspect(const Csr<V>& a, const Array<V>& values,
                           double largest_multiplier) const {
  const auto limit = static_cast<Real<V>>(
      (std::min<double>)(largest_multiplier, (std::numeric_limits<Real<V>>::max)()));
  return reduce(split_.executor(), a.rows(), 1,
                Inspect<Plain<V>>{
                    {}, scaled(a), split_.view(), plain(values.data()), limit, plan_.singletons});
}

template <class V>
std::optional<Array<V>> Factors<V>::by_supernodes(const Csr<V>& a, const std::string& path) const {
  const HostMatrix<V> host(a);
  const GoesOn is_the_same = [&](const Cost& cost) {
    return cost.entries <= static_cast<double>(values_.size());
  };
  try {
    const auto made =
        eliminate(a.executor(), host.pattern(), host.values(), plan_, 0, is_the_same, path);
    if (made && made->rows == plan_.rows) return made->values;
    return std::nullopt;
  } catch (const NumericalError&) {
    return std::nullopt;
  }
}

template <class V>
std::optional<Array<V>> Factors<V>::by_rows(const Csr<V>& a) const {
  const Executor& exec = split_.executor();
  auto values = Array<V>::uninitialized(exec, values_.size());
  fill(V{}, packed_dense(exec, values.data(), values.size(), 1));
  map(exec, a.nonzeros(), 1, Spread<Plain<V>>{scaled(a), split_.view().a, plain(values.data())});
  if (factor_in_pattern(triangles_.lower.plan(), values).found()) return std::nullopt;
  return values;
}

template <class V>
bool Factors<V>::refactor(const Csr<V>& a, double threshold, const std::string& path) {
  const bool is_dense = multiplications_ > supernodal_density * static_cast<double>(values_.size());
  const std::optional<Array<V>> values =
      is_dense && a.executor().is_host() ? by_supernodes(a, path) : by_rows(a);
  if (!values) return false;
  const Faults faults = inspect(a, *values, threshold > 0 ? update_slack / threshold : HUGE_VAL);
  if (faults.first.found() || faults.second.found()) return false;
  values_ = *values;
  triangles_.lower.load(values_);
  triangles_.upper.load(values_);
  adjoint_.reset();
  ++refactorizations_;
  return true;
}

template <class V>
void Factors<V>::prepare_adjoint() {
  if (adjoint_) return;
  const Rearranged<Index> mirror = transposed("adjoint", split_.pattern());
  adjoint_.emplace(SplitPattern(mirror.pattern), gather<V>(values_, mirror.source, true), true);
}

template <class V>
void Factors<V>::solve(const Dense<const V>& b, const Dense<V>& x, bool adjoint) const {
  const Executor& exec = split_.executor();
  const Size size = checked_product("apply", x.rows(), x.cols());
  const Context::Scratch scratch(context_of(exec), static_cast<std::size_t>(size) * sizeof(V));
  const Dense<V> work = packed_dense(exec, scratch.as<V>(), x.rows(), x.cols());
  const Triangles& triangles = adjoint ? adjoint_.value() : triangles_;
  map(exec, x.rows(), x.cols(),
      Enter<Plain<V>>{(adjoint ? cols_ : rows_).view(), input(b), output(work)});
  triangles.lower.solve(work, work);
  triangles.upper.solve(work, work);
  map(exec, x.rows(), x.cols(),
      Leave<Plain<V>>{(adjoint ? rows_ : cols_).view(), output(work), output(x)});
}

template <class V>
Description Factors<V>::describe() const {
  return {{message(values_.size(), " entries in L and U"), message("ordered by ", plan_.name),
           message(exchanges_, " pivots from other rows than planned"),
           message(refactorizations_, " updates with these pivots")},
          {}};
}

#define ROWAN_INSTANTIATE(V)    \
  template class HostMatrix<V>; \
  template class Factors<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::lu
