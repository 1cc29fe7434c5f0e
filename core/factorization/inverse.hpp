// The inverse of triangular factors, as an operator, and the method that holds one.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/factorization/substitution.hpp"
#include "core/kernels/incomplete.hpp"
#include "core/solver/method.hpp"

namespace rowan::detail::incomplete {

template <class V>
class Inverse : public Operator<V> {
 public:
  explicit Inverse(const SplitPattern& split)
      : Operator<V>(split.executor(), split.rows(), split.rows()) {}

  /// Takes factors in which `find_bad_row` finds nothing, and may keep the array. If it throws, the
  /// operator stays as it was.
  virtual void load(const Array<const V>& values) = 0;

  virtual Description describe() const = 0;
};

/// (L U)⁻¹ by substitution. It has no values until `load`.
template <class V>
std::shared_ptr<Inverse<V>> by_substitution(const SubstitutionPlan& lower, bool hermitian);

/// Likewise with a method for each factor, which `path` names.
template <class V>
std::shared_ptr<Inverse<V>> by_method(const Method& method, const SplitPattern& split,
                                      bool hermitian, const std::string& path);

/// A method that applies an Inverse.
template <class V>
class Factored : public Prepared<V> {
 public:
  using Prepared<V>::Prepared;

  void apply(const Dense<const V>& x, const Dense<V>& y) final { inverse_->apply(x, y); }
  bool capturable() const final { return inverse_->capturable(); }
  bool is_linear() const final { return inverse_->is_linear(); }
  std::shared_ptr<Operator<V>> adjoint() final { return inverse_->adjoint(); }

 protected:
  std::shared_ptr<Inverse<V>> inverse_;
};

template <class V>
Matrix<Plain<V>> matrix_of(const Csr<V>& a) {
  return {{a.rows(), a.cols(), a.nonzeros(), a.row_offsets().data(), a.col_indices().data()},
          plain(a.values().data())};
}

/// Throws NumericalError for an entry that is not finite.
template <class V>
Findings inspect(const Csr<V>& a, const std::string& path);

}  // namespace rowan::detail::incomplete
