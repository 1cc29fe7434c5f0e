// Sizes at which a product changes its ways, or 32-bit arithmetic would wrap.
#include "core/base/executor.hpp"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// Small whole numbers with a prime period, so that every sum is exact and a shift shows.
Dense<float> periodic(const Executor& exec, Size rows, Size cols, Size period) {
  std::vector<float> values(std::size_t(rows * cols));
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = float(1 + Size(k) % period);
  return Dense<float>::from_host(exec, rows, cols, values);
}

TEST(CudaLarge, LongRowsAcrossAWideXMultiplyExactly) {
  if (!no_cuda_reason().empty() && !cuda_required()) GTEST_SKIP() << no_cuda_reason();
  constexpr Size rows = 24'001;
  constexpr Size cols = 6'400'003;
  // Every column is used, so also those at the borders of the panels. Some rows are empty, and some
  // lie within one panel.
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> indices;
  for (Size row = 0; row < rows; ++row) {
    const Size step = row < 16'000 ? 16'000 : 1 + row * row % 9973;
    const Size first = row < 16'000 ? row : row * 7919 % (cols / 2);
    const Size length = row < 16'000 ? cols : row % 5 * 170;
    for (Size k = 0; k < length && first + k * step < cols; ++k) {
      indices.push_back(std::int32_t(first + k * step));
    }
    offsets.push_back(std::int32_t(indices.size()));
  }
  ASSERT_GT(indices.size(), 1U << 23);
  std::vector<float> values = periodic(reference(), std::ssize(indices), 1, 7).to_vector();
  const auto a = Csr<float>::wrap(reference(), rows, cols, offsets, indices, values);
  const auto product_on = [&](const Executor& exec) {
    const Dense<float> y = periodic(exec, rows, 2, 11);
    a.to(exec).apply(2.0F, periodic(exec, cols, 1, 13), -3.0F, y.column(1));
    return y.to_vector();
  };
  EXPECT_TRUE(product_on(cuda_executor()) == product_on(reference()));
}

TEST(CudaLarge, AMatrixOfMoreThanTwoToThe31EntriesMultiplies) {
  if (!no_cuda_reason().empty() && !cuda_required()) GTEST_SKIP() << no_cuda_reason();
  const Executor exec = cuda_executor();
  if (detail::context_of(exec).capacity() < Size{60} << 30) {
    GTEST_SKIP() << "the device has less than 60 GiB";
  }
  // The outer product u vᵀ, whose product with x is u (v · x).
  const Size cols = 101;
  const Dense<float> u = periodic(exec, 22'000'000, 1, 251);
  const Dense<float> v = periodic(exec, cols, 1, 7);
  const auto a = multiply(to_csr<std::int64_t>(u), transpose(to_csr<std::int64_t>(v)));
  ASSERT_GT(a.nonzeros(), Size{1} << 31);

  // One vector and two take different kernels.
  for (const Size vectors : {1, 2}) {
    const Dense<float> x = periodic(exec, cols, vectors, 5);
    for (const LinOp<float>& op : {LinOp<float>(a), LinOp<float>(optimize(a))}) {
      const auto y = Dense<float>::filled(exec, a.rows(), vectors, not_a_number<float>);
      op.apply(x, y);
      for (Size j = 0; j < vectors; ++j) axpby(-dot(v, x.column(j)), u, 1.0F, y.column(j));
      EXPECT_EQ(norm(y), 0) << vectors << " vectors";
    }
  }
}

}  // namespace
}  // namespace rowan::test
