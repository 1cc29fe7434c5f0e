#include "test/preconditioner/rig.hpp"

#include <utility>

#include "core/base/executor.hpp"
#include "reference/context.hpp"

namespace rowan::test {
namespace {

template <class V>
class TypedRig final : public Rig {
 public:
  TypedRig(const Executor& exec, const Method& method, const Model& a)
      : exec_(exec), solver_(method.setup(matrix(a))) {}

  Values apply(const Values& x, Size cols, bool adjoint) override {
    const LinOp<V> op = adjoint ? solver_.adjoint().value() : solver_;
    const Dense<V> in = strided(x, cols), out = strided(Values(x.size(), std::nan("")), cols);
    const Size before = bytes();
    op.apply(in, out);
    fetched = bytes() - before;
    return values_of(out);
  }

  SolveResult solve(const Values& b, Values& x, Size cols) override {
    const Dense<V> in = strided(b, cols), out = strided(x, cols);
    const Size before = bytes();
    SolveResult result = solver_.solve(in, out);
    fetched = bytes() - before;
    x = values_of(out);
    return result;
  }

  void update(const Model& a) override { solver_.update(matrix(a)); }
  std::string description() const override { return solver_.description(); }

 private:
  Size bytes() const { return detail::context_of(exec_).bytes_to_host(); }

  Csr<V> matrix(const Model& a) const {
    std::vector<Triplet<V>> list(a.list.size());
    for (std::size_t k = 0; k < list.size(); ++k) {
      const Triplet<Exact>& entry = a.list[k];
      list[k] = {entry.row, entry.col, number<V>(entry.value.real(), entry.value.imag())};
    }
    return Csr<V>::from_triplets(exec_, a.rows, a.cols, list);
  }

  /// One column has no gaps, which is what the fastest paths need.
  Dense<V> strided(const Values& values, Size cols) const {
    std::vector<V> own(values.size());
    for (std::size_t k = 0; k < own.size(); ++k)
      own[k] = number<V>(values[k].real(), values[k].imag());
    const Size rows = std::ssize(own) / cols;
    Dense<V> packed = Dense<V>::from_host(exec_, rows, cols, own);
    if (cols == 1) return packed;
    Dense<V> wide = Dense<V>::filled(exec_, rows, cols + 2, not_a_number<V>).columns(1, cols);
    copy(packed, wide);
    return wide;
  }

  static Values values_of(const Dense<V>& x) {
    const std::vector<V> own = x.to_vector();
    return {own.begin(), own.end()};
  }

  Executor exec_;
  Solver<V> solver_;
};

Exact rounded_in(const Setting& setting, Exact value) {
  if (!setting.is_complex) value.imag(0);
  return setting.is_single ? Exact(std::complex<float>(value)) : value;
}

}  // namespace

Values Setting::rounded(Values values) const {
  for (Exact& value : values) value = rounded_in(*this, value);
  return values;
}

Model Setting::rounded(Model a) const {
  for (Triplet<Exact>& entry : a.list) entry.value = rounded_in(*this, entry.value);
  return a;
}

Values Setting::random(Size count, std::uint64_t seed) const {
  return rounded(random_values<Exact>(count, seed));
}

std::unique_ptr<Rig> Setting::setup(const Method& method, const Model& a) const {
  if (is_complex && is_single)
    return std::make_unique<TypedRig<std::complex<float>>>(exec, method, a);
  if (is_complex) return std::make_unique<TypedRig<Exact>>(exec, method, a);
  if (is_single) return std::make_unique<TypedRig<float>>(exec, method, a);
  return std::make_unique<TypedRig<double>>(exec, method, a);
}

const std::vector<Executor>& executors_with_vault() {
  // Never destroyed, like the executors in it.
  static const std::vector<Executor>* const result = [] {
    auto* all = new std::vector<Executor>(executors());
    all->push_back(detail::make_executor(
        std::make_shared<detail::reference::Context>(Allocator{}, detail::MemorySpace{"vault", 0}),
        detail::Access::impl(reference())->kernels));
    return all;
  }();
  return *result;
}

void in_each_setting(const std::function<void(const Setting&)>& body) {
  on_each_executor([&](const Executor& exec) {
    for (const int type : {0, 1, 2, 3}) {
      const Setting setting{exec, type >= 2, type % 2 == 1};
      SCOPED_TRACE(std::string(setting.is_complex ? "complex " : "") +
                   (setting.is_single ? "float" : "double"));
      body(setting);
    }
  });
}

testing::AssertionResult agrees(const Values& found, const Values& expected, double tolerance) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  double largest = 0;
  for (const Exact& value : expected) largest = (std::max)(largest, std::abs(value));
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (std::abs(found[k] - expected[k]) <= tolerance * largest) continue;
    return testing::AssertionFailure()
           << "entry " << k << " is " << found[k] << ", not " << expected[k];
  }
  return testing::AssertionSuccess();
}

Size faulty_row(const std::function<void()>& body, const std::vector<std::string>& words) {
  try {
    body();
  } catch (const NumericalError& error) {
    EXPECT_TRUE(throws<NumericalError>([&] { throw error; }, words));
    return error.row();
  }
  return -1;
}

Values identity_of(Size n) {
  Values dense(std::size_t(n * n));
  for (Size i = 0; i < n; ++i) dense[i * n + i] = 1;
  return dense;
}

Values dense_of(const Model& a) {
  Values dense(std::size_t(a.rows * a.cols));
  for (const Triplet<Exact>& entry : a.list) dense[entry.row * a.cols + entry.col] += entry.value;
  return dense;
}

Values adjoint_of(const Values& square, Size n) {
  Values adjoint(square.size());
  for (Size k = 0; k < n * n; ++k) adjoint[k % n * n + k / n] = std::conj(square[k]);
  return adjoint;
}

Model model_of(const Csr<double>& a) {
  const std::vector<std::int32_t> offsets = a.row_offsets().to_vector();
  const std::vector<std::int32_t> cols = a.col_indices().to_vector();
  const std::vector<double> values = a.values().to_vector();
  Model model{a.rows(), a.cols()};
  for (Size row = 0; row < a.rows(); ++row) {
    for (Size k = offsets[row]; k < offsets[row + 1]; ++k)
      model.list.push_back({row, cols[k], values[k]});
  }
  return model;
}

Values solved(Values a, Values b, Size n) {
  const Size cols = std::ssize(b) / n;
  for (Size k = 0; k < n; ++k) {
    Size best = k;
    for (Size i = k; i < n; ++i)
      best = std::abs(a[i * n + k]) > std::abs(a[best * n + k]) ? i : best;
    for (Size j = 0; j < n; ++j) std::swap(a[k * n + j], a[best * n + j]);
    for (Size j = 0; j < cols; ++j) std::swap(b[k * cols + j], b[best * cols + j]);
    for (Size i = 0; i < n; ++i) {
      if (i == k || a[i * n + k] == 0.0) continue;
      const Exact factor = a[i * n + k] / a[k * n + k];
      for (Size j = k; j < n; ++j) a[i * n + j] -= factor * a[k * n + j];
      for (Size j = 0; j < cols; ++j) b[i * cols + j] -= factor * b[k * cols + j];
    }
  }
  for (Size k = 0; k < n * cols; ++k) b[k] /= a[k / cols * (n + 1)];
  return b;
}

}  // namespace rowan::test
