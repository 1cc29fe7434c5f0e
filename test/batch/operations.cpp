// A batch's products and vector operations.
#include "test/batch/items.hpp"

namespace rowan::test {
namespace {

template <class V>
class BatchOperations : public testing::Test {};
TYPED_TEST_SUITE(BatchOperations, ValueTypes);

TYPED_TEST(BatchOperations, EachFormatMultipliesEachItemByItsOwnValues) {
  using V = TypeParam;
  const Entries<V> pattern = with_row_lengths<V>({3, 0, 7, 1, 11, 2, 5}, 11, 1);
  Items<V> items{{pattern, pattern, pattern}};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::vector<V> values = random_values<V>(std::ssize(pattern.list), 10 + k);
    for (std::size_t e = 0; e < values.size(); ++e) items.list[k].list[e].value = values[e];
  }
  const V alpha = number<V>(0.5, -1), beta = number<V>(2, 0.25);
  on_each_executor([&](const Executor& exec) {
    for (const BatchFormat format : batch_formats) {
      const batch::Matrix<V> a = items.on(exec, format);
      // Columns of a wider block, so that both have a stride.
      const batch::Vector<V> x(3, random_dense<V>(exec, 33, 5, 2).columns(1, 2));
      const batch::Vector<V> y(3, Dense<V>::filled(exec, 21, 3, not_a_number<V>).columns(1, 2));
      a.apply(x, y);
      a.apply(alpha, x, beta, y);
      for (Size k = 0; k < 3; ++k) {
        const Product want = product(items.list[std::size_t(k)], item_of<V>(x, k, 1).to_vector());
        const std::vector<V> found = item_of<V>(y, k, 1).to_vector();
        for (std::size_t i = 0; i < 7; ++i) {
          EXPECT_LE(std::abs(Exact(found[i]) - (Exact(alpha) + Exact(beta)) * want.values[i]),
                    50 * epsilon<V> * want.bounds[i]);
        }
      }
    }
  });
}

TYPED_TEST(BatchOperations, VectorOperationsTakeANumberForEachItemOrColumn) {
  using V = TypeParam;
  constexpr Size count = 5, rows = 300, cols = 3;
  on_each_executor([&](const Executor& exec) {
    const auto x = random_items<V>(exec, count, rows, cols, 1);
    const auto y = random_items<V>(exec, count, rows, cols, 2);
    const auto by_item = random_dense<V>(exec, count, 1, 3);
    const auto by_column = random_dense<V>(exec, count, cols, 4);
    const std::vector<V> xs = x.stacked().to_vector(), ys = y.stacked().to_vector();
    const std::vector<V> alphas = by_item.to_vector(), betas = by_column.to_vector();
    const std::vector<V> dots = dot(x, y).to_vector();
    const std::vector<Real<V>> norms = norm(x).to_vector();
    axpby(by_item, x, by_column, y);
    scale(by_column, x);
    const std::vector<V> scaled = x.stacked().to_vector(), sums = y.stacked().to_vector();

    for (std::size_t k = 0; k < count * cols; ++k) {
      Exact inner = 0;
      double squares = 0, error = 0;
      for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t at = (k / cols * rows + i) * cols + k % cols;
        const Exact u = xs[at], v = ys[at], alpha = alphas[k / cols], beta = betas[k];
        inner += std::conj(u) * v;
        squares += std::norm(u);
        error = std::max({error, std::abs(Exact(sums[at]) - alpha * u - beta * v),
                          std::abs(Exact(scaled[at]) - beta * u)});
      }
      EXPECT_LE(error, 10 * epsilon<V>);
      EXPECT_LE(std::abs(Exact(dots[k]) - inner), rows * epsilon<V>);
      EXPECT_NEAR(norms[k], std::sqrt(squares), rows * epsilon<V>);
    }
  });
}

TEST(BatchOperations, NormsNeitherOverflowNorUnderflowAndAZeroFactorReadsNothing) {
  on_each_executor([](const Executor& exec) {
    const batch::Vector<double> x(2, column<double>(exec, {3e200, 4e200, 3e-200, 4e-200}));
    EXPECT_TRUE(close<double>(norm(x), {5e200, 5e-200}, 1e-15));
    const batch::Vector<double> y(2, column<double>(exec, {NAN, NAN, 1, 2}));
    axpby(column<double>(exec, {1, 0}), x, column<double>(exec, {0, 3}), y);
    EXPECT_TRUE(close<double>(y.stacked(), {3e200, 4e200, 3, 6}, 0));
  });
}

TEST(BatchOperations, WrappedMemoryIsNotCopied) {
  const std::vector<std::int32_t> offsets{0, 2, 3}, cols{0, 1, 1}, slots{0, 1, 1, -1};
  std::vector<double> sparse{1, 2, 3, 4, 5, 6}, padded{1, 3, 2, NAN, 4, 6, 5, NAN};
  std::vector<double> full{1, 2, 0, 3, 4, 5, 0, 6}, in{1, 10, 100, 1000}, out(4);
  const auto x = batch::Vector<const double>::wrap(reference(), 2, 2, 1, in);
  const auto y = batch::Vector<double>::wrap(reference(), 2, 2, 1, out);
  const batch::Matrix<double> all[] = {
      batch::Csr<double>::wrap(reference(), 2, 2, 2, offsets, cols, sparse),
      batch::Ell<double>::wrap(reference(), 2, 2, 2, 2, 2, slots, padded),
      batch::Dense<double>::wrap(reference(), 2, 2, 2, full)};
  sparse[0] = padded[0] = full[0] = 7;
  for (const batch::Matrix<double>& a : all) {
    out.assign(4, 0);
    a.apply(x, y);
    EXPECT_EQ(out, (std::vector<double>{27, 30, 5400, 6000}));
  }
}

TEST(BatchOperations, BadOperandsAreNamed) {
  const Executor& exec = reference();
  const std::vector<std::int32_t> offsets{0, 2, 3}, cols{0, 1, 1}, unsorted{1, 0, 1};
  const std::vector<double> values(6, 1);
  using Matrix = batch::Csr<double>;
  using Vectors = batch::Vector<double>;
  EXPECT_TRUE(throws<DimensionError>([&] { Matrix::wrap(exec, 3, 2, 2, offsets, cols, values); },
                                     {"3 items of 3 values", "6 values"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { Matrix::wrap(exec, 0, 2, 2, offsets, cols, values); },
                                    {"at least one item"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { Matrix::wrap(exec, 2, 2, 2, offsets, unsorted, values); },
                                    {"row 0"}));
  EXPECT_TRUE(throws<OverflowError>(
      [&] { batch::Dense<double>::wrap(exec, 1, 1 << 16, 1 << 16, values); }));
  EXPECT_TRUE(throws<ArgumentError>([&] { batch::Dense<double>::wrap(exec, 1, -2, -3, values); }));
  EXPECT_TRUE(throws<DimensionError>([&] { Vectors(3, Dense<double>::zeros(exec, 4, 1)); },
                                     {"4 rows", "3 items"}));

  const Matrix a = Matrix::wrap(exec, 2, 2, 2, offsets, cols, values);
  const Vectors x = Vectors::zeros(exec, 2, 2, 1), other = Vectors::zeros(exec, 4, 1, 1);
  EXPECT_TRUE(throws<DimensionError>([&] { a.apply(other, x); }, {"x has 4 items of 1 x 1"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { a.apply(x, x); }, {"x and y"}));
  EXPECT_TRUE(throws<DimensionError>([&] { static_cast<void>(dot(x, other)); }));
  EXPECT_TRUE(
      throws<DimensionError>([&] { scale(Dense<double>::zeros(exec, 3, 1), x); }, {"alpha"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { scale(other.stacked(), other); }, {"alpha"}));
}

}  // namespace
}  // namespace rowan::test
