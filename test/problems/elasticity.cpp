#include <array>
#include <cmath>
#include <numeric>

#include "test/problems/host_matrix.hpp"

namespace rowan::test {
namespace {

using Matrix3 = std::array<std::array<double, 3>, 3>;

constexpr ElasticMaterial material{.youngs_modulus = 7, .poisson_ratio = 0.2};
constexpr double lambda = 7 * 0.2 / (1.2 * 0.6);
constexpr double mu = 7 / 2.4;

/// The displacements shift + gradient · position.
std::vector<double> linear_field(Size points, const Matrix3& gradient,
                                 const std::array<double, 3>& shift = {}) {
  const std::vector<double> nodes =
      elasticity3d_coordinates<double>(reference(), points).to_vector();
  std::vector<double> u(nodes.size());
  for (std::size_t k = 0; k < u.size(); ++k) {
    const auto& row = gradient[k % 3];
    u[k] = std::inner_product(row.begin(), row.end(), &nodes[k - k % 3], shift[k % 3]);
  }
  return u;
}

/// The strains xx, yy, zz, yz, xz, xy for a unit displacement along `axis` of one corner of an
/// element, at a point of the unit cube.
std::array<double, 6> strain(int corner, int axis, const std::array<double, 3>& point, double h) {
  std::array<double, 3> slope{1 / h, 1 / h, 1 / h};
  for (int d = 0; d < 3; ++d) {
    const bool far = (corner >> d & 1) != 0;
    for (int e = 0; e < 3; ++e)
      slope[e] *= e == d ? (far ? 1 : -1) : (far ? point[d] : 1 - point[d]);
  }
  std::array<double, 6> result{};
  for (int d = 0; d < 3; ++d) result[d == axis ? d : 6 - d - axis] = slope[d];
  return result;
}

/// An entry of the textbook's ∫ Bᵀ D B over one element, by Gauss quadrature.
double element_entry(int first, int second, double h) {
  double sum = 0;
  for (int gauss = 0; gauss < 8; ++gauss) {
    std::array<double, 3> point{};
    for (int d = 0; d < 3; ++d) point[d] = 0.5 + ((gauss >> d & 1) - 0.5) / std::sqrt(3.0);
    const auto p = strain(first / 3, first % 3, point, h);
    const auto q = strain(second / 3, second % 3, point, h);
    sum += lambda * (p[0] + p[1] + p[2]) * (q[0] + q[1] + q[2]);
    for (int k = 0; k < 6; ++k) sum += (k < 3 ? 2 : 1) * mu * p[k] * q[k];
  }
  return sum * h * h * h / 8;
}

/// The dense stiffness matrix, assembled element by element.
std::vector<double> assemble_elements(Size n) {
  const Size rows = 3 * n * n * n;
  std::vector<double> dense(rows * rows);
  for (int first = 0; first < 24; ++first) {
    for (int second = 0; second < 24; ++second) {
      const double entry = element_entry(first, second, 1 / static_cast<double>(n));
      for (Size element = 0; element < n * (n - 1) * (n - 1); ++element) {
        const auto unknown = [&](int local) -> Size {
          const Size x = element % n - 1 + (local / 3 & 1);
          const Size y = element / n % (n - 1) + (local / 3 >> 1 & 1);
          const Size z = element / n / (n - 1) + (local / 3 >> 2);
          return x < 0 ? -1 : 3 * (x + n * (y + n * z)) + local % 3;
        };
        if (unknown(first) >= 0 && unknown(second) >= 0) {
          dense[unknown(first) * rows + unknown(second)] += entry;
        }
      }
    }
  }
  return dense;
}

void expect_assembled(const HostMatrix& a, const std::vector<double>& dense, double epsilon) {
  ASSERT_EQ(a.rows() * a.rows(), std::ssize(dense));
  EXPECT_TRUE(a.rows_are_sorted());
  for (Size row = 0; row < a.rows(); ++row) {
    for (Size col = 0; col <= row; ++col) {
      ASSERT_NEAR(a.at(row, col), dense[row * a.rows() + col], 100 * epsilon) << row << ", " << col;
      ASSERT_EQ(a.at(row, col), a.at(col, row)) << row << ", " << col;
    }
  }
}

template <class T>
class Elasticity : public testing::Test {};
TYPED_TEST_SUITE(Elasticity, ValueAndIndexTypes, );

TYPED_TEST(Elasticity, EqualsTheAssembledElementsAndIsExactlySymmetric) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  for (const Size n : {2, 4}) {
    const std::vector<double> dense = assemble_elements(n);
    on_each_executor([&](const Executor& exec) {
      const Csr<V, I> a = elasticity3d<V, I>(exec, n, material);
      EXPECT_EQ(a.nonzeros(), 9 * (3 * n - 2) * (3 * n - 2) * (3 * n - 2));
      expect_assembled(HostMatrix(a), dense, epsilon<V>);
    });
  }
}

TYPED_TEST(Elasticity, NumbersItsNodesAlongXFirst) {
  using V = typename TypeParam::Value;
  on_each_executor([](const Executor& exec) {
    const Dense<V> nodes = elasticity3d_coordinates<V>(exec, 4);
    EXPECT_EQ(nodes.executor().name(), exec.name());
    ASSERT_EQ(nodes.rows(), 64);
    const std::vector<V> all = nodes.to_vector();
    const auto node = all.begin() + 3 * (3 + 4 * (1 + 4 * 2));
    EXPECT_EQ(std::vector<V>(node, node + 3), (std::vector<V>{1, 0.25, 0.5}));
  });
}

TEST(ElasticBlock, ResistsARigidMotionOnlyAtTheClamp) {
  constexpr Size n = 5;
  const HostMatrix a(elasticity3d<double>(reference(), n, material));
  for (int mode = 0; mode < 6; ++mode) {
    Matrix3 rotation{};
    std::array<double, 3> shift{};
    if (mode < 3) {
      shift[mode] = 1;
    } else {
      rotation[mode % 3][(mode + 1) % 3] = 1;
      rotation[(mode + 1) % 3][mode % 3] = -1;
    }
    const std::vector<double> force = a.times(linear_field(n, rotation, shift));
    std::array<double, 2> largest{};
    for (Size row = 0; row < a.rows(); ++row) {
      double& part = largest[row / 3 % n == 0 ? 0 : 1];
      part = std::max(part, std::abs(force[row]));
    }
    EXPECT_GT(largest[0], 0.01) << "mode " << mode;
    EXPECT_LT(largest[1], 1e-13) << "mode " << mode;
  }
}

TEST(ElasticBlock, PassesThePatchTest) {
  // A constant strain that leaves the clamped face in place, and its stress.
  constexpr Size n = 5;
  const Matrix3 gradient{{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}};
  const std::array<double, 3> traction{lambda + 2 * mu, 2 * mu, 3 * mu};
  const std::vector<double> force =
      HostMatrix(elasticity3d<double>(reference(), n, material)).times(linear_field(n, gradient));
  for (Size node = 0; node < n * n * n; ++node) {
    const Size y = node / n % n;
    const Size z = node / n / n;
    if (y == 0 || y == n - 1 || z == 0 || z == n - 1) continue;
    const double area = node % n == n - 1 ? 1.0 / (n * n) : 0;
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(force[3 * node + i], area * traction[i], 1e-13) << node;
  }
}

TEST(ElasticBlock, IsPositiveDefinite) {
  for (const double ratio : {-0.9, 0.0, 0.3, 0.499}) {
    const HostMatrix a(elasticity3d<double>(reference(), 3, {.poisson_ratio = ratio}));
    const Size n = a.rows();
    std::vector<double> dense(n * n);
    for (Size k = 0; k < n * n; ++k) dense[k] = a.at(k / n, k % n);
    for (Size k = 0; k < n; ++k) {
      ASSERT_GT(dense[k * n + k], 1e-6) << "pivot " << k << " at the ratio " << ratio;
      for (Size i = k + 1; i < n; ++i) {
        const double factor = dense[i * n + k] / dense[k * n + k];
        for (Size j = k; j < n; ++j) dense[i * n + j] -= factor * dense[k * n + j];
      }
    }
  }
}

TEST(ElasticBlock, NamesAnInvalidParameter) {
  const auto make = [](Size points, ElasticMaterial invalid) {
    return [=] { elasticity3d<double>(reference(), points, invalid); };
  };
  EXPECT_TRUE(throws<ArgumentError>(make(1, {}), {"elasticity3d", "2 or more"}));
  EXPECT_TRUE(throws<ArgumentError>(make(2, {.youngs_modulus = 0}), {"youngs_modulus"}));
  for (const double ratio : {-1.0, 0.5, std::nan("")}) {
    EXPECT_TRUE(throws<ArgumentError>(make(2, {.poisson_ratio = ratio}), {"poisson_ratio"}));
  }
  EXPECT_TRUE(throws<OverflowError>(make(300, {}), {"32-bit"}));
}

}  // namespace
}  // namespace rowan::test
