// Forward and backward substitution on an executor.
//
//   const SplitPattern split(pattern);                    // L and U together, or one of them
//   Substitution<V> l(SubstitutionPlan(split, Triangle::lower), DiagonalKind::unit);
//   l.load(values);
//   l.solve(b, x);
#pragma once

#include <cstdint>
#include <memory>

#include "core/algebra/same_pattern.hpp"
#include "core/kernels/substitution.hpp"
#include "rowan/array.hpp"
#include "rowan/dense.hpp"

namespace rowan::detail {

enum class Triangle { lower, upper };
enum class DiagonalKind { unit, stored };

/// A square pattern that knows where its diagonal lies. Copies share the arrays.
class SplitPattern {
 public:
  /// Keeps handles to the arrays, which must stay valid. Waits for the stream.
  explicit SplitPattern(SparsePattern<std::int32_t> pattern);

  const SparsePattern<std::int32_t>& pattern() const { return pattern_; }
  const Executor& executor() const { return pattern_.executor(); }
  Size rows() const { return pattern_.shape.rows; }
  const substitution::Survey& survey() const { return survey_; }

  substitution::Split view() const;
  substitution::Side side(Triangle triangle) const;

 private:
  SparsePattern<std::int32_t> pattern_;
  Array<std::int32_t> left_;
  Array<std::int32_t> right_;
  substitution::Survey survey_;
};

/// The first row that has an entry that is not finite, or no diagonal entry with a finite inverse.
/// Waits for the stream.
template <class V>
FirstRow find_bad_row(const SplitPattern& split, const Array<const V>& values);

/// The order in which an executor takes the rows of one triangle. The entries on the other side of
/// the diagonal are ignored. Copies share the plan, which serves one thread at a time.
class SubstitutionPlan {
 public:
  /// Runs on the pattern's executor, and waits for its stream.
  SubstitutionPlan(SplitPattern split, Triangle triangle);

  const SplitPattern& split() const { return split_; }
  substitution::Side side() const { return split_.side(triangle_); }
  const void* get() const { return plan_.get(); }

  /// The number of parallel steps, or 0 if one thread takes row after row.
  Size levels() const { return levels_; }

 private:
  SplitPattern split_;
  Triangle triangle_;
  std::shared_ptr<void> plan_;
  Size levels_ = 0;
};

/// A triangular matrix, laid out for its solves.
template <class V>
class Substitution {
 public:
  /// It has no values until `load`. With a unit diagonal, stored diagonal entries are ignored.
  Substitution(SubstitutionPlan plan, DiagonalKind diagonal);

  const SubstitutionPlan& plan() const { return plan_; }

  /// Copies the triangle out of `values`, which has one for each entry of the whole pattern. With a
  /// stored diagonal, `find_bad_row` must find nothing. It neither allocates nor waits.
  void load(const Array<const V>& values);

  /// x = T⁻¹ b. b is x itself, or does not overlap it. The work can be recorded, and the recording
  /// stays valid after a `load`.
  void solve(const Dense<const V>& b, const Dense<V>& x) const;

 private:
  SubstitutionPlan plan_;
  Array<V> packed_;
  /// Empty for a unit diagonal.
  Array<V> inverse_;
};

}  // namespace rowan::detail
