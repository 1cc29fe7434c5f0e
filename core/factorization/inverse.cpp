#include "core/factorization/inverse.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/algebra/rearrange.hpp"
#include "core/factorization/fill.hpp"
#include "core/solver/entries.hpp"
#include "rowan/compose.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::detail {
namespace incomplete {
namespace {

struct Step {
  SubstitutionPlan plan;
  DiagonalKind diagonal;
};

/// The steps of the adjoint, on the transposed pattern.
std::vector<Step> mirrored_steps(const std::vector<Step>& steps, const SplitPattern& split) {
  std::vector<Step> mirrored;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const Triangle triangle = step->plan.side().upper ? Triangle::lower : Triangle::upper;
    mirrored.push_back({SubstitutionPlan(split, triangle), step->diagonal});
  }
  return mirrored;
}

Description describe_steps(const std::vector<Step>& steps) {
  Size levels = 0;
  for (const Step& step : steps) levels = (std::max)(levels, step.plan.levels());
  return {{levels == 0 ? "substitution row by row"
                       : message("substitution in ", levels, " parallel steps")},
          {}};
}

template <class V>
class Substituted final : public Inverse<V>, public std::enable_shared_from_this<Substituted<V>> {
 public:
  Substituted(std::vector<Step> steps, bool hermitian)
      : Inverse<V>(steps.front().plan.split()), steps_(std::move(steps)), hermitian_(hermitian) {
    triangles_.reserve(steps_.size());
    for (const Step& step : steps_) triangles_.emplace_back(step.plan, step.diagonal);
  }

  void load(const Array<const V>& values) override {
    for (Substitution<V>& triangle : triangles_) triangle.load(values);
    if (!hermitian_) values_ = values;
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    triangles_.front().solve(x, y);
    if (triangles_.size() > 1) triangles_.back().solve(y, y);
  }

  bool capturable() const override { return true; }
  Description describe() const override { return describe_steps(steps_); }

  std::shared_ptr<Operator<V>> adjoint() override {
    if (hermitian_) return this->shared_from_this();
    const Rearranged<Index> t = transposed("adjoint", steps_.front().plan.split().pattern());
    const auto op =
        std::make_shared<Substituted>(mirrored_steps(steps_, SplitPattern(t.pattern)), false);
    op->load(gather(values_.value(), t.source, true));
    return op;
  }

 private:
  std::vector<Step> steps_;
  bool hermitian_;
  std::vector<Substitution<V>> triangles_;
  /// For the adjoint.
  std::optional<Array<const V>> values_;
};

/// With G for L⁻¹, Hermitian factors give Gᴴ D⁻¹ G, which is Hermitian however rough G is.
template <class V>
class Delegated final : public Inverse<V> {
 public:
  Delegated(Method method, const SplitPattern& split, bool hermitian, std::string path)
      : Inverse<V>(split),
        method_(std::move(method)),
        hermitian_(hermitian),
        path_(std::move(path)),
        both_(split.pattern()),
        lower_(band_of(both_, -split.rows(), 0)),
        upper_(band_of(both_, 0, split.rows())) {}

  void load(const Array<const V>& values) override {
    const System<V> l = factor(lower_, values, true);
    const System<V> u = factor(upper_, values, false);
    if (!loaded_) {
      first_ = prepare<V>(method_, l, path_);
      const std::shared_ptr<Operator<V>> mirror = hermitian_ ? first_->adjoint() : nullptr;
      mirrors_ = mirror != nullptr;
      second_ = prepare<V>(mirrors_ ? Method(Jacobi{}) : method_, u, path_);
      compose(mirror);
    } else {
      try {
        update(l, u);
      } catch (...) {
        update(loaded_->first, loaded_->second);
        throw;
      }
    }
    loaded_.emplace(l, u);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { product_->apply(x, y); }
  bool capturable() const override { return product_->capturable(); }
  bool is_linear() const override { return product_->is_linear(); }
  std::shared_ptr<Operator<V>> adjoint() override { return product_->adjoint(); }

  Description describe() const override {
    return {{}, {{"for L", first_.get()}, {"for U", mirrors_ ? nullptr : second_.get()}}};
  }

 private:
  System<V> factor(const Positions& pattern, const Array<const V>& values, bool unit) const {
    using N = Plain<V>;
    const auto own = Array<V>::uninitialized(this->executor(), pattern.nonzeros());
    map_entries(this->executor(), pattern_of(pattern),
                Spread<N>{{pattern_of(both_), plain(values.data())},
                          unit ? Real<V>{0} : Real<V>{1},
                          cast<N>(unit ? 1.0 : 0.0),
                          pattern.col_indices.data(),
                          plain(own.data())});
    const LinOp<V> matrix = with_values(pattern, own);
    return {matrix, matrix, this->executor(), true};
  }

  void update(const System<V>& l, const System<V>& u) {
    first_->update(l, {});
    second_->update(u, {});
    compose(mirrors_ ? first_->adjoint() : nullptr);
  }

  void compose(const std::shared_ptr<Operator<V>>& mirror) {
    if (mirrors_ && mirror == nullptr) {
      throw UnsupportedError(message(path_, ": after the update it no longer offers an adjoint"));
    }
    LinOp<V> product = lazy_product(make_linop<V>(second_), make_linop<V>(first_));
    if (mirrors_) product = lazy_product(make_linop<V>(mirror), product);
    product_ = Access::impl(product);
  }

  Method method_;
  bool hermitian_;
  bool mirrors_ = false;
  std::string path_;
  Positions both_, lower_, upper_;
  /// The factors to go back to if an update fails halfway.
  std::optional<std::pair<System<V>, System<V>>> loaded_;
  std::shared_ptr<Prepared<V>> first_, second_;
  std::shared_ptr<Operator<V>> product_;
};

template <class V>
class TriangularMethod final : public Factored<V> {
 public:
  TriangularMethod(const System<V>& system, const Csr<V>& a, std::string path)
      : Factored<V>(system), path_(std::move(path)), kept_(a), split_(kept_.pattern()) {
    const Findings found = inspect(a, path_);
    // Stored zeros do not count. Where only they can tell, the side that has more of them is taken.
    upper_ = !found.below.found() &&
             (found.above.found() || split_.survey().upper_entries > split_.survey().lower_entries);
    check(a, found);
    const SubstitutionPlan plan(split_, upper_ ? Triangle::upper : Triangle::lower);
    this->inverse_ =
        std::make_shared<Substituted<V>>(std::vector<Step>{{plan, DiagonalKind::stored}}, false);
    this->inverse_->load(a.values().clone());
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Csr<V> a = entries_of(system, path_);
    kept_.check(path_, "the matrix", a);
    check(a, inspect(a, path_));
    this->inverse_->load(a.values().clone());
  }

  Description describe() const override {
    Description description = this->inverse_->describe();
    description.facts.emplace_back(upper_ ? "upper triangular" : "lower triangular");
    return description;
  }

 private:
  void check(const Csr<V>& a, const Findings& found) const {
    if (const FirstRow stray = upper_ ? found.below : found.above; stray.found()) {
      throw ArgumentError(message(path_, ": the matrix is not ", upper_ ? "upper" : "lower",
                                  " triangular, since row ", stray.row,
                                  " (counted from 0) has an entry ", upper_ ? "below" : "above",
                                  " the diagonal; use Lu"));
    }
    if (const FirstRow bad = find_bad_row<V>(split_, a.values()); bad.found()) {
      throw NumericalError(message(path_, ": the diagonal entry of row ", bad.row,
                                   " (counted from 0) is zero, missing or without an inverse, so ",
                                   "the matrix is singular; use Lsmr"),
                           bad.row);
    }
  }

  std::string path_;
  KeptPattern<Index> kept_;
  SplitPattern split_;
  bool upper_ = false;
};

}  // namespace

template <class V>
std::shared_ptr<Inverse<V>> by_substitution(const SubstitutionPlan& lower, bool hermitian) {
  const SubstitutionPlan upper(lower.split(), Triangle::upper);
  return std::make_shared<Substituted<V>>(
      std::vector<Step>{{lower, DiagonalKind::unit}, {upper, DiagonalKind::stored}}, hermitian);
}

template <class V>
std::shared_ptr<Inverse<V>> by_method(const Method& method, const SplitPattern& split,
                                      bool hermitian, const std::string& path) {
  return std::make_shared<Delegated<V>>(method, split, hermitian, path);
}

template <class V>
Findings inspect(const Csr<V>& a, const std::string& path) {
  const Findings found = reduce(a.executor(), a.rows(), 1, Inspect<Plain<V>>{{}, matrix_of(a)});
  if (found.not_finite.found()) {
    throw NumericalError(message(path, ": row ", found.not_finite.row,
                                 " (counted from 0) has an entry that is not finite; check the ",
                                 "matrix's assembly"),
                         found.not_finite.row);
  }
  return found;
}

#define ROWAN_INSTANTIATE(V)                                                                  \
  template std::shared_ptr<Inverse<V>> by_substitution<V>(const SubstitutionPlan&, bool);     \
  template std::shared_ptr<Inverse<V>> by_method<V>(const Method&, const SplitPattern&, bool, \
                                                    const std::string&);                      \
  template Findings inspect<V>(const Csr<V>&, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace incomplete

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Triangular& /*options*/, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<incomplete::TriangularMethod<V>>(system, entries_of(system, path), path);
}

ROWAN_INSTANTIATE_METHOD(Triangular)

}  // namespace rowan::detail
