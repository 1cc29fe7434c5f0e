// The weighted matching, seen through the matrix that `Matched` hands to its method.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// The rearranged and scaled matrix, row by row.
std::vector<double> as_matched(const Entries<double>& a) {
  std::vector<double> seen;
  const Method spy = custom<double>("spy", [&](const LinOp<double>& inner) {
    seen = to_dense(inner.as<Csr<double>>().value()).to_vector();
    return inner;
  });
  Matched{spy}.setup(a.on(reference()));
  return seen;
}

/// The largest log2 of a diagonal's product, over every order of the rows.
double heaviest_by_trial(const Entries<double>& a) {
  const std::vector<double> dense = to_dense(a.on(reference())).to_vector();
  std::vector<Size> rows(std::size_t(a.rows));
  std::iota(rows.begin(), rows.end(), 0);
  double best = -HUGE_VAL;
  do {
    double sum = 0;
    for (Size k = 0; k < a.rows; ++k) sum += std::log2(std::abs(dense[rows[k] * a.rows + k]));
    best = (std::max)(best, sum);
  } while (std::next_permutation(rows.begin(), rows.end()));
  return best;
}

TEST(Matching, FindsTheHeaviestDiagonalOrThatThereIsNone) {
  std::mt19937_64 bits(1);
  int singular = 0;
  constexpr int trials = 200;
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    const Size n = 1 + trial % 6;
    Entries<double> a{n, n};
    // The scales are powers of two, so an entry is known by its mantissa.
    std::map<double, double> by_mantissa;
    int exponent = 0;
    for (Size k = 0; k < n * n; ++k) {
      if (bits() % 5 < 2) continue;
      const double mantissa = (k % 2 == 0 ? 1 : -1) * (0.5 + double(k) / 128);
      const double value = bits() % 8 == 0 ? 0 : std::ldexp(mantissa, int(bits() % 40) - 20);
      a.list.push_back({k / n, k % n, by_mantissa[mantissa] = value});
    }
    const double best = heaviest_by_trial(a);
    if (std::isinf(best)) {
      EXPECT_TRUE(throws<NumericalError>([&] { as_matched(a); }, {"structurally singular"}));
      ++singular;
      continue;
    }
    const std::vector<double> scaled = as_matched(a);
    double sum = 0;
    for (Size k = 0; k < n; ++k) {
      const double diagonal = scaled[k * n + k];
      EXPECT_GE(std::abs(diagonal), 0.4999);
      sum += std::log2(std::abs(by_mantissa.at(std::frexp(diagonal, &exponent))));
    }
    EXPECT_NEAR(sum, best, 1e-4);
    for (const double entry : scaled) EXPECT_LE(std::abs(entry), 2.0001);
  }
  EXPECT_GT(singular, trials / 10);
  EXPECT_LT(singular, trials * 3 / 4);
}

TEST(Matching, LeavesTheRowsAloneWhereTheyTie) {
  EXPECT_EQ(as_matched(by_rows<double>({{1, -1, 0}, {1, 1, -1}, {0, 1, 1}})),
            (std::vector<double>{1, -1, 0, 1, 1, -1, 0, 1, 1}));
}

}  // namespace
}  // namespace rowan::test
