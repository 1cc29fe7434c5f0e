#include "core/factorization/substitution.hpp"

#include <algorithm>
#include <complex>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"
#include "core/factorization/in_pattern.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail {

SplitPattern::SplitPattern(SparsePattern<std::int32_t> pattern)
    : pattern_(std::move(pattern)),
      left_(Array<std::int32_t>::uninitialized(executor(), rows())),
      right_(Array<std::int32_t>::uninitialized(executor(), rows())),
      survey_(reduce(executor(), rows(), 1,
                     substitution::Cut{{}, pattern_of(pattern_), left_.data(), right_.data()})) {}

substitution::Split SplitPattern::view() const {
  return {pattern_of(pattern_), left_.data(), right_.data()};
}

substitution::Side SplitPattern::side(Triangle triangle) const {
  const std::int32_t* offsets = pattern_.row_offsets.data();
  const std::int32_t* cols = pattern_.col_indices.data();
  if (triangle == Triangle::upper) {
    return {rows(), survey_.upper_entries, true, right_.data(), offsets + 1, cols};
  }
  return {rows(), survey_.lower_entries, false, offsets, left_.data(), cols};
}

template <class V>
FirstRow find_bad_row(const SplitPattern& split, const Array<const V>& values) {
  return reduce(split.executor(), (std::max)(split.rows(), values.size()), 1,
                substitution::FindBadRow<Plain<V>>{{}, split.view(), plain(values.data())});
}

SubstitutionPlan::SubstitutionPlan(SplitPattern split, Triangle triangle)
    : split_(std::move(split)), triangle_(triangle) {
  if (split_.rows() == 0) return;
  launch(split_.executor(), substitution::Analyse{side(), &split_.executor(), &plan_, &levels_});
}

template <class V>
Substitution<V>::Substitution(SubstitutionPlan plan, DiagonalKind diagonal)
    : plan_(std::move(plan)),
      packed_(Array<V>::uninitialized(plan_.split().executor(), plan_.side().entries)),
      inverse_(Array<V>::uninitialized(plan_.split().executor(),
                                       diagonal == DiagonalKind::unit ? 0 : plan_.side().rows)) {}

template <class V>
void Substitution<V>::load(const Array<const V>& values) {
  if (plan_.split().rows() == 0) return;
  launch(packed_.executor(),
         substitution::Load<Plain<V>>{plan_.side(), plan_.get(), plain(values.data()),
                                      plain(packed_.data()), plain(inverse_.data())});
}

template <class V>
void Substitution<V>::solve(const Dense<const V>& b, const Dense<V>& x) const {
  if (x.rows() == 0 || x.cols() == 0) return;
  launch(packed_.executor(),
         substitution::Solve<Plain<V>>{plan_.side(), plan_.get(), plain(packed_.data()),
                                       plain(inverse_.data()), x.cols(), input(b), output(x)});
}

template <class V>
FirstRow factor_in_pattern(const SubstitutionPlan& lower, const Array<V>& values) {
  const SplitPattern& split = lower.split();
  if (split.rows() == 0 || split.survey().without_diagonal.found()) {
    return split.survey().without_diagonal;
  }
  launch(split.executor(), substitution::Eliminate<Plain<V>>{split.view(), split.survey(),
                                                             lower.get(), plain(values.data())});
  return find_bad_row<V>(split, values);
}

#define ROWAN_INSTANTIATE(V)                                                     \
  template class Substitution<V>;                                                \
  template FirstRow find_bad_row<V>(const SplitPattern&, const Array<const V>&); \
  template FirstRow factor_in_pattern<V>(const SubstitutionPlan&, const Array<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
