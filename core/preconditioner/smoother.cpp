// With F = relaxation / diagonal, and L and U the triangles of F A in the order of the colours:
//   forward from x:       (I + L) y = F b + (1 − relaxation) x − U x
//   symmetric from zero:  (I + L) (I + U) y = (2 − relaxation) F b
#include "core/preconditioner/smoother.hpp"

#include <cstddef>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/gauss_seidel.hpp"
#include "core/matrix/dense.hpp"
#include "core/preconditioner/checks.hpp"
#include "core/preconditioner/colouring.hpp"
#include "rowan/algebra.hpp"

namespace rowan::detail {

struct ColourStrips {
  /// One colour's rows, cut to the columns of the earlier colours or of the later ones.
  struct Strip {
    bool upper;
    Size first_row;
    Size first_col;
    Rearranged<std::int32_t> entries;
    std::shared_ptr<void> plan;
  };

  ColourStrips(const SparsePattern<std::int32_t>& a, const Colouring& colouring,
               const std::string& path)
      : places(colouring.places), colours(colouring.count()) {
    const Executor& exec = a.executor();
    const Rearranged<std::int32_t> ordered = in_colour_order(a, colouring);
    for (const bool upper : {false, true}) {
      for (Size step = 1; step < colours; ++step) {
        const auto colour = static_cast<std::size_t>(upper ? colours - 1 - step : step);
        const Size begin = colouring.starts[colour], end = colouring.starts[colour + 1];
        const Size first_col = upper ? end : 0;
        const Array<const std::int32_t> rows = sequence<std::int32_t>(exec, end - begin, begin);
        const Rearranged<std::int32_t> cut =
            select_rows(path, ordered.pattern, rows, first_col, upper ? a.shape.rows - end : begin);
        if (cut.pattern.nonzeros() == 0) continue;
        strips.push_back({upper, begin, first_col, chain(ordered, cut), nullptr});
        launch(exec, csr::Plan<std::int32_t>{pattern_of(cut.pattern), false, &strips.back().plan});
      }
    }
  }

  Array<const std::int32_t> places;
  Size colours;
  /// Those of each triangle are in the order of its substitution.
  std::vector<Strip> strips;
};

namespace {

double checked_relaxation(double relaxation, const std::string& path) {
  if (relaxation > 0 && relaxation < 2) return relaxation;
  throw ArgumentError(message(path, ": relaxation must be above 0 and below 2"));
}

template <class V>
[[noreturn]] void throw_undivided(const Csr<V>& a, Size row, const std::string& path) {
  const Plain<V> entry = plain(read_element(Access::storage<Dense<const V>>(diagonal(a)), row));
  if (!is_zero(entry)) require_finite_entries(a, path);
  throw NumericalError(
      message(path, ": the diagonal entry of row ", row, " (counted from 0) ",
              is_zero(entry) ? "is zero or missing" : "cannot divide its row in this precision",
              "; wrap the method in Matched, or choose another preconditioner"),
      row);
}

}  // namespace

template <class V>
Smoother<V>::Smoother(const Csr<V>& a, double relaxation, std::string path)
    : relaxation_(checked_relaxation(relaxation, path)),
      path_(std::move(path)),
      pattern_(a),
      layout_(std::make_shared<ColourStrips>(pattern_.pattern(), colour_rows(pattern_.pattern()),
                                             path_)),
      factors_(Array<V>::uninitialized(a.executor(), a.rows())),
      next_(Array<V>::uninitialized(a.executor(), a.rows())) {
  for (const ColourStrips::Strip& strip : layout_->strips) {
    values_.push_back(Array<V>::uninitialized(executor(), strip.entries.source.size()));
  }
  load(a);
}

template <class V>
Size Smoother<V>::colours() const {
  return layout_->colours;
}

template <class V>
void Smoother<V>::update(const Csr<V>& a) {
  pattern_.check(path_, "the matrix", a);
  load(a);
}

template <class V>
void Smoother<V>::load(const Csr<V>& a) {
  const FirstRow bad = reduce(executor(), rows(), 1,
                              gauss_seidel::Factors<Plain<V>>{{},
                                                              pattern_of(a),
                                                              plain(a.values().data()),
                                                              layout_->places.data(),
                                                              relaxation_,
                                                              plain(next_.data())});
  if (bad.found()) throw_undivided(a, bad.row, path_);
  copy<V>(packed_dense(executor(), next_.data(), rows(), 1),
          packed_dense(executor(), factors_.data(), rows(), 1));
  transfer(false, const_cast<V*>(a.values().data()));
}

template <class V>
void Smoother<V>::transfer(bool back, V* matrix) const {
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const ColourStrips::Strip& strip = layout_->strips[k];
    map_entries(executor(), pattern_of(strip.entries.pattern),
                gauss_seidel::Transfer<Plain<V>>{strip.entries.source.data(),
                                                 plain(factors_.data()) + strip.first_row, back,
                                                 plain(matrix), plain(values_[k].data())});
  }
}

template <class V>
void Smoother<V>::subtract(bool upper, const Plain<V>* x, Plain<V>* z, Size cols) const {
  using N = Plain<V>;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const ColourStrips::Strip& strip = layout_->strips[k];
    if (strip.upper != upper) continue;
    const View<const N> from{x + strip.first_col * cols, cols};
    const View<N> to{z + strip.first_row * cols, cols};
    launch(executor(), csr::Spmv<N, N, std::int32_t>{pattern_of(strip.entries.pattern),
                                                     plain(values_[k].data()), strip.plan.get(),
                                                     cols, cast<N>(-1.0), from, cast<N>(1.0), to});
  }
}

template <class V>
void Smoother<V>::leave(const Plain<V>* z, const Dense<V>& x) const {
  map(executor(), rows(), x.cols(),
      gauss_seidel::Leave<Plain<V>>{layout_->places.data(), {z, x.cols()}, output(x)});
}

template <class V>
void Smoother<V>::sweep_from_zero(SweepOrder order, const Dense<const V>& b,
                                  const Dense<V>& x) const {
  using N = Plain<V>;
  const Size cols = x.cols();
  if (cols == 0) return;
  const Context::Scratch memory(context_of(executor()),
                                static_cast<std::size_t>(rows() * cols) * sizeof(N));
  N* const z = memory.as<N>();
  const auto weight = static_cast<Real<V>>(order == SweepOrder::symmetric ? 2 - relaxation_ : 1);
  map(executor(), rows(), cols,
      gauss_seidel::Enter<N>{
          layout_->places.data(), plain(factors_.data()), weight, 0, input(b), {}, {}, {z, cols}});
  if (order != SweepOrder::backward) subtract(false, z, z, cols);
  if (order != SweepOrder::forward) subtract(true, z, z, cols);
  leave(z, x);
}

template <class V>
void Smoother<V>::sweep(SweepOrder order, const Dense<const V>& b, const Dense<V>& x) const {
  using N = Plain<V>;
  const Size cols = x.cols();
  if (cols == 0) return;
  const Context::Scratch memory(context_of(executor()),
                                static_cast<std::size_t>(2 * rows() * cols) * sizeof(N));
  N* const z = memory.as<N>();
  N* const old = z + rows() * cols;
  for (const bool backward : {false, true}) {
    if (order == (backward ? SweepOrder::forward : SweepOrder::backward)) continue;
    map(executor(), rows(), cols,
        gauss_seidel::Enter<N>{layout_->places.data(),
                               plain(factors_.data()),
                               1,
                               static_cast<Real<V>>(1 - relaxation_),
                               input(b),
                               input<V>(x),
                               {old, cols},
                               {z, cols}});
    subtract(!backward, old, z, cols);
    subtract(backward, z, z, cols);
    leave(z, x);
  }
}

// The caller's matrix may have other values by now, so it starts from its own copy. A + Aᵀ, and
// with it the colouring, is the same for both.
template <class V>
Smoother<V> Smoother<V>::adjoint() const {
  const SparsePattern<std::int32_t>& pattern = pattern_.pattern();
  const auto values = Array<V>::uninitialized(executor(), pattern.nonzeros());
  transfer(true, values.data());
  map(executor(), rows(), 1,
      gauss_seidel::RestoreDiagonal<Plain<V>>{pattern_of(pattern), layout_->places.data(),
                                              plain(factors_.data()), relaxation_,
                                              plain(values.data())});
  return Smoother(conjugate_transpose(with_values(pattern, values)), relaxation_, path_);
}

#define ROWAN_INSTANTIATE(V) template class Smoother<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
