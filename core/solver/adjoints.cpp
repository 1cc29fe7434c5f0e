#include "core/solver/adjoints.hpp"

#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/replay.hpp"

namespace rowan::detail {

template <class V>
Adjoints<V>::Adjoints(const System<V>& system, std::string path)
    : exec_(system.exec), path_(std::move(path)), a_(system.a), adjoint_(system.a) {
  take_matrix();
}

template <class V>
void Adjoints<V>::take_matrix() {
  std::optional<Csr<V>> csr = a_.template as<Csr<V>>();
  const bool is_csr = csr.has_value();
  if (const std::optional<LinOp<V>> own = is_csr ? std::nullopt : a_.adjoint()) {
    adjoint_ = *own;
    entries_.reset();
    sources_.reset();
    return;
  }
  if (!is_csr) csr = find_entries(a_, a_.executor());
  if (!csr) {
    throw UnsupportedError(message(path_, ": it needs the adjoint of the matrix, which this ",
                                   "operator does not offer; set MatrixFree::adjoint, pass the ",
                                   "matrix itself, or use Bicgstab or Gmres if it is square"));
  }
  const auto order = transposed(path_, SparsePattern<std::int32_t>::of(*csr));
  entries_ = with_values(order.pattern, gather(csr->values(), order.source, true));
  adjoint_ = *entries_;
  sources_ = is_csr ? std::optional(order.source) : std::nullopt;
}

template <class V>
void Adjoints<V>::take_values(bool may_wait) {
  if (sources_) {
    gather_into(entries_.value().mutable_values().data(),
                a_.template as<Csr<V>>().value().values().data(), *sources_, true);
  } else if (entries_ && may_wait) {
    take_matrix();
  }
}

template <class V>
void Adjoints<V>::refresh(bool may_wait) {
  take_values(may_wait);
  if (m_adjoint_ == nullptr) add_preconditioner(m_);
}

template <class V>
void Adjoints<V>::finish_update() {
  try {
    refresh(false);
  } catch (const AllocationError&) {
    m_adjoint_ = nullptr;
  }
}

template <class V>
void Adjoints<V>::add_preconditioner(Prepared<V>* m) {
  m_ = m;
  if (m_ == nullptr) return;
  m_adjoint_ = m_->adjoint();
  if (m_adjoint_ == nullptr) {
    throw UnsupportedError(message(path_, ": it needs the adjoint of its preconditioner, which ",
                                   "this one does not offer; choose another, such as Jacobi, or ",
                                   "use Bicgstab or Gmres if the matrix is square"));
  }
}

template <class V>
Adjoints<V> Adjoints<V>::for_update(const LinOp<V>& a, const UpdateOptions& options) {
  Adjoints next = *this;
  next.a_ = a;
  if (&operator_of(a) == &operator_of(a_)) {
    next.take_values(true);
  } else {
    next.take_matrix();
  }
  if (!options.keep_preconditioner) next.m_adjoint_ = m_adjoint_ = nullptr;
  return next;
}

template <class V>
bool Adjoints<V>::capturable() const {
  const bool is_converted = entries_ && !sources_;
  return !is_converted && can_record(adjoint_, exec_) &&
         (m_adjoint_ == nullptr || m_adjoint_->capturable());
}

#define ROWAN_INSTANTIATE(V) template class Adjoints<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
