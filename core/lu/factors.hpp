// L and U on an executor, for one choice of pivots.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/factorization/substitution.hpp"
#include "core/kernels/lu.hpp"
#include "core/lu/elimination.hpp"
#include "core/solver/description.hpp"
#include "rowan/csr.hpp"

namespace rowan::detail::lu {

/// A matrix as host code reads it. It copies only what lies on a device.
template <class V>
class HostMatrix {
 public:
  explicit HostMatrix(const Csr<V>& a);

  HostPattern pattern() const;
  const V* values() const { return values_.data(); }

 private:
  Array<const Index> row_offsets_, col_indices_;
  Array<const V> values_;
};

template <class V>
class Factors {
 public:
  /// Takes over what `eliminate` made of `a`. Throws as `refuse_pivot` does.
  Factors(const Csr<V>& a, Plan plan, HostFactors<V> made, const std::string& path);

  /// Factors a matrix of the same pattern with the same pivots. If they are not good enough for it,
  /// returns false and changes nothing.
  bool refactor(const Csr<V>& a, double threshold, const std::string& path);

  /// x = A⁻¹ b, or A⁻ᴴ b after `prepare_adjoint`.
  void solve(const Dense<const V>& b, const Dense<V>& x, bool adjoint) const;

  /// It lasts until the next `refactor`.
  void prepare_adjoint();

  Description describe() const;

 private:
  /// The arrays behind a `Lines`.
  struct KeptLines {
    KeptLines(const Executor& exec, const std::vector<Index>& order,
              const std::vector<double>& factors);
    Lines<Real<V>> view() const { return {places.data(), scales.data()}; }

    Array<Index> places;
    Array<Real<V>> scales;
  };

  struct Triangles {
    /// `values` has the pivots, which belong to the lower triangle in the adjoint.
    Triangles(const SplitPattern& split, const Array<const V>& values, bool adjoint);

    Substitution<V> lower, upper;
  };

  Scaled<Plain<V>> scaled(const Csr<V>& a) const;
  Faults inspect(const Csr<V>& a, const Array<V>& values, double largest_multiplier) const;
  std::optional<Array<V>> by_supernodes(const Csr<V>& a, const std::string& path) const;
  std::optional<Array<V>> by_rows(const Csr<V>& a) const;

  /// With the pivots that were taken.
  Plan plan_;
  Size exchanges_ = 0;
  Size refactorizations_ = 0;
  double multiplications_;
  KeptLines rows_, cols_;
  SplitPattern split_;
  Array<V> values_;
  Triangles triangles_;
  std::optional<Triangles> adjoint_;
};

}  // namespace rowan::detail::lu
