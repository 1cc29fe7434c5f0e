// Sweeps of Gauss-Seidel or SOR over coloured rows.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/algebra/same_pattern.hpp"
#include "core/kernels/number.hpp"
#include "rowan/csr.hpp"
#include "rowan/dense.hpp"

namespace rowan::detail {

/// The order of the colours. `symmetric` goes forward and then backward.
enum class SweepOrder { forward, backward, symmetric };

struct ColourStrips;

/// A copy of a matrix with its rows ordered by colour and divided by the diagonal. A colour's
/// entries on each side of the diagonal are a Csr of their own, so a sweep is a series of products.
/// Sweeps neither wait nor keep any state, and a recording of one stays valid after an `update`.
template <class V>
class Smoother {
 public:
  /// Runs on the executor of the square A. `path` begins each error message. Throws ArgumentError
  /// unless the relaxation is above 0 and below 2, and NumericalError for a row that cannot be
  /// divided by its diagonal entry.
  Smoother(const Csr<V>& a, double relaxation, std::string path);

  /// Takes new values on the same pattern. If it throws, nothing has changed.
  void update(const Csr<V>& a);

  /// x = the result of a sweep for A x = b from x = 0, which reads only half of A each way.
  /// The operands are usable on the executor, and are the same entries or do not overlap.
  void sweep_from_zero(SweepOrder order, const Dense<const V>& b, const Dense<V>& x) const;

  /// One sweep for A x = b from the given x.
  void sweep(SweepOrder order, const Dense<const V>& b, const Dense<V>& x) const;

  /// The smoother of Aᴴ, whose forward sweep from zero is the adjoint of this one's backward sweep.
  Smoother adjoint() const;

  const Executor& executor() const { return factors_.executor(); }
  Size rows() const { return factors_.size(); }
  Size colours() const;

 private:
  /// z −= T x for one triangle T, colour by colour away from its corner. x may be z.
  void subtract(bool upper, const Plain<V>* x, Plain<V>* z, Size cols) const;
  void transfer(bool back, V* matrix) const;
  void load(const Csr<V>& a);
  void leave(const Plain<V>* z, const Dense<V>& x) const;

  double relaxation_;
  std::string path_;
  KeptPattern<std::int32_t> pattern_;
  std::shared_ptr<const ColourStrips> layout_;
  /// Those of each strip.
  std::vector<Array<V>> values_;
  /// relaxation / diagonal, in the order of the colours.
  Array<V> factors_;
  /// Where `update` works, so that it allocates nothing and a failure leaves `factors_` whole.
  Array<V> next_;
};

}  // namespace rowan::detail
