// The adjoints of a solver's matrix and preconditioner.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/solver/method.hpp"
#include "rowan/csr.hpp"

namespace rowan::detail {

/// A Csr's own adjoint gathers the values for each product, and most other formats have none. So
/// this keeps a transposed copy where it can, which `refresh` brings up to date.
template <class V>
class Adjoints {
 public:
  /// Throws UnsupportedError, which names `path` and a remedy, for an operator without an adjoint.
  Adjoints(const System<V>& system, std::string path);

  /// Throws likewise. `m` may be null, and else lives for as long as this is used.
  void add_preconditioner(Prepared<V>* m);

  /// Takes the matrix's current values, and the preconditioner's adjoint after an update. Formats
  /// that have to be converted keep their old values unless it `may_wait`.
  void refresh(bool may_wait);

  /// The last step of an update, which must not fail once the solver has its new matrix. What it
  /// has no memory for is left to the next `refresh`.
  void finish_update();

  /// To be called before an update. Returns what serves once that has succeeded, after a `refresh`.
  Adjoints for_update(const LinOp<V>& a, const UpdateOptions& options);

  const LinOp<V>& matrix() const { return adjoint_; }

  /// The same as a Csr, if it is one.
  const std::optional<Csr<V>>& entries() const { return entries_; }

  /// y = Mᴴ x.
  void precondition(const Dense<const V>& x, const Dense<V>& y) const { m_adjoint_->apply(x, y); }

  /// Whether both may be recorded, and replayed until the next update.
  bool capturable() const;

 private:
  void take_matrix();
  void take_values(bool may_wait);

  Executor exec_;
  std::string path_;
  LinOp<V> a_;
  LinOp<V> adjoint_;
  std::optional<Csr<V>> entries_;
  /// If A is a Csr: where each of those entries lies in it.
  std::optional<Array<const std::int32_t>> sources_;
  Prepared<V>* m_ = nullptr;
  std::shared_ptr<Operator<V>> m_adjoint_;
};

}  // namespace rowan::detail
