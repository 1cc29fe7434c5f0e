#include <array>
#include <limits>

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

template <class V>
class DenseOf : public testing::Test {};
TYPED_TEST_SUITE(DenseOf, ValueTypes);

TYPED_TEST(DenseOf, VectorOperationsMatchPlainLoopsForAnyShapeAndStride) {
  using V = TypeParam;
  const V alpha = number<V>(2, -1);
  const V beta = number<V>(-0.5, 3);
  const std::vector<std::array<Size, 3>> shapes = {{0, 1, 0},    {3, 0, 1},      {1, 1, 0},
                                                   {7, 1, 2},    {513, 3, 0},    {3, 700, 1},
                                                   {1030, 5, 2}, {40'001, 1, 0}, {300, 33, 4}};
  for (const auto& shape : shapes) {
    const Size rows = shape[0], cols = shape[1], stride = shape[1] + shape[2];
    SCOPED_TRACE(testing::Message() << rows << " x " << cols << ", stride " << stride);
    const std::vector<V> xs = random_values<V>(rows * stride, 1);
    const std::vector<V> ys = random_values<V>(rows * stride, 2);
    std::vector<V> expected = ys;
    Exact inner = 0;
    double squares = 0;
    for (std::size_t k = 0; k < xs.size(); ++k) {
      if (Size(k) % stride < shape[2]) continue;
      inner += std::conj(Exact(xs[k])) * Exact(ys[k]);
      squares += std::norm(Exact(xs[k]));
      expected[k] = alpha * xs[k] + beta * ys[k];
    }
    on_each_executor([&](const Executor& exec) {
      const auto x = Dense<V>::from_host(exec, rows, stride, xs).columns(shape[2], cols);
      const auto whole = Dense<V>::from_host(exec, rows, stride, ys);
      const auto y = whole.columns(shape[2], cols);
      EXPECT_LE(std::abs(Exact(dot(x, y)) - inner), 100 * epsilon<V> * squares);
      EXPECT_NEAR(norm(x), std::sqrt(squares), 100 * epsilon<V> * std::sqrt(squares));
      axpby(alpha, x, beta, y);
      const std::vector<V> found = whole.to_vector();
      for (std::size_t k = 0; k < found.size(); ++k) {
        ASSERT_LE(std::abs(found[k] - expected[k]), 16 * epsilon<V>) << k;
      }
      copy(x, y);
      EXPECT_TRUE(y.to_vector() == x.to(reference()).to_vector());
    });
  }
}

TYPED_TEST(DenseOf, AZeroBetaDoesNotReadTheOutput) {
  using V = TypeParam;
  on_each_executor([](const Executor& exec) {
    const auto y = Dense<V>::filled(exec, 2, 1, not_a_number<V>);
    axpby(2, column<V>(exec, {1, 2}), 0, y);
    scale(3, y);
    EXPECT_EQ(y.to_vector(), (std::vector<V>{6, 12}));
  });
}

TYPED_TEST(DenseOf, TheNormIsRightOverTheWholeRangeOfTheType) {
  using V = TypeParam;
  using Limits = std::numeric_limits<Real<V>>;
  on_each_executor([](const Executor& exec) {
    for (int e = Limits::min_exponent - Limits::digits; e < Limits::max_exponent - 3; e += 13) {
      const double unit = std::ldexp(1.0, e);
      EXPECT_EQ(norm(column<V>(exec, {number<V>(3 * unit), 0, number<V>(-4 * unit)})), 5 * unit)
          << e;
    }
    EXPECT_EQ(norm(column<V>(exec, {(Limits::max)(), 1, (Limits::min)()})), (Limits::max)());
    EXPECT_TRUE(std::isnan(norm(column<V>(exec, {(Limits::max)(), not_a_number<V>}))));
    EXPECT_TRUE(std::isinf(norm(column<V>(exec, {Limits::infinity(), 1}))));
  });
}

TEST(Dense, TheNormCountsTermsOnBothSidesOfAChangeOfScale) {
  on_each_executor([](const Executor& exec) {
    for (const double edge : {0x1p-480, 0x1p480}) {
      EXPECT_DOUBLE_EQ(norm(column<double>(exec, {0.9 * edge, 1.2 * edge})), 1.5 * edge);
    }
  });
}

TEST(Dense, WrapsWithoutACopyAndLeavesTheGapsAlone) {
  on_each_executor([](const Executor& exec) {
    const auto memory = Array<double>::from_host(exec, std::vector<double>{1, 2, 3, 4, 5});
    const auto x = Dense<double>::wrap(exec, 2, 2, {memory.data(), 5}, {.stride = 3});
    const Dense<double> before = x.clone();
    fill(0, x);
    EXPECT_EQ(memory.to_vector(), (std::vector<double>{0, 0, 3, 0, 0}));
    EXPECT_EQ(before.to_vector(), (std::vector<double>{1, 2, 4, 5}));
  });
}

TEST(Dense, RefusesSizesThatDoNotFit) {
  using D = Dense<double>;
  on_each_executor([](const Executor& exec) {
    const auto x = D::zeros(exec, 2, 3);
    const std::span<double> six(x.data(), 6);
    EXPECT_TRUE(throws<ArgumentError>([&] { D::zeros(exec, -1, 1); }, {"-1 x 1"}));
    EXPECT_TRUE(throws<AllocationError>([&] { D::zeros(exec, Size{1} << 40, Size{1} << 40); }));
    EXPECT_TRUE(throws<DimensionError>([&] { D::from_host(exec, 2, 2, {1, 2, 3}); }, {"4", "3"}));
    EXPECT_TRUE(throws<DimensionError>([&] { D::wrap(exec, 2, 3, six, {4}); }, {"needs 7"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { D::wrap(exec, 2, 3, six, {2}); }, {"stride"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { x.column(3); }, {"2 x 3"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { x.columns(-1, 1); }));
    EXPECT_TRUE(throws<DimensionError>([&] { dot(x, D::zeros(exec, 3, 2)); }, {"dot", "3 x 2"}));
    EXPECT_TRUE(
        throws<ArgumentError>([&] { copy(x.columns(0, 2), x.columns(1, 2)); }, {"overlap"}));
  });
}

}  // namespace
}  // namespace rowan::test
