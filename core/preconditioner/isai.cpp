#include "core/kernels/isai.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/algebra.hpp"
#include "core/matrix/dense.hpp"
#include "core/preconditioner/checks.hpp"
#include "core/preconditioner/preconditioner_tuning.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "rowan/algebra.hpp"
#include "rowan/preconditioner.hpp"
#include "rowan/spgemm.hpp"

namespace rowan::detail {
namespace isai {
namespace {

Size longest_row_of(const SparsePattern<Index>& a) {
  return reduce(a.executor(), a.shape.rows, 1, FindLongest{{}, a.row_offsets.data()}).length;
}

/// Cuts each row that is too long to its diagonal entry and the heaviest others.
Csr<double> shortened(const Csr<double>& weights) {
  const Executor& exec = weights.executor();
  const auto a = SparsePattern<Index>::of(weights);
  if (longest_row_of(a) <= preconditioner_tuning::longest_inverse_row) return weights;
  const auto keys = Array<Size>::uninitialized(exec, a.nonzeros());
  const Array<Index> order = sequence<Index>(exec, a.nonzeros());
  map_entries(exec, pattern_of(a),
              Rank{a.col_indices.data(), weights.values().data(), keys.data()});
  sort_pairs(keys, order, a.shape.rows * Rank::range);
  const auto marks = Array<Index>::uninitialized(exec, a.nonzeros() + 1);
  map_entries(exec, pattern_of(a),
              MarkLeading{a.row_offsets.data(), order.data(),
                          preconditioner_tuning::longest_inverse_row, marks.data()});
  const Rearranged<Index> kept = select_marked(a, marks);
  return with_values(kept.pattern, gather(weights.values(), kept.source));
}

/// The pattern of the power of |A| with a whole diagonal, or its lower triangle.
SparsePattern<Index> inverse_pattern(const Csr<double>& moduli, Size power, bool lower) {
  const Csr<double> first = shortened(add_scaled_identity(0.0, moduli));
  Csr<double> weights = first;
  for (Size k = 1, before = 0; k < power && weights.nonzeros() > before; ++k) {
    before = weights.nonzeros();
    weights = shortened(multiply(weights, first));
  }
  auto a = SparsePattern<Index>::of(weights);
  if (!lower) return a;
  const auto marks = Array<Index>::uninitialized(a.executor(), a.nonzeros() + 1);
  map_entries(a.executor(), pattern_of(a), MarkLower{a.col_indices.data(), marks.data()});
  return select_marked(a, marks).pattern;
}

/// M, or the factor G of M = ±Gᴴ G and its adjoint.
template <class V>
struct Form {
  Form(const SparsePattern<Index>& pattern, bool factored)
      : longest(longest_row_of(pattern)), matrix(with_room(pattern)) {
    if (!factored) return;
    const Rearranged<Index> mirror = transposed("isai", pattern);
    adjoint = with_room(mirror.pattern);
    source = mirror.source;
  }

  static Csr<V> with_room(const SparsePattern<Index>& pattern) {
    return with_values(pattern, Array<V>::uninitialized(pattern.executor(), pattern.nonzeros()));
  }

  Size longest;
  Csr<V> matrix;
  std::optional<Csr<V>> adjoint;
  /// The entry of `matrix` behind each of `adjoint`.
  std::optional<Array<const Index>> source;
};

/// It is its own adjoint.
template <class V>
class FactoredInverse final : public Operator<V> {
 public:
  FactoredInverse(const Form<V>& form, int sign)
      : Operator<V>(form.matrix.executor(), form.matrix.rows(), form.matrix.rows()),
        right_(form.matrix),
        left_(form.adjoint.value()),
        sign_(static_cast<Real<V>>(sign)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    const Context::Scratch memory(context_of(this->executor()),
                                  static_cast<std::size_t>(y.rows() * y.cols()) * sizeof(V));
    const Dense<V> between = packed_dense(this->executor(), memory.as<V>(), y.rows(), y.cols());
    operator_of(right_).apply(x, between);
    operator_of(left_).apply_scaled(sign_, between, V{}, y);
  }

  bool capturable() const override { return true; }

 private:
  LinOp<V> right_;
  LinOp<V> left_;
  V sign_;
};

template <class V>
class IsaiMethod final : public Prepared<V> {
 public:
  IsaiMethod(const Isai& options, const System<V>& system, const Csr<V>& a, std::string path)
      : Prepared<V>(system), power_(options.power), path_(std::move(path)), pattern_(a) {
    invert(a);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { product_->apply(x, y); }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    const Csr<V> a = entries_of(system, path_);
    pattern_.check(path_, "the matrix", a);
    invert(a);
  }

  bool capturable() const override { return true; }

  std::shared_ptr<Operator<V>> adjoint() override {
    if (factored_) return product_;
    return Access::impl(LinOp<V>(conjugate_transpose(current())));
  }

  Description describe() const override {
    return {
        {message(current().nonzeros(), factored_ ? " entries in each of two factors" : " entries")},
        {}};
  }

 private:
  using N = Plain<V>;

  const Csr<V>& current() const { return forms_[factored_ ? 1 : 0].value().matrix; }

  /// The sign of the diagonal, if it has one and A is Hermitian; else 0.
  int hermitian_sign(const Csr<V>& a) const {
    using Count = CountHermitian<N>;
    const Dense<V> d = diagonal(a);
    const Several<Size, 2> rows =
        reduce(this->executor(), a.rows(), 1,
               Count{{},
                     pattern_of(a),
                     plain(a.values().data()),
                     plain(d.data()),
                     preconditioner_tuning::hermitian_roundings * epsilon<N>});
    if (rows.sums[Count::positive] == a.rows()) return 1;
    return rows.sums[Count::negative] == a.rows() ? -1 : 0;
  }

  Form<V> make_form(const Csr<V>& a, bool factored) const {
    const auto moduli = Array<double>::uninitialized(this->executor(), a.nonzeros());
    map(this->executor(), a.nonzeros(), 1,
        algebra::Moduli<N>{plain(a.values().data()), moduli.data()});
    return {inverse_pattern(with_values(pattern_.pattern(), moduli), power_, factored), factored};
  }

  /// What `apply` uses does not change until every row is solved.
  void invert(const Csr<V>& a) {
    const Executor& exec = this->executor();
    require_finite_entries(a, path_);
    const int sign = hermitian_sign(a);
    const bool factored = sign != 0;
    std::optional<Form<V>>& slot = forms_[factored ? 1 : 0];
    const Form<V> form = slot ? *slot : make_form(a, factored);
    const csr::Pattern<Index> m = pattern_of(form.matrix);
    const auto values = Dense<V>::uninitialized(exec, m.nonzeros, 1);
    if (m.rows > 0) {
      launch(exec, Jobs<SolveRow<N>>{m.rows,
                                     SolveRow<N>::bytes(form.longest),
                                     {pattern_of(a), plain(a.values().data()), m, factored,
                                      plain(values.data())}});
    }
    if (const FirstRow bad = first_row_not_finite(exec, m, values.data()); bad.found()) {
      throw NumericalError(
          message(path_, ": the small system of row ", bad.row,
                  " (counted from 0) is singular, or ",
                  "has no solution in this precision; wrap the method in Matched, or choose ",
                  "another preconditioner"),
          bad.row);
    }
    std::shared_ptr<Operator<V>> product = Access::impl(LinOp<V>(form.matrix));
    if (factored) {
      product = std::make_shared<FactoredInverse<V>>(form, sign);
      gather_into(form.adjoint->mutable_values().data(), values.data(), *form.source, true);
    }
    copy<V>(values, packed_dense(exec, form.matrix.mutable_values().data(), m.nonzeros, 1));
    slot = form;
    product_ = std::move(product);
    factored_ = factored;
  }

  Size power_;
  std::string path_;
  KeptPattern<Index> pattern_;
  /// The general form and the factored one. Each stays once it is made: a graph may refer to it.
  std::optional<Form<V>> forms_[2];
  bool factored_ = false;
  std::shared_ptr<Operator<V>> product_;
};

}  // namespace
}  // namespace isai

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Isai& options, const System<V>& system,
                                     const std::string& path) {
  if (options.power < 1) {
    throw ArgumentError(message(path, ": power is ", options.power, ", but must be at least 1"));
  }
  return std::make_unique<isai::IsaiMethod<V>>(options, system, entries_of(system, path), path);
}

ROWAN_INSTANTIATE_METHOD(Isai)

}  // namespace rowan::detail
