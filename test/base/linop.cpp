#include "test/oracle.hpp"

namespace rowan::test {
namespace {

using Vector = Dense<double>;
using Input = Dense<const double>;

LinOp<double> times(const Executor& exec, Size n, double factor) {
  return {exec, {.rows = n, .cols = n, .apply = [=](const Input& x, const Vector& y) {
                   axpby(factor, x, 0, y);
                 }}};
}

TEST(LinOp, ALambdaGivesBothProducts) {
  on_each_executor([](const Executor& exec) {
    const LinOp<double> a = times(exec, 2, 3);
    const auto x = Vector::from_host(exec, 2, 2, {1, 2, 3, 4});
    const auto y = Vector::filled(exec, 2, 2, not_a_number<double>);
    a.apply(2, x, 0, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{6, 12, 18, 24}));
    a.apply(1, x, -1, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{-3, -6, -9, -12}));
    a.apply(x, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{3, 6, 9, 12}));
  });
}

TEST(LinOp, LambdasThatNestEachGetTheirOwnScratch) {
  on_each_executor([](const Executor& exec) {
    const LinOp<double> inner = times(exec, 2, 3);
    const LinOp<double> outer(exec, {2, 2, [&](const Input& x, const Vector& y) {
                                       copy(x, y);
                                       inner.apply(1, x, 1, y);
                                     }});
    const auto y = column<double>(exec, {100, 200});
    outer.apply(1, column<double>(exec, {1, 2}), 1, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{104, 208}));
  });
}

TEST(LinOp, HasAnAdjointOnlyIfGivenOne) {
  const Executor& exec = reference();
  EXPECT_FALSE(times(exec, 2, 3).adjoint());
  const LinOp<double> spread(
      exec,
      {.rows = 2,
       .cols = 1,
       .apply = [](const Input& x, const Vector& y) { fill(x.data()[0], y); },
       .adjoint = [](const Input& x, const Vector& y) { fill(x.data()[0] + x.data()[1], y); }});
  const auto y = Vector::zeros(exec, 1, 1);
  spread.adjoint().value().apply(column<double>(exec, {1, 2}), y);
  EXPECT_EQ(y.data()[0], 3);
  EXPECT_EQ(spread.adjoint().value().adjoint().value().rows(), 2);
}

TEST(LinOp, RevealsItsMatrixOnlyAsTheRightType) {
  const Csr<double> a = by_rows<double>({{2}}).on(reference());
  const LinOp<double> op = a;
  EXPECT_EQ(op.as<Csr<double>>().value().values().data(), a.values().data());
  EXPECT_FALSE((op.as<Csr<double, std::int64_t>>()));
  EXPECT_FALSE(times(reference(), 1, 1).as<Csr<double>>());
}

TEST(LinOp, RefusesOperandsThatDoNotFit) {
  on_each_executor([](const Executor& exec) {
    const LinOp<double> a = times(exec, 3, 1);
    const auto x = Vector::zeros(exec, 3, 3);
    EXPECT_TRUE(throws<DimensionError>([&] { a.apply(Vector::zeros(exec, 2, 3), x); },
                                       {"3 x 3", "x is 2 x 3"}));
    EXPECT_TRUE(throws<DimensionError>([&] { a.apply(x, Vector::zeros(exec, 3, 1)); }));
    EXPECT_TRUE(throws<ArgumentError>([&] { a.apply(x, x); }, {"overlap"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { a.apply(x.columns(1, 2), x.columns(0, 2)); }));
    EXPECT_NO_THROW(a.apply(x.column(2), x.column(0)));
    EXPECT_TRUE(throws<ArgumentError>([&] { LinOp<double>(exec, {1, 1}); }, {"apply"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { times(exec, -1, 1); }, {"negative"}));
  });
}

TEST(LinOp, NoOverlapOfRandomViewsGoesUnnoticed) {
  std::mt19937_64 bits(7);
  std::vector<double> memory(40);
  int disjoint = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto below = [&](Size limit) { return Size(bits() % std::uint64_t(limit)); };
    const Size rows = 1 + below(3);
    const Size cols = 1 + below(3);
    const auto view = [&] {
      return Vector::wrap(reference(), rows, cols,
                          std::span(memory).subspan(std::size_t(below(16))),
                          {.stride = cols + below(4)});
    };
    const Vector x = view();
    const Vector y = view();
    fill(0, x);
    fill(1, y);
    const bool refused = throws<ArgumentError>([&] { times(reference(), rows, 1).apply(x, y); });
    if (!refused) ++disjoint;
    fill(0, x);
    fill(1, y);
    if (norm(x) > 0 || x.stride() == y.stride()) {
      EXPECT_EQ(refused, norm(x) > 0) << trial;
    }
  }
  EXPECT_GT(disjoint, 500);
}

}  // namespace
}  // namespace rowan::test
