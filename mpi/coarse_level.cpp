#include "mpi/coarse_level.hpp"

#include <utility>

#include "core/base/instantiate.hpp"
#include "mpi/tuning.hpp"
#include "rowan/amg.hpp"
#include "rowan/diagonal.hpp"

namespace rowan::detail::distributed {

template <class V>
std::unique_ptr<CoarseLevel<V>> CoarseLevel<V>::below(const Product<V>& fine) {
  std::optional<Coarsened<V>> matrices = coarsen(fine);
  return matrices ? std::make_unique<CoarseLevel>(std::move(*matrices)) : nullptr;
}

template <class V>
CoarseLevel<V>::CoarseLevel(Coarsened<V> matrices)
    : matrices_(std::move(matrices)),
      b_(matrices_.a->executor(), matrices_.a->rows()),
      x_(b_),
      residual_(b_) {
  const Product<V>& a = *matrices_.a;
  if (matrices_.is_gathered) {
    if (a.rows() > 0) inverse_ = Amg{}.setup(a.block());
    return;
  }
  const Dense<V> factors = smoothing_factors(a);
  inverse_ = Diagonal<V>::wrap(a.executor(), {factors.data(), factors.rows()},
                               {std::make_shared<Dense<V>>(factors)});
  next_ = below(a);
}

template <class V>
void CoarseLevel<V>::reserve(Size cols) {
  for (const auto& matrix : {matrices_.p, matrices_.r, matrices_.a}) matrix->reserve(cols);
  for (Room<V>* room : {&b_, &x_, &residual_}) room->reserve(cols);
  if (next_) next_->reserve(cols);
}

template <class V>
void CoarseLevel<V>::correct(const Dense<const V>& r, const Dense<V>& x) {
  matrices_.r->apply(r, b_(r.cols()));
  cycle(r.cols());
  matrices_.p->apply_scaled(V{1}, x_(r.cols()), V{1}, x);
}

template <class V>
void CoarseLevel<V>::cycle(Size cols) {
  if (matrices_.is_gathered) {
    if (inverse_) matrices_.a->ranks()->attempt([&] { inverse_->apply(b_(cols), x_(cols)); });
    return;
  }
  bool from_zero = true;
  for (const double weight : tuning::step_weights)
    smooth(weight, std::exchange(from_zero, false), cols);
  if (next_) {
    take_residual(cols);
    next_->correct(residual_(cols), x_(cols));
  }
  for (const double weight : tuning::step_weights) smooth(weight, false, cols);
}

template <class V>
void CoarseLevel<V>::take_residual(Size cols) {
  matrices_.a->ranks()->attempt([&] { copy(b_(cols), residual_(cols)); });
  matrices_.a->apply_scaled(V{-1}, x_(cols), V{1}, residual_(cols));
}

template <class V>
void CoarseLevel<V>::smooth(double weight, bool from_zero, Size cols) {
  if (!from_zero) take_residual(cols);
  matrices_.a->ranks()->attempt([&] {
    inverse_->apply(static_cast<Real<V>>(weight), (from_zero ? b_ : residual_)(cols),
                    from_zero ? V{} : V{1}, x_(cols));
  });
}

#define ROWAN_INSTANTIATE(V) template class CoarseLevel<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::distributed
