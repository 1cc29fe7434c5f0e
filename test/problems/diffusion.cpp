#include <cmath>
#include <limits>
#include <numbers>

#include "test/problems/host_matrix.hpp"

namespace rowan::test {
namespace {

/// Checks every eigenpair. Along an axis the operator is a tridiagonal Toeplitz matrix, whose
/// eigenpairs are known; together they determine the whole matrix.
void expect_eigenpairs(const HostMatrix& a, Size points, const std::vector<double>& velocity,
                       double epsilon) {
  const auto n = static_cast<double>(points);
  ASSERT_EQ(a.rows(), std::llround(std::pow(n, velocity.size())));
  EXPECT_TRUE(a.rows_are_sorted());
  for (Size mode = 0; mode < a.rows(); ++mode) {
    std::vector<double> x(a.rows(), 1.0);
    double eigenvalue = 0;
    Size stride = 1;
    for (const double speed : velocity) {
      const double before = 1 + std::max(speed, 0.0) / (n + 1);
      const double after = 1 + std::max(-speed, 0.0) / (n + 1);
      const double angle =
          std::numbers::pi * static_cast<double>(mode / stride % points + 1) / (n + 1);
      eigenvalue += before + after - 2 * std::sqrt(before * after) * std::cos(angle);
      for (Size row = 0; row < a.rows(); ++row) {
        const auto position = static_cast<double>(row / stride % points + 1);
        x[row] *= std::pow(before / after, position / 2) * std::sin(position * angle);
      }
      stride *= points;
    }
    const std::vector<double> y = a.times(x);
    for (Size row = 0; row < a.rows(); ++row) {
      ASSERT_NEAR(y[row], eigenvalue * x[row], 1000 * epsilon)
          << "mode " << mode << ", row " << row;
    }
  }
}

template <class T>
class Diffusion : public testing::Test {};
TYPED_TEST_SUITE(Diffusion, ValueAndIndexTypes, );

TYPED_TEST(Diffusion, HasTheKnownEigenpairs) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  on_each_executor([](const Executor& exec) {
    for (const Size n : {1, 2, 3, 5}) {
      SCOPED_TRACE(n);
      EXPECT_EQ((poisson2d<V, I>(exec, n).executor().name()), exec.name());
      expect_eigenpairs(HostMatrix(poisson2d<V, I>(exec, n)), n, {0, 0}, epsilon<V>);
      expect_eigenpairs(HostMatrix(poisson3d<V, I>(exec, n)), n, {0, 0, 0}, epsilon<V>);
      expect_eigenpairs(HostMatrix(convection_diffusion2d<V, I>(exec, n, {-3, 2})), n, {-3, 2},
                        epsilon<V>);
      expect_eigenpairs(HostMatrix(convection_diffusion3d<V, I>(exec, n, {2, -5, 1})), n,
                        {2, -5, 1}, epsilon<V>);
    }
  });
}

TEST(DiffusionProblem, StoresOnlyTheStencil) {
  EXPECT_EQ(poisson2d<double>(reference(), 10).nonzeros(), 460);
  EXPECT_EQ(poisson3d<double>(reference(), 10).nonzeros(), 6400);
}

TEST(DiffusionProblem, IsNonsymmetricByDefault) {
  const HostMatrix a(convection_diffusion3d<double>(reference(), 4));
  for (const Size stride : {1, 4, 16}) EXPECT_LT(a.at(stride, 0), a.at(0, stride));
}

TEST(DiffusionProblem, RefusesWhatDoesNotFitBeforeItAllocates) {
  int allocations = 0;
  const Executor exec = reference_executor({.allocator = {[&](std::size_t, Stream) -> void* {
                                                            ++allocations;
                                                            return nullptr;
                                                          },
                                                          [](void*, std::size_t, Stream) {}}});
  // The rows fit 32 bits, and the entries do not.
  EXPECT_TRUE(
      throws<OverflowError>([&] { poisson3d<double>(exec, 675); }, {"poisson3d", "int64_t"}));
  for (const Size points : {Size{1} << 22, Size{1} << 32, std::numeric_limits<Size>::max()}) {
    EXPECT_TRUE(throws<OverflowError>([&] { poisson3d<double, Size>(exec, points); }));
  }
  EXPECT_TRUE(throws<OverflowError>([&] { convection_diffusion2d<float>(exec, 3, {1e300, 0}); }));
  EXPECT_EQ(allocations, 0);
  EXPECT_TRUE(throws<AllocationError>([&] { poisson3d<double>(exec, 674); }));
}

TEST(DiffusionProblem, NamesAnInvalidParameter) {
  for (const Size points : {0, -1}) {
    EXPECT_TRUE(throws<ArgumentError>([&] { poisson2d<double>(reference(), points); },
                                      {"poisson2d", "points"}));
  }
  EXPECT_TRUE(throws<ArgumentError>(
      [] { convection_diffusion2d<double>(reference(), 3, {0, std::nan("")}); }, {"velocity"}));
}

}  // namespace
}  // namespace rowan::test
