// Ilu, Ilut, Ic, ParIlu and ParIc: a pattern, a way to compute the factors in it, and an Inverse.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "core/algebra/rearrange.hpp"
#include "core/algebra/unite.hpp"
#include "core/factorization/fill.hpp"
#include "core/factorization/ilu_tuning.hpp"
#include "core/factorization/in_pattern.hpp"
#include "core/factorization/inverse.hpp"
#include "core/solver/entries.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace incomplete {
namespace {

struct Recipe {
  Size level = 0;
  Method triangular{};
  bool hermitian = false;
  double shift = 0;
  /// None: elimination.
  std::optional<Size> sweeps{};
  std::optional<Ilut> threshold{};
};

void require_at_least(double value, int least, const char* option, const std::string& path) {
  if (value >= least && std::isfinite(value)) return;
  throw ArgumentError(message(path, ": ", option, " must be a finite number of at least ", least));
}

void check_options(const Recipe& recipe, const std::string& path) {
  require_at_least(static_cast<double>(recipe.level), 0, "level", path);
  require_at_least(static_cast<double>(recipe.sweeps.value_or(0)), 0, "sweeps", path);
  require_at_least(recipe.shift, 0, "shift", path);
  if (!recipe.threshold) return;
  require_at_least(recipe.threshold->drop_tolerance, 0, "drop_tolerance", path);
  require_at_least(recipe.threshold->fill, 1, "fill", path);
}

std::string three_digits(double value) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, value, std::chars_format::general, 3).ptr};
}

[[noreturn]] void refuse_indefinite(const std::string& path, Size row, const std::string& cause) {
  throw NumericalError(message(path, ": the matrix is not definite, since row ", row,
                               " (counted from 0) ", cause, "; use Lu, or Ilut within Matched"),
                       row);
}

/// All that depends on the factors' pattern alone.
class Analysis {
 public:
  Analysis(const Positions& a, const Recipe& recipe, std::size_t value_bytes,
           const std::string& path)
      : split(a) {
    const auto take = [&](const Positions& pattern) {
      split = SplitPattern(pattern);
      if (recipe.hermitian) find_mirrors();
    };
    // A Hermitian matrix may store a zero on one side alone.
    if (recipe.hermitian && !find_mirrors()) {
      take(unite(path, a, transposed(path, a).pattern).pattern);
    }
    if (recipe.level > 0) {
      take(fill_by_level(split.pattern(), recipe.level, Room::on(a.executor(), value_bytes, path)));
    }
    if (const FirstRow missing = split.survey().without_diagonal; missing.found()) {
      if (recipe.hermitian) refuse_indefinite(path, missing.row, "has no diagonal entry");
      throw NumericalError(message(path, ": the diagonal entry of row ", missing.row,
                                   " (counted from 0) is missing; raise level, wrap the method in ",
                                   "Matched, or use Lu"),
                           missing.row);
    }
    if (!recipe.sweeps || Access::impl(recipe.triangular) == nullptr) {
      lower.emplace(split, Triangle::lower);
    }
    if (recipe.sweeps) columns = transposed(path, split.pattern());
  }

  /// Null unless the factors are Hermitian.
  const Index* mirrors() const { return mirrors_ ? mirrors_->data() : nullptr; }

  SplitPattern split;
  std::optional<SubstitutionPlan> lower;
  std::optional<Rearranged<Index>> columns;

 private:
  /// Whether the pattern is symmetric.
  bool find_mirrors() {
    mirrors_ = Array<Index>::uninitialized(split.executor(), split.pattern().nonzeros());
    const Size pairs =
        reduce(split.executor(), split.rows(), 1, FindMirrors{{}, split.view(), mirrors_->data()});
    return pairs == split.survey().lower_entries && pairs == split.survey().upper_entries;
  }

  std::optional<Array<Index>> mirrors_;
};

template <class V>
class IncompleteMethod final : public Factored<V> {
  using N = Plain<V>;

 public:
  IncompleteMethod(Recipe recipe, const System<V>& system, const Csr<V>& a, std::string path)
      : Factored<V>(system), recipe_(std::move(recipe)), path_(std::move(path)), kept_(a) {
    inspect(a, path_);
    if (recipe_.threshold) {
      const ThresholdFactors<V> factors =
          fill_by_threshold(a, *recipe_.threshold, Room::on(system.exec, sizeof(V), path_));
      analyse(factors.pattern);
      this->inverse_->load(factors.values);
    } else {
      analyse(kept_.pattern());
      factor(a);
    }
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Csr<V> a = entries_of(system, path_);
    kept_.check(path_, "the matrix", a);
    inspect(a, path_);
    factor(a);
  }

  Description describe() const override {
    Description description = this->inverse_->describe();
    std::vector<std::string>& facts = description.facts;
    facts.insert(facts.begin(), message(split().pattern().nonzeros(), " entries in L and U, for ",
                                        kept_.pattern().nonzeros(), " in the matrix"));
    if (shift_ > 0) facts.push_back("a shift of " + three_digits(shift_));
    return description;
  }

 private:
  const SplitPattern& split() const { return analysis_->split; }

  void analyse(const Positions& pattern) {
    analysis_.emplace(pattern, recipe_, sizeof(V), path_);
    this->inverse_ =
        Access::impl(recipe_.triangular) == nullptr
            ? by_substitution<V>(*analysis_->lower, recipe_.hermitian)
            : by_method<V>(recipe_.triangular, split(), recipe_.hermitian, path_ + ".triangular");
  }

  void factor(const Csr<V>& a) {
    if (recipe_.hermitian) return factor_hermitian(a);
    Array<V> values = spread(a, 0);
    if (const FirstRow bad = eliminate(values); bad.found()) {
      refuse_row(path_, bad.row, is_zero(pivot_of(bad.row, values)));
    }
    this->inverse_->load(values);
  }

  /// Gives U = D Lᴴ with a real D of one sign.
  void factor_hermitian(const Csr<V>& a) {
    const Executor& exec = this->executor();
    double shift = recipe_.shift;
    Array<V> values = spread(a, shift);
    const Array<const Real<V>> diagonal = checked_diagonal(values);
    constexpr double least = tuning::lost_pivot * epsilon<N>;
    for (;;) {
      FirstRow bad = eliminate(values);
      bad =
          bad + reduce(exec, a.rows(), 1,
                       SettlePivots<N>{
                           {}, split().view().left, diagonal.data(), least, plain(values.data())});
      if (!bad.found()) break;
      // Scaled to a unit diagonal, a definite matrix has no entry above 1. By now it is dominant.
      if (shift > static_cast<double>(split().survey().longest_row)) {
        refuse_indefinite(path_, bad.row, "breaks down with a shift of " + three_digits(shift));
      }
      shift = (std::max)(2 * shift, tuning::first_shift);
      values = spread(a, shift);
    }
    divide(values);
    this->inverse_->load(values);
    shift_ = shift;
  }

  /// Throws unless the matrix in `values` can be Hermitian and definite.
  Array<Real<V>> checked_diagonal(const Array<const V>& values) const {
    Array<Real<V>> diagonal = Array<Real<V>>::uninitialized(this->executor(), this->rows());
    const Objections found = reduce(
        this->executor(), this->rows(), 1,
        FindObjections<N>{
            {}, split().view(), analysis_->mirrors(), plain(values.data()), diagonal.data()});
    if (found.skew.found()) {
      throw NumericalError(
          message(path_, ": the matrix is not ", is_complex<V> ? "Hermitian" : "symmetric",
                  " in row ", found.skew.row,
                  " (counted from 0); store both triangles, or use Ilu"),
          found.skew.row);
    }
    if (found.sign.found()) {
      refuse_indefinite(path_, found.sign.row,
                        "has a diagonal entry that is zero, or not of the others' sign");
    }
    return diagonal;
  }

  /// Replaces the matrix by its factors, or returns the first bad row.
  FirstRow eliminate(Array<V>& values) const {
    return recipe_.sweeps ? relax(values) : factor_in_pattern(*analysis_->lower, values);
  }

  /// A + shift diag(A), in the factors' pattern.
  Array<V> spread(const Csr<V>& a, double shift) const {
    const Positions& pattern = split().pattern();
    if (shift == 0 && !recipe_.threshold && pattern.nonzeros() == a.nonzeros()) {
      return a.values().clone();
    }
    const auto values = Array<V>::uninitialized(this->executor(), pattern.nonzeros());
    on_entries(Spread<N>{matrix_of(a), static_cast<Real<V>>(1 + shift), N{},
                         pattern.col_indices.data(), plain(values.data())});
    return values;
  }

  /// The sweeps start from the factors of symmetric Gauss-Seidel.
  FirstRow relax(Array<V>& values) const {
    const Array<const V> matrix = values;
    const Rearranged<Index>& columns = *analysis_->columns;
    Array<V> next = Array<V>::uninitialized(this->executor(), matrix.size());
    values = matrix.clone();
    divide(values);
    for (Size sweep = 0; sweep < *recipe_.sweeps; ++sweep) {
      on_entries(Relax<N>{split().view(), pattern_of(columns.pattern), columns.source.data(),
                          recipe_.hermitian, plain(matrix.data()), plain(values.data()),
                          plain(next.data())});
      std::swap(values, next);
      divide(values);
    }
    return find_bad_row<V>(split(), values);
  }

  void divide(const Array<V>& values) const {
    map(this->executor(), this->rows(), 1,
        Divide<N>{split().view(), analysis_->mirrors(), plain(values.data())});
  }

  template <class Body>
  void on_entries(const Body& body) const {
    map_entries(this->executor(), split().view().a, body);
  }

  N pivot_of(Size row, const Array<const V>& values) const {
    Index entry = 0;
    context_of(this->executor())
        .copy(Direction::to_host, split().view().left + row, &entry, sizeof entry);
    return plain(read_element(values, entry));
  }

  Recipe recipe_;
  std::string path_;
  KeptPattern<Index> kept_;
  std::optional<Analysis> analysis_;
  double shift_ = 0;
};

template <class V>
std::unique_ptr<Prepared<V>> follow(const Recipe& recipe, const System<V>& system,
                                    const std::string& path) {
  check_options(recipe, path);
  return std::make_unique<IncompleteMethod<V>>(recipe, system, entries_of(system, path), path);
}

}  // namespace
}  // namespace incomplete

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilu& options, const System<V>& system,
                                     const std::string& path) {
  return incomplete::follow({options.level, options.triangular}, system, path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilut& options, const System<V>& system,
                                     const std::string& path) {
  return incomplete::follow({.triangular = options.triangular, .threshold = options}, system, path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ic& options, const System<V>& system,
                                     const std::string& path) {
  return incomplete::follow({options.level, options.triangular, true, options.shift}, system, path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIlu& options, const System<V>& system,
                                     const std::string& path) {
  return incomplete::follow({options.level, options.triangular, false, 0, options.sweeps}, system,
                            path);
}

template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIc& options, const System<V>& system,
                                     const std::string& path) {
  return incomplete::follow({options.level, options.triangular, true, 0, options.sweeps}, system,
                            path);
}

ROWAN_INSTANTIATE_METHOD(Ilu)
ROWAN_INSTANTIATE_METHOD(Ilut)
ROWAN_INSTANTIATE_METHOD(Ic)
ROWAN_INSTANTIATE_METHOD(ParIlu)
ROWAN_INSTANTIATE_METHOD(ParIc)

}  // namespace rowan::detail
