// A method in single precision, inside vectors of double precision.
#include "core/kernels/precision.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/algebra/rearrange.hpp"
#include "core/kernels/driver_tuning.hpp"
#include "core/reorder/hoist.hpp"
#include "core/reorder/transform.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/loan.hpp"
#include "rowan/algebra.hpp"
#include "rowan/wrappers.hpp"

namespace rowan::detail {
namespace precision {
namespace {

template <class V>
using Lower = std::conditional_t<is_complex<V>, std::complex<float>, float>;

bool is_safe(Range range) {
  return range.least >= std::ldexp(1.0, -driver_tuning::safe_exponent) &&
         range.most <= std::ldexp(1.0, driver_tuning::safe_exponent);
}

/// The least change that brings the largest entry of each row and column into the safe range: none,
/// one factor, or equilibration. Entries far below those may underflow.
Transform scaling_for(const Magnitudes& a, const std::string& path) {
  const std::size_t n = a.row_offsets.size() - 1;
  std::vector<double> in_col(n);
  Range lines;
  for (std::size_t i = 0; i < n; ++i) {
    double in_row = 0;
    for (std::int32_t k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
      in_row = std::fmax(in_row, a.values[k]);
      in_col[a.col_indices[k]] = std::fmax(in_col[a.col_indices[k]], a.values[k]);
    }
    lines = lines + Range::of(in_row);
  }
  for (const double largest : in_col) lines = lines + Range::of(largest);
  if (is_safe(lines)) return {};
  const int half = -(std::ilogb(lines.least) + std::ilogb(lines.most)) / 4;
  if (!is_safe({std::ldexp(lines.least, 2 * half), std::ldexp(lines.most, 2 * half)})) {
    Transform both = transform_for(Equilibrated{}, a, path);
    both.fact = "equilibrated to fit, with " + both.fact;
    return both;
  }
  return {.row_exponents = std::vector<int>(n, half),
          .col_exponents = std::vector<int>(n, half),
          .fact = message("scaled by 2^", 2 * half, " to fit")};
}

/// The factors of one side of the matrix; none for the identity.
template <class V>
class Scales {
 public:
  Scales() = default;

  Scales(const Executor& exec, const std::vector<int>& exponents) {
    if (exponents.empty()) return;
    std::vector<V> values;
    values.reserve(exponents.size());
    for (const int exponent : exponents) {
      values.emplace_back(std::ldexp(1.0, std::clamp(exponent, DBL_MIN_EXP, DBL_MAX_EXP - 1)));
    }
    factors_ = Dense<V>::from_host(exec, std::ssize(values), 1, values);
  }

  const std::optional<Dense<V>>& factors() const { return factors_; }
  Scaling<Plain<V>> scaling() const { return {factors_ ? plain(factors_->data()) : nullptr}; }

 private:
  std::optional<Dense<V>> factors_;
};

/// diag(rows) P diag(cols), in single precision.
template <class V>
struct Lowered {
  Scales<V> rows, cols;
  std::string fact;
  System<Lower<V>> system;
};

template <class V>
Lowered<V> lower(const System<V>& system, const std::string& path) {
  using N = Plain<V>;
  const Executor& exec = system.exec;
  Csr<V> p = entries_of(system, path);
  const KeptPattern<std::int32_t> pattern(p);
  Transform t;
  if (!is_safe(reduce(exec, p.nonzeros(), 1, FindRange<N>{{}, plain(p.values().data())}))) {
    Magnitudes sizes{p.row_offsets().to_vector(), p.col_indices().to_vector(), {}};
    sizes.values.reserve(sizes.col_indices.size());
    for (const V& value : p.values().to_vector()) sizes.values.push_back(std::abs(value));
    t = scaling_for(sizes, path);
  }
  const Scales<V> rows(exec, t.row_exponents), cols(exec, t.col_exponents);
  if (rows.factors() && cols.factors()) {
    p = with_values(pattern.pattern(), p.values().clone());
    scale_rows<V>(*rows.factors(), p);
    scale_columns<V>(*cols.factors(), p);
  }
  const auto values = Array<Lower<V>>::uninitialized(exec, p.nonzeros());
  map(exec, values.size(), 1,
      Narrow<N>{{plain(p.values().data()), 1}, {}, nullptr, {plain(values.data())}});
  const LinOp<Lower<V>> copy = with_values(pattern.pattern(), values);
  return {rows, cols, t.fact, {copy, copy, exec, true}};
}

/// y = diag(after) M diag(before) x, where M sees each column with a norm near 1.
template <class V>
class Bridge final : public Operator<V> {
 public:
  /// `m` may be null.
  Bridge(const Executor& exec, Size rows, std::shared_ptr<Operator<Lower<V>>> m)
      : Operator<V>(exec, rows, rows), m_(std::move(m)) {}

  void set_scales(const Scales<V>& before, const Scales<V>& after) {
    before_ = before;
    after_ = after;
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    using N = Plain<V>;
    const Executor& exec = this->executor();
    const Size rows = y.rows(), cols = y.cols();
    const Context::Scratch memory(context_of(exec), static_cast<std::size_t>(cols) * sizeof(Unit));
    auto* const units = memory.as<Unit>();
    const Loan<Lower<V>> in(exec, rows, cols), out(exec, m_ == nullptr ? 0 : rows, cols);
    launch(exec, Sweep<FindUnit<N>>{rows, cols, units, {input(x), before_.scaling()}});
    map(exec, rows, cols, Narrow<N>{input(x), before_.scaling(), units, in.packed()});
    if (m_ != nullptr) m_->apply(*in, *out);
    map(exec, rows, cols,
        Widen<N>{(m_ == nullptr ? in : out).packed(), after_.scaling(), units, output(y)});
  }

  bool capturable() const override { return m_ == nullptr || m_->capturable(); }

  std::shared_ptr<Operator<V>> adjoint() override {
    std::shared_ptr<Operator<Lower<V>>> m = m_ == nullptr ? nullptr : m_->adjoint();
    if (m_ != nullptr && m == nullptr) return nullptr;
    auto bridge = std::make_shared<Bridge>(this->executor(), this->rows(), std::move(m));
    bridge->set_scales(after_, before_);
    return bridge;
  }

 private:
  std::shared_ptr<Operator<Lower<V>>> m_;
  Scales<V> before_, after_;
};

/// The method's own remedy does not know that the matrix was rounded.
template <class Work>
auto with_remedy(const Work& work) {
  try {
    return work();
  } catch (const NumericalError& error) {
    throw NumericalError(
        message(error.what(), " (this is in single precision; it may work without Precision)"),
        error.row());
  }
}

template <class V>
class InSingle final : public Prepared<V> {
 public:
  InSingle(const Method& method, const System<V>& system, const Lowered<V>& lowered,
           const std::string& path)
      : Prepared<V>(system),
        path_(path),
        method_(with_remedy(
            [&] { return prepare<Lower<V>>(method, lowered.system, path + ".method"); })),
        bridge_(system.exec, system.p.rows(), method_) {
    take(lowered);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override { bridge_.apply(x, y); }

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Lowered<V> lowered = lower(system, path_);
    if (method_ != nullptr) with_remedy([&] { method_->update(lowered.system, options); });
    take(lowered);
  }

  /// Its rounding is far above that of the vectors, so GMRES has to keep each result.
  bool is_linear() const override { return false; }
  bool outweighs_products() const override { return method_ && method_->outweighs_products(); }
  bool capturable() const override { return bridge_.capturable(); }
  std::shared_ptr<Operator<V>> adjoint() override { return bridge_.adjoint(); }
  Description describe() const override { return {facts_, {{"method", method_.get()}}}; }

 private:
  void take(const Lowered<V>& lowered) {
    bridge_.set_scales(lowered.rows, lowered.cols);
    facts_.assign(lowered.fact.empty() ? 0 : 1, lowered.fact);
  }

  std::string path_;
  std::shared_ptr<Prepared<Lower<V>>> method_;
  Bridge<V> bridge_;
  std::vector<std::string> facts_;
};

}  // namespace
}  // namespace precision

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Precision& options, const System<V>& system,
                                     const std::string& path) {
  if constexpr (is_single<V>) {
    return prepare<V>(options.method, system, path + ".method");
  } else {
    std::unique_ptr<Prepared<V>> method = std::make_unique<precision::InSingle<V>>(
        options.method, system, precision::lower(system, path), path);
    if (system.is_inner) return method;
    return refinement(std::move(method), system, stop_within(options.method), path);
  }
}

ROWAN_INSTANTIATE_METHOD(Precision)

}  // namespace rowan::detail
