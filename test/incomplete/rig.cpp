#include "test/incomplete/rig.hpp"

#include <cstddef>

#include "core/base/executor.hpp"

namespace rowan::test::incomplete {
namespace {

template <class V>
class Typed final : public Built {
 public:
  Typed(const Executor& exec, const Method& method, const Matrix& a)
      : exec_(exec), solver_(method.setup(matrix(a))) {}

  Numbers apply(const Numbers& b, Size cols, bool adjoint) const override {
    const Size n = solver_.rows();
    const auto block = [&](Size gap) {
      return Dense<V>::filled(exec_, n, cols + gap, not_a_number<V>).columns(gap, cols);
    };
    const Dense<V> from = block(cols > 1 ? 1 : 0);
    const Dense<V> to = block(cols > 1 ? 2 : 0);
    copy<V>(dense(b, cols), from);
    const LinOp<V> op = adjoint ? solver_.adjoint().value() : LinOp<V>(solver_);
    const Size copied = detail::context_of(exec_).bytes_to_host();
    op.apply(from, to);
    EXPECT_EQ(detail::context_of(exec_).bytes_to_host(), copied);
    const std::vector<V> x = to.to_vector();
    return {x.begin(), x.end()};
  }

  SolveResult solve(const Numbers& b) const override {
    return solver_.solve(dense(b, 1), Dense<V>::zeros(exec_, solver_.rows(), 1));
  }

  void update(const Matrix& a) override { solver_.update(matrix(a)); }
  std::string description() const override { return solver_.description(); }

 private:
  Csr<V> matrix(const Matrix& a) const {
    std::vector<Triplet<V>> list(a.list.size());
    Triplet<V>* to = list.data();
    for (const Triplet<Exact>& entry : a.list) {
      *to++ = {entry.row, entry.col, number<V>(entry.value.real(), entry.value.imag())};
    }
    return Csr<V>::from_triplets(exec_, a.rows, a.cols, list);
  }

  Dense<V> dense(const Numbers& numbers, Size cols) const {
    std::vector<V> values(numbers.size());
    V* to = values.data();
    for (const Exact& value : numbers) *to++ = number<V>(value.real(), value.imag());
    return Dense<V>::from_host(exec_, solver_.rows(), cols, values);
  }

  Executor exec_;
  Solver<V> solver_;
};

Factors rows_of(const Matrix& a) {
  Factors rows(std::size_t(a.rows));
  for (const Triplet<Exact>& entry : a.list) rows[entry.row][entry.col] += entry.value;
  return rows;
}

}  // namespace

std::unique_ptr<Built> Rig::setup(const Method& method, const Matrix& a) const {
  if (complex && single) return std::make_unique<Typed<std::complex<float>>>(exec, method, a);
  if (complex) return std::make_unique<Typed<Exact>>(exec, method, a);
  if (single) return std::make_unique<Typed<float>>(exec, method, a);
  return std::make_unique<Typed<double>>(exec, method, a);
}

Matrix Rig::seen(Matrix a) const {
  if (complex) return a;
  for (Triplet<Exact>& entry : a.list) entry.value.imag(0);
  return a;
}

Numbers Rig::random(Size count, std::uint64_t seed) const {
  if (complex) return random_values<Exact>(count, seed);
  const std::vector<double> values = random_values<double>(count, seed);
  return {values.begin(), values.end()};
}

void on_each_rig(const std::function<void(const Rig&)>& body) {
  on_each_executor([&](const Executor& exec) {
    for (int type = 0; type < 4; ++type) {
      const Rig rig{exec, type / 2 == 1, type % 2 == 1};
      SCOPED_TRACE(std::string(rig.complex ? "complex " : "") + (rig.single ? "float" : "double"));
      body(rig);
    }
  });
}

double distance(const Numbers& found, const Numbers& expected) {
  double difference = 0;
  double scale = 0;
  for (std::size_t k = 0; k < expected.size(); ++k) {
    const double here = std::abs(found.at(k) - expected[k]);
    if (std::isnan(here)) return here;
    difference = (std::max)(difference, here);
    scale = (std::max)(scale, std::abs(expected[k]));
  }
  return difference / scale;
}

Factors level_factors(const Matrix& a, Size level) {
  Factors f = rows_of(a);
  std::vector<std::map<Size, Size>> levels(f.size());
  for (Size i = 0; i < a.rows; ++i) {
    for (const auto& entry : f[i]) levels[i][entry.first] = 0;
    for (auto k = levels[i].begin(); k->first < i; ++k) {
      for (const auto& [j, other] : levels[k->first]) {
        const Size sum = k->second + other + 1;
        if (j <= k->first || sum > level) continue;
        Size& known = levels[i].try_emplace(j, sum).first->second;
        known = (std::min)(known, sum);
        f[i].try_emplace(j);
      }
    }
    for (auto k = f[i].begin(); k->first < i; ++k) {
      k->second /= f[k->first].at(k->first);
      for (const auto& [j, value] : f[k->first]) {
        if (j > k->first && f[i].contains(j)) f[i][j] -= k->second * value;
      }
    }
  }
  return f;
}

Factors threshold_factors(const Matrix& a, double tolerance) {
  Factors f = rows_of(a);
  for (Size i = 0; i < a.rows; ++i) {
    double least = 0;
    for (const auto& entry : f[i]) least = std::hypot(least, tolerance * std::abs(entry.second));
    for (auto k = f[i].begin(); k != f[i].end();) {
      if (k->first != i && std::abs(k->second) < least) {
        k = f[i].erase(k);
        continue;
      }
      if (k->first < i) {
        k->second /= f[k->first].at(k->first);
        for (const auto& [j, value] : f[k->first]) {
          if (j > k->first) f[i][j] -= k->second * value;
        }
      }
      ++k;
    }
  }
  return f;
}

Size entries_in(const Factors& factors) {
  Size count = 0;
  for (const auto& row : factors) count += std::ssize(row);
  return count;
}

Numbers solve_with(const Factors& factors, Numbers b, Size cols) {
  const Size n = std::ssize(factors);
  for (Size c = 0; c < cols; ++c) {
    for (Size i = 0; i < n; ++i) {
      for (const auto& [j, value] : factors[i]) {
        if (j < i) b[i * cols + c] -= value * b[j * cols + c];
      }
    }
    for (Size i = n - 1; i >= 0; --i) {
      for (const auto& [j, value] : factors[i]) {
        if (j > i) b[i * cols + c] -= value * b[j * cols + c];
      }
      b[i * cols + c] /= factors[i].at(i);
    }
  }
  return b;
}

}  // namespace rowan::test::incomplete
