#include <algorithm>
#include <memory>
#include <string_view>

#include "core/algebra/rearrange.hpp"
#include "core/algebra/unite.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/algebra.hpp"
#include "rowan/algebra.hpp"

namespace rowan {
namespace detail {

template <class I>
struct AddPlanData {
  AddPlanData(const SparsePattern<I>& first, const SparsePattern<I>& second)
      : sum(unite("AddPlan", first, second)), a(first), b(second), c(sum.pattern) {}

  Union<I> sum;
  KeptPattern<I> a;
  KeptPattern<I> b;
  KeptPattern<I> c;
};

namespace {

/// The numeric phase.
template <class V, class I>
void add_values(const Union<I>& sum, V alpha, const Array<const V>& a, V beta,
                const Array<const V>& b, const Array<V>& c) {
  const Executor& exec = sum.pattern.executor();
  const Borrowed first("add", exec, "A", a.executor());
  const Borrowed second("add", exec, "B", b.executor());
  const Borrowed result("add", exec, "C", c.executor());
  map(exec, c.size(), 1,
      algebra::Add<Plain<V>, I>{{plain(alpha), plain(a.data()), sum.from_a.data()},
                                {plain(beta), plain(b.data()), sum.from_b.data()},
                                plain(c.data())});
}

template <class V, class I>
Csr<V, I> new_sum(const Union<I>& sum, V alpha, const Array<const V>& a, V beta,
                  const Array<const V>& b) {
  const auto values = Array<V>::uninitialized(sum.pattern.executor(), sum.pattern.nonzeros());
  add_values(sum, alpha, a, beta, b, values);
  return with_values(sum.pattern, values);
}

/// A term with as many entries as the sum has its pattern, so each entry reads only its own place.
void check_same_or_disjoint(std::string_view operands, const Footprint& term,
                            const Footprint& sum) {
  if (term != sum) check_disjoint("AddPlan::add", operands, term, sum);
}

/// The identity with the shape of A.
template <class I>
SparsePattern<I> identity_like(const SparsePattern<I>& a) {
  const Array<I> diagonal = sequence<I>(a.executor(), (std::min)(a.shape.rows, a.shape.cols));
  return {a.shape, offsets_of(diagonal, a.shape.rows), diagonal};
}

}  // namespace

template <class V, class I>
IfValue<V, Csr<V, I>> add_identity(V alpha, V beta, const Csr<V, I>& a) {
  const auto pattern = SparsePattern<I>::of(a);
  const SparsePattern<I> identity = identity_like(pattern);
  const auto shifts = Dense<V>::filled(a.executor(), identity.nonzeros(), 1, alpha);
  return new_sum(unite("add_scaled_identity", pattern, identity), beta, a.values(), V{1},
                 Access::storage(shifts));
}

}  // namespace detail

template <class V, class I>
detail::IfValue<V, Csr<V, I>> add(detail::As<V> alpha, const Csr<V, I>& a, detail::As<V> beta,
                                  const Csr<V, I>& b) {
  using Pattern = detail::SparsePattern<I>;
  return detail::new_sum(detail::unite("add", Pattern::of(a), Pattern::of(b)), alpha, a.values(),
                         beta, b.values());
}

template <class I>
template <class S>
AddPlan<I>::AddPlan(const Csr<S, I>& a, const Csr<S, I>& b)
    : impl_(std::make_shared<const detail::AddPlanData<I>>(detail::SparsePattern<I>::of(a),
                                                           detail::SparsePattern<I>::of(b))) {}

template <class I>
template <class V>
detail::IfValue<V, Csr<V, I>> AddPlan<I>::add(detail::As<V> alpha, const Csr<V, I>& a,
                                              detail::As<V> beta, const Csr<V, I>& b) const {
  impl_->a.check("AddPlan::add", "A", a);
  impl_->b.check("AddPlan::add", "B", b);
  return detail::new_sum(impl_->sum, alpha, a.values(), beta, b.values());
}

template <class I>
template <class V>
detail::IfValue<V, void> AddPlan<I>::add(detail::As<V> alpha, const Csr<V, I>& a,
                                         detail::As<V> beta, const Csr<V, I>& b,
                                         const Csr<V, I>& c) const {
  impl_->a.check("AddPlan::add", "A", a);
  impl_->b.check("AddPlan::add", "B", b);
  impl_->c.check("AddPlan::add", "C", c);
  const Array<V> values = c.mutable_values();
  const detail::Footprint sum = detail::footprint(values);
  detail::check_same_or_disjoint("the values of A and C", detail::footprint(a.values()), sum);
  detail::check_same_or_disjoint("the values of B and C", detail::footprint(b.values()), sum);
  detail::add_values(impl_->sum, alpha, a.values(), beta, b.values(), values);
}

#define ROWAN_INSTANTIATE(V, I)                                                                   \
  template Csr<V, I> detail::add_identity<V, I>(V, V, const Csr<V, I>&);                          \
  template Csr<V, I> add<V, I>(detail::As<V>, const Csr<V, I>&, detail::As<V>, const Csr<V, I>&); \
  template Csr<V, I> AddPlan<I>::add<V>(detail::As<V>, const Csr<V, I>&, detail::As<V>,           \
                                        const Csr<V, I>&) const;                                  \
  template void AddPlan<I>::add<V>(detail::As<V>, const Csr<V, I>&, detail::As<V>,                \
                                   const Csr<V, I>&, const Csr<V, I>&) const;
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE_PLAN(S, I) \
  template AddPlan<I>::AddPlan(const Csr<S, I>&, const Csr<S, I>&);
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE_PLAN)
#undef ROWAN_INSTANTIATE_PLAN

}  // namespace rowan
