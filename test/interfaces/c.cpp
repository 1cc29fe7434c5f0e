// The C interface.
#include <memory>
#include <thread>

#include "rowan/rowan.h"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

template <class T>
using Held = std::unique_ptr<T, void (*)(T*)>;

Held<rowan_executor> c_executor(const std::string& name) {
  rowan_executor* made = nullptr;
  EXPECT_EQ(rowan_executor_create(name.c_str(), &made), ROWAN_SUCCESS) << rowan_message();
  return {made, rowan_executor_destroy};
}

Held<rowan_solver> c_solver(const rowan_matrix* a, const char* configuration) {
  rowan_solver* made = nullptr;
  EXPECT_EQ(rowan_solver_create(a, configuration, &made), ROWAN_SUCCESS) << rowan_message();
  return {made, rowan_solver_destroy};
}

template <class V>
constexpr int c_type = (std::is_same_v<Real<V>, float> ? ROWAN_FLOAT32 : ROWAN_FLOAT64) +
                       (std::is_same_v<Real<V>, V> ? 0 : 2);

template <class V, class I>
Held<rowan_matrix> c_matrix(const std::string& executor, int base, Size cols,
                            const std::vector<I>& offsets, const std::vector<I>& indices,
                            const std::vector<V>& values) {
  rowan_matrix* made = nullptr;
  EXPECT_EQ(rowan_matrix_create_csr(c_executor(executor).get(), c_type<V>, 8 * sizeof(I), base,
                                    std::ssize(offsets) - 1, cols, offsets.data(), indices.data(),
                                    values.data(), &made),
            ROWAN_SUCCESS)
      << rowan_message();
  return {made, rowan_matrix_destroy};
}

testing::AssertionResult fails_with(int found, int code, const std::string& words) {
  if (found == code && std::string(rowan_message()).find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << found << ": " << rowan_message();
}

template <class T>
class CInterface : public testing::Test {};
TYPED_TEST_SUITE(CInterface, ValueAndIndexTypes);

TYPED_TEST(CInterface, SolvesAndUpdatesWithEitherBaseAndInAnyOrder) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  const V u = number<V>(1, 2);
  const std::vector<V> wanted{1, -2, 3};
  on_each_executor([&](const Executor& exec) {
    for (const int base : {0, 1}) {
      // Both are [4 u 0; 0 5 0; 1 0 2].
      std::vector<I> offsets{0, 2, 3, 5}, cols{0, 1, 1, 0, 2};
      std::vector<V> values{4, u, 5, 1, 2};
      if (base == 1) {
        offsets = {1, 3, 5, 7};
        cols = {2, 1, 2, 2, 1, 3};
        values = {u, 4, 2, 3, 1, 2};
      }
      Held<rowan_matrix> a = c_matrix(exec.name(), base, 3, offsets, cols, values);
      std::int64_t rows = 0, entries = 0;
      EXPECT_EQ(rowan_matrix_sizes(a.get(), &rows, nullptr, &entries), ROWAN_SUCCESS);
      EXPECT_EQ(std::pair(rows, entries), std::pair(Size{3}, Size(values.size())));
      std::vector<V> b = wanted, x(3);
      EXPECT_EQ(rowan_matrix_apply(a.get(), b.data(), b.data()), ROWAN_SUCCESS);
      EXPECT_EQ(b, (std::vector<V>{V(4) - V(2) * u, -10, 7}));

      const Held<rowan_solver> solver = c_solver(a.get(), nullptr);
      for (V& value : values) value *= 2;
      EXPECT_EQ(rowan_matrix_set_values(a.get(), values.data()), ROWAN_SUCCESS);
      EXPECT_EQ(rowan_solver_update(solver.get(), a.get()), ROWAN_SUCCESS);
      a.reset();
      rowan_result result{};
      EXPECT_EQ(rowan_solver_solve(solver.get(), b.data(), x.data(), &result), ROWAN_SUCCESS);
      EXPECT_STREQ(rowan_message(), "");
      EXPECT_LE(result.relative_residual, 1e-5);
      EXPECT_TRUE(close<V>(column(reference(), x), {0.5, -1, 1.5}, 1e-4));
    }
  });
}

TEST(CInterface, BadArraysAreNamedInTheCallersBase) {
  const Held<rowan_executor> exec = c_executor("reference");
  const double values[] = {1, 1};
  const auto create = [&](int base, Size rows, const std::vector<int>& offsets,
                          const std::vector<int>& cols, int value_type = ROWAN_FLOAT64,
                          int index_type = ROWAN_INT32) {
    auto* made = reinterpret_cast<rowan_matrix*>(exec.get());
    const int code = rowan_matrix_create_csr(exec.get(), value_type, index_type, base, rows, 2,
                                             offsets.data(), cols.data(), values, &made);
    EXPECT_EQ(made, nullptr);
    return code;
  };
  EXPECT_TRUE(fails_with(create(0, 2, {1, 2, 3}, {1, 2}), ROWAN_ARGUMENT_ERROR, "the base is 0"));
  EXPECT_TRUE(
      fails_with(create(1, 2, {1, 2, 3}, {1, 0}), ROWAN_ARGUMENT_ERROR, "row 2 has the column 0"));
  EXPECT_TRUE(
      fails_with(create(0, 2, {0, 1, 2}, {0, 2}), ROWAN_ARGUMENT_ERROR, "row 1 has the column 2"));
  EXPECT_TRUE(
      fails_with(create(0, 2, {0, 9, 2}, {0, 1}), ROWAN_ARGUMENT_ERROR, "descend in row 1"));
  EXPECT_TRUE(fails_with(create(2, 2, {2, 3, 4}, {2, 3}), ROWAN_ARGUMENT_ERROR, "0 or 1"));
  EXPECT_TRUE(fails_with(create(0, -1, {0}, {}), ROWAN_ARGUMENT_ERROR, "negative"));
  EXPECT_TRUE(fails_with(create(0, Size{1} << 31, {0}, {}), ROWAN_OVERFLOW_ERROR, "32-bit"));
  EXPECT_TRUE(fails_with(create(0, 2, {0, 1, 2}, {}), ROWAN_ARGUMENT_ERROR, "col_indices is NULL"));
  EXPECT_TRUE(
      fails_with(create(0, 2, {0, 1, 2}, {0, 1}, ROWAN_INT32), ROWAN_ARGUMENT_ERROR, "value_type"));
  EXPECT_TRUE(fails_with(create(0, 2, {0, 1, 2}, {0, 1}, ROWAN_FLOAT64, 4), ROWAN_ARGUMENT_ERROR,
                         "index_type"));
}

TEST(CInterface, NoExceptionLeavesIt) {
  rowan_executor* no_executor = nullptr;
  rowan_matrix* no_matrix = nullptr;
  EXPECT_TRUE(fails_with(rowan_executor_create("hip", &no_executor), ROWAN_ARGUMENT_ERROR, "hip"));
  EXPECT_TRUE(fails_with(rowan_executor_create("", nullptr), ROWAN_ARGUMENT_ERROR, "NULL"));
  EXPECT_TRUE(fails_with(
      rowan_matrix_read(c_executor("reference").get(), ROWAN_FLOAT32, "absent.mtx", &no_matrix),
      ROWAN_FILE_ERROR, "absent.mtx"));
  EXPECT_TRUE(fails_with(rowan_solver_solve(nullptr, nullptr, nullptr, nullptr),
                         ROWAN_ARGUMENT_ERROR, "rowan_solver_solve: solver is NULL"));
  std::thread([] { EXPECT_STREQ(rowan_message(), ""); }).join();
  rowan_solver_destroy(nullptr);

  const auto a = c_matrix<double, int>("reference", 0, 1, {0, 1}, {0}, {2});
  const auto single = c_matrix<float, int>("reference", 0, 1, {0, 1}, {0}, {2});
  const auto wide = c_matrix<double, int>("reference", 0, 2, {0, 1}, {0}, {2});
  const Held<rowan_solver> solver = c_solver(a.get(), "");
  double x = 0;
  EXPECT_TRUE(fails_with(rowan_solver_update(solver.get(), single.get()), ROWAN_ARGUMENT_ERROR,
                         "value type"));
  EXPECT_TRUE(
      fails_with(rowan_solver_update(solver.get(), wide.get()), ROWAN_DIMENSION_ERROR, "1 x 2"));
  EXPECT_TRUE(fails_with(rowan_solver_solve(solver.get(), nullptr, &x, nullptr),
                         ROWAN_ARGUMENT_ERROR, "NULL"));
}

#if defined(ROWAN_TEST_JSON)
TEST(CInterface, ATallSystemsLeastSquaresSolutionSucceeds) {
  const auto a = c_matrix<double, int>("reference", 0, 1, {0, 1, 2}, {0, 0}, {1, 1});
  const double b[] = {1, 3};
  double x = 0;
  rowan_result result{};
  EXPECT_EQ(rowan_solver_solve(c_solver(a.get(), "lsmr").get(), b, &x, &result), ROWAN_SUCCESS);
  EXPECT_EQ(result.status, ROWAN_STATUS_LEAST_SQUARES);
  EXPECT_NEAR(x, 2, 1e-12);
}

TEST(CInterface, OnlyAConvergedSolveSucceeds) {
  const auto a = c_matrix<double, int>("reference", 0, 2, {0, 1, 2}, {0, 1}, {1, 9});
  const double b[] = {1, 1};
  double x[] = {0, 0};
  rowan_result result{};
  const auto solver = c_solver(a.get(), R"({"type": "cg", "stop": {"max_iterations": 1}})");
  EXPECT_TRUE(fails_with(rowan_solver_solve(solver.get(), b, x, &result), ROWAN_NOT_CONVERGED,
                         "max_iterations"));
  EXPECT_EQ(result.status, ROWAN_STATUS_MAX_ITERATIONS);
  EXPECT_EQ(result.iterations, 1);
  EXPECT_DOUBLE_EQ(result.relative_residual, 0.8);
  EXPECT_DOUBLE_EQ(x[0], 0.2);

  rowan_solver* none = nullptr;
  EXPECT_TRUE(fails_with(rowan_solver_create(a.get(), R"({"type": "gmers"})", &none),
                         ROWAN_ARGUMENT_ERROR, "gmres"));
  const auto hollow = c_matrix<double, int>("reference", 0, 2, {0, 1, 2}, {1, 0}, {1, 1});
  EXPECT_TRUE(fails_with(rowan_solver_create(hollow.get(), R"("jacobi")", &none),
                         ROWAN_NUMERICAL_ERROR, "row 0"));
}
#endif

}  // namespace
}  // namespace rowan::test
