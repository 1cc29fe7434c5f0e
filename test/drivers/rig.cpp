#include "test/drivers/rig.hpp"

#include <cmath>
#include <cstddef>

namespace rowan::test::drivers {
namespace {

template <class V>
class RigOf final : public Rig {
 public:
  RigOf(const Executor& exec, const Method& method, const Matrix& a)
      : exec_(exec), a_(matrix(a)), solver_(method.setup(a_)) {}

  Outcome solve(const Values& b, Size cols, const Values& guess) override {
    const Dense<V> x = block(guess.empty() ? Values(a_.cols() * cols) : guess, cols);
    const SolveResult result = solver_.solve(block(b, cols), x);
    return {result, values(x)};
  }

  Values apply(const Values& b, Size cols, bool adjoint) override {
    const Dense<V> x = block(Values(a_.cols() * cols, not_a_number<Exact>), cols);
    (adjoint ? solver_.adjoint().value() : LinOp<V>(solver_)).apply(block(b, cols), x);
    return values(x);
  }

  void update(const Matrix& a) override {
    const Csr<V> next = matrix(a);
    solver_.update(next);
    a_ = next;
  }

  void overwrite(const Matrix& a, bool update) override {
    const auto entries = [&](const Csr<V>& m) {
      return Dense<V>::wrap(exec_, m.nonzeros(), 1, {m.mutable_values().data(), m.nonzeros()});
    };
    const Csr<V> next = matrix(a);
    copy(entries(next), entries(a_));
    if (update) solver_.update(a_);
  }

  std::string description() const override { return solver_.description(); }

 private:
  Csr<V> matrix(const Matrix& a) const {
    Entries<V> typed{a.rows, a.cols};
    for (const Triplet<Exact>& entry : a.list) {
      typed.list.push_back(
          {entry.row, entry.col, number<V>(entry.value.real(), entry.value.imag())});
    }
    return typed.on(exec_);
  }

  Dense<V> block(const Values& x, Size cols) const {
    const Size rows = std::ssize(x) / cols, stride = cols == 1 ? 1 : cols + 1;
    std::vector<V> wide(rows * stride, not_a_number<V>);
    for (Size k = 0; k < std::ssize(x); ++k) {
      wide[k / cols * stride + k % cols] = number<V>(x[k].real(), x[k].imag());
    }
    return Dense<V>::from_host(exec_, rows, stride, wide).columns(0, cols);
  }

  static Values values(const Dense<V>& x) {
    const std::vector<V> typed = x.to_vector();
    return {typed.begin(), typed.end()};
  }

  Executor exec_;
  Csr<V> a_;
  Solver<V> solver_;
};

/// To a multiple of 2^-12, which every type holds, and adds without rounding.
Exact coarse(Exact value, bool is_complex) {
  const auto part = [](double x) { return std::round(4096 * x) / 4096; };
  return {part(value.real()), is_complex ? part(value.imag()) : 0};
}

void check_columns(const Kind& kind, Rig& rig, const Matrix& a) {
  Values b = kind.random(a.rows * 3, 2);
  for (Size row = 0; row < a.rows; ++row) b[3 * row + 1] = 0;
  const Outcome three = rig.solve(b, 3, kind.random(a.rows * 3, 3));
  EXPECT_TRUE(solves(three, a, b, kind.rtol()));
  EXPECT_EQ(norm_of(column_of(three.x, 3, 1)), 0);

  b[5] = not_a_number<Exact>;
  const SolveResult spoilt = rig.solve(b, 3, {}).result;
  EXPECT_TRUE(spoilt.column(0).converged());
  EXPECT_EQ(spoilt.column(2).status(), Status::not_finite);

  const Values x = kind.random(a.rows, 4);
  const Outcome exact = rig.solve(product(a, x).values, 1, x);
  EXPECT_TRUE(exact.result.converged());
  EXPECT_EQ(exact.result.iterations(), 0);
  EXPECT_EQ(error_of(exact.x, x), 0);
}

void check_magnitudes(const Kind& kind, const Method& method) {
  for (const double s : {kind.is_single ? 1e-25 : 1e-170, kind.is_single ? 1e25 : 1e170}) {
    const Outcome of_b = kind.setup(method, laplacian<Exact>(3))->solve({0, 0, 4 * s});
    const Outcome of_a = kind.setup(method, laplacian<Exact>(3, s))->solve({0, 0, 4});
    EXPECT_TRUE(of_b.result.converged() && of_a.result.converged()) << s;
    EXPECT_LT(error_of(of_b.x, {s, 2 * s, 3 * s}), 10 * kind.rtol()) << s;
    EXPECT_LT(error_of(of_a.x, {1 / s, 2 / s, 3 / s}), 10 * kind.rtol()) << s;
  }
}

}  // namespace

std::unique_ptr<Rig> Kind::setup(const Method& method, const Matrix& a) const {
  if (is_complex && is_single) return std::make_unique<RigOf<std::complex<float>>>(exec, method, a);
  if (is_complex) return std::make_unique<RigOf<Exact>>(exec, method, a);
  if (is_single) return std::make_unique<RigOf<float>>(exec, method, a);
  return std::make_unique<RigOf<double>>(exec, method, a);
}

Values Kind::random(Size count, std::uint64_t seed) const {
  Values x = random_values<Exact>(count, seed);
  for (Exact& value : x) value = coarse(value, is_complex);
  return x;
}

Matrix Kind::rounded(Matrix a) const {
  for (Triplet<Exact>& entry : a.list) entry.value = coarse(entry.value, is_complex);
  return a;
}

Matrix Kind::dominant(Size n, bool hermitian, std::uint64_t seed) const {
  return rounded(test::dominant<Exact>(n, hermitian, seed));
}

void on_each_kind(const std::function<void(const Kind&)>& body) {
  on_each_executor([&](const Executor& exec) {
    for (const int type : {0, 1, 2, 3}) {
      const Kind kind{exec, type / 2 == 1, type % 2 == 1};
      SCOPED_TRACE(std::string(kind.is_complex ? "complex " : "") +
                   (kind.is_single ? "float" : "double"));
      body(kind);
    }
  });
}

void on_each_double(const std::function<void(const Kind&)>& body) {
  on_each_executor([&](const Executor& exec) { body({exec, false, false}); });
}

Matrix diagonal_of(const Values& values) {
  Matrix a{std::ssize(values), std::ssize(values)};
  for (Size i = 0; i < a.rows; ++i) a.list.push_back({i, i, values[i]});
  return a;
}

Matrix scaled(Matrix a, double factor) {
  for (Triplet<Exact>& entry : a.list) entry.value *= factor;
  return a;
}

Values scaled(Values x, double factor) {
  for (Exact& value : x) value *= factor;
  return x;
}

Matrix adjoint_of(Matrix a) {
  std::swap(a.rows, a.cols);
  for (Triplet<Exact>& entry : a.list) entry = {entry.col, entry.row, std::conj(entry.value)};
  return a;
}

Matrix neumann(Size side, double shift) {
  Matrix a = diagonal_of(Values(side * side, shift));
  const auto join = [&](Size i, Size j) {
    const double weight = 1 + 0.25 * static_cast<double>((i + 2 * j) % 5);
    a.list.insert(a.list.end(), {{i, i, weight}, {j, j, weight}, {i, j, -weight}, {j, i, -weight}});
  };
  for (Size i = 0; i < a.rows; ++i) {
    if (i % side > 0) join(i, i - 1);
    if (i >= side) join(i, i - side);
  }
  return a;
}

Values column_of(const Values& block, Size cols, Size j) {
  Values x;
  for (Size k = j; k < std::ssize(block); k += cols) x.push_back(block[k]);
  return x;
}

double norm_of(const Values& x) {
  double length = 0;
  for (const Exact& value : x) length = std::hypot(length, std::abs(value));
  return length;
}

Exact inner_of(const Values& x, const Values& y) {
  Exact sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += std::conj(x[i]) * y.at(i);
  return sum;
}

Values residual_of(const Matrix& a, const Values& b, const Values& x) {
  Values r = product(a, x).values;
  for (std::size_t i = 0; i < r.size(); ++i) r[i] = b.at(i) - r[i];
  return r;
}

double error_of(const Values& x, const Values& expected) {
  return norm_of(residual_of(diagonal_of(Values(x.size(), 1)), expected, x)) / norm_of(expected);
}

testing::AssertionResult solves(const Outcome& outcome, const Matrix& a, const Values& b,
                                double rtol) {
  const Size cols = outcome.result.cols();
  for (Size j = 0; j < cols; ++j) {
    const Values rhs = column_of(b, cols, j);
    const double residual = norm_of(residual_of(a, rhs, column_of(outcome.x, cols, j)));
    const ColumnResult column = outcome.result.column(j);
    if (!column.converged() || !(residual <= 1.05 * rtol * norm_of(rhs))) {
      return testing::AssertionFailure()
             << "column " << j << " is " << to_string(column.status()) << " after "
             << column.iterations() << " iterations, at " << residual / norm_of(rhs);
    }
  }
  return testing::AssertionSuccess();
}

void check_contract(const Method& method) {
  on_each_kind([&](const Kind& kind) {
    const Matrix a = kind.dominant(60, true, 1);
    const Values b = kind.random(a.rows, 1);
    const std::unique_ptr<Rig> rig = kind.setup(method, a);
    const Outcome first = rig->solve(b);
    EXPECT_TRUE(solves(first, a, b, kind.rtol()));
    check_columns(kind, *rig, a);
    EXPECT_TRUE(rig->solve(b).x == first.x);
    check_magnitudes(kind, method);
    EXPECT_TRUE(kind.setup(method, {})->solve({}).result.converged());

    rig->update(scaled(a, 64));
    EXPECT_TRUE(solves(rig->solve(b), scaled(a, 64), b, kind.rtol()));
    rig->overwrite(scaled(a, -0.25), true);
    EXPECT_TRUE(solves(rig->solve(b), scaled(a, -0.25), b, kind.rtol()));

    const Outcome nested = kind.setup(Gmres{.preconditioner = method}, a)->solve(b);
    EXPECT_TRUE(solves(nested, a, b, kind.rtol()));
    EXPECT_LE(nested.result.iterations(), 3);
  });
}

}  // namespace rowan::test::drivers
