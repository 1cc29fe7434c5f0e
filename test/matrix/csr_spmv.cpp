#include <thread>

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// Runs `body(a)` with each kernel that can multiply: by executor, strategy and instruction set.
template <class S, class I, class Body>
void with_each_kernel(const Csr<S, I>& a, const Body& body) {
  on_each_executor([&](const Executor& exec) {
    body(a.to(exec));
#if defined(ROWAN_HAVE_CUDA_VENDOR)
    if (exec.name() != "cuda") return;
    SCOPED_TRACE("cuSPARSE");
    body(a.to(exec).with_strategy(SpmvStrategy::cusparse));
#endif
  });
#if defined(ROWAN_HAVE_OMP)
  for (const Simd simd : {Simd::none, Simd::avx2}) {
    if (throws<UnsupportedError>([&] { omp_executor({.simd = simd}); })) continue;
    const Executor exec = omp_executor({.threads = 3, .simd = simd});
    SCOPED_TRACE(exec.description());
    body(a.on(exec));
  }
#endif
}

/// Checks y = alpha A x + beta y, where x and y have `gap` unused columns in front, and `stored`
/// holds the entries exactly.
template <class S, class I, class V>
void check_stored(const Csr<S, I>& stored, const Entries<V>& entries, Size vectors, Size gap,
                  V alpha, V beta) {
  const std::vector<V> xs = random_values<V>(entries.cols * vectors, 11);
  const std::vector<V> ys = random_values<V>(entries.rows * vectors, 12);
  const Product exact = product(entries, xs, vectors);
  with_each_kernel(stored, [&](const Csr<S, I>& a) {
    const Executor& exec = a.executor();
    const auto x =
        Dense<V>::filled(exec, a.cols(), gap + vectors, not_a_number<V>).columns(gap, vectors);
    const auto whole = Dense<V>::filled(exec, a.rows(), gap + vectors, 7);
    const auto y = whole.columns(gap, vectors);
    copy(Dense<V>::from_host(exec, a.cols(), vectors, xs), x);
    copy(Dense<V>::from_host(exec, a.rows(), vectors, ys), y);
    if (beta == V{}) fill(not_a_number<V>, y);
    a.apply(alpha, x, beta, y);
    const std::vector<V> found = y.to_vector();
    for (std::size_t k = 0; k < found.size(); ++k) {
      const Exact expected = Exact(alpha) * exact.values[k] + Exact(beta) * Exact(ys[k]);
      if (std::abs(Exact(found[k]) - expected) <= 24 * epsilon<V> * (exact.bounds[k] + 1)) continue;
      FAIL() << "entry " << k << " is " << found[k] << ", not " << expected;
    }
    EXPECT_TRUE(whole.columns(0, gap).to_vector() ==
                std::vector<V>(std::size_t(a.rows() * gap), 7));
  });
}

template <class I, class V>
void check_product(const Entries<V>& entries, Size vectors, Size gap, V alpha, V beta) {
  check_stored(entries.template on<I>(reference()), entries, vectors, gap, alpha, beta);
}

/// Rows as on a mesh: of nearly one length, with columns near those of the row before.
template <class V>
Entries<V> banded(Size rows, Size length) {
  std::vector<Size> lengths(std::size_t(rows), length);
  for (std::size_t row = 3; row < lengths.size(); row += 11) lengths[row] = Size(row) % length;
  Entries<V> a = with_row_lengths<V>(lengths, 2 * length, 1);
  for (Triplet<V>& entry : a.list) entry.col += entry.row;
  a.cols += rows;
  return a;
}

/// Empty runs, short rows, and rows around each length at which a kernel changes its ways.
std::vector<Size> mixed_lengths(std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  std::vector<Size> lengths;
  for (int run = 0; run < 24; ++run) {
    const auto kind = bits() % 5;
    if (kind == 0) lengths.insert(lengths.end(), bits() % 3500, 0);
    if (kind == 1) lengths.push_back(Size(bits() % 7000));
    if (kind == 2) lengths.insert(lengths.end(), bits() % 12, Size(120 + bits() % 20));
    for (auto rows = kind > 2 ? bits() % 200 : 0; rows > 0; --rows) {
      lengths.push_back(Size(bits() % (kind == 3 ? 10 : 40)));
    }
  }
  return lengths;
}

template <class T>
class SpmvOf : public testing::Test {};
TYPED_TEST_SUITE(SpmvOf, ValueAndIndexTypes);

TYPED_TEST(SpmvOf, MatchesAPlainSumForAnyMixOfRowLengths) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  for (const std::uint64_t seed : {1U, 2U}) {
    const Entries<V> a = with_row_lengths<V>(mixed_lengths(seed), 7001, seed);
    check_product<I>(a, 1, 0, V{1}, V{});
    check_product<I>(a, Size(seed + 1), Size(seed - 1), number<V>(-1.5, 1), number<V>(0.5, -1));
    check_product<I>(a, 1, Size(seed - 1), V{2}, V{-1});
  }
}

TYPED_TEST(SpmvOf, AMatrixWithoutEntriesStillScalesY) {
  using V = typename TypeParam::Value;
  using I = typename TypeParam::Index;
  for (const Size cols : {0, 2}) {
    with_each_kernel(Entries<V>{3, cols}.template on<I>(reference()), [&](const Csr<V, I>& a) {
      const auto x = Dense<V>::zeros(a.executor(), cols, 1);
      auto y = column<V>(a.executor(), {7, not_a_number<V>, 7});
      a.apply(x, y);
      EXPECT_EQ(y.to_vector(), (std::vector<V>{0, 0, 0}));
      y = column<V>(a.executor(), {1, 2, 3});
      a.apply(1, x, 2, y);
      EXPECT_EQ(y.to_vector(), (std::vector<V>{2, 4, 6}));
    });
  }
  check_product<I>(Entries<V>{3, 0}, 2, 1, V{1}, V{2});
  check_product<I>(Entries<V>{0, 3}, 1, 0, V{1}, V{2});
  check_product<I>(Entries<V>{3, 3}, 0, 1, V{1}, V{2});
}

TYPED_TEST(SpmvOf, MatchesAPlainSumForRowsAsOnAMesh) {
  using V = typename TypeParam::Value;
  for (const Size length : {2, 7, 16, 27, 81, 200}) {
    SCOPED_TRACE(length);
    check_product<typename TypeParam::Index>(banded<V>(300 + length, length), 1, 0, V{2},
                                             V(length == 7));
  }
}

template <class S, class V>
struct Mixed {
  using Stored = S;
  using Value = V;
};

template <class T>
class MixedSpmvOf : public testing::Test {};
using MixedTypes =
    testing::Types<Mixed<half, float>, Mixed<half, double>, Mixed<bfloat16, float>,
                   Mixed<bfloat16, double>, Mixed<float, double>, Mixed<float, std::complex<float>>,
                   Mixed<double, Exact>, Mixed<std::complex<float>, Exact>>;
TYPED_TEST_SUITE(MixedSpmvOf, MixedTypes);

TYPED_TEST(MixedSpmvOf, SumsInThePrecisionOfTheVectors) {
  using S = typename TypeParam::Stored;
  using V = typename TypeParam::Value;
  using Source = std::conditional_t<std::is_same_v<S, Real<S>>, double, Exact>;
  for (const Entries<Source>& source :
       {with_row_lengths<Source>(mixed_lengths(1), 7001, 1), banded<Source>(600, 27)}) {
    const auto stored = convert<Csr<S>>(source.on(reference()));
    const std::vector<V> rounded = convert<Csr<V>>(stored).values().to_vector();
    Entries<V> a{source.rows, source.cols};
    for (const auto& entry : source.list)
      a.list.push_back({entry.row, entry.col, rounded[a.list.size()]});
    check_stored(stored, a, 1, 0, V{1}, V{});
    check_stored(stored, a, 5, 1, number<V>(-1.5, 1), number<V>(0.5, -1));
  }
}

TEST(Spmv, AnyNumberOfVectorsMatches) {
  const Entries<double> a =
      with_row_lengths<double>({3, 0, 140, 2900, 9, 600, 4000, 1, 30}, 4001, 1);
  for (const Size vectors : {2, 3, 4, 8, 13, 16, 32, 63}) {
    SCOPED_TRACE(vectors);
    check_product<std::int32_t>(a, vectors, 0, 2.0, 0.0);
    check_product<std::int32_t>(banded<double>(600, 7), vectors, vectors % 3, 2.0, -1.0);
    check_product<std::int32_t>(banded<double>(60, 81), vectors, 0, 1.0, 0.0);
  }
}

TEST(Spmv, WrappedArraysNeedOnlyTheirElementsAlignment) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson2d<double>(exec, 30);
    const auto shifted = [&]<class T>(const Array<const T>& array) {
      std::vector<T> elements = array.to_vector();
      elements.insert(elements.begin(), T{});
      return Array<T>::from_host(exec, elements);
    };
    const auto cols = shifted(a.col_indices());
    const auto values = shifted(a.values());
    const auto b =
        Csr<double>::wrap(exec, 900, 900, {a.row_offsets().data(), 901},
                          {cols.data() + 1, a.nonzeros()}, {values.data() + 1, a.nonzeros()});
    const auto x = random_dense<double>(exec, 900, 1, 1);
    const auto y = x.clone();
    a.apply(x, y);
    b.apply(-1, x, 1, y);
    EXPECT_LT(norm(y), 1e-12);
  });
}

TEST(Spmv, ManySeededPatternsMatch) {
  for (std::uint64_t seed = 10; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    check_product<std::int32_t>(with_row_lengths<double>(mixed_lengths(seed), 7001, seed), 1, 0,
                                2.0, 1.0);
  }
}

TEST(Spmv, ARowMayEndAnywhereNearTheEdgeOfAPiece) {
  for (const Size piece : {2048, 2944, 2 * 2944}) {
    for (Size length = piece - 2; length <= piece + 2; ++length) {
      SCOPED_TRACE(length);
      check_product<std::int32_t>(with_row_lengths<double>({length, length, 0, 1}, 7001, 1), 1, 0,
                                  1.0, 3.0);
    }
  }
}

TEST(Spmv, OneVeryLongRowAndManyVectorsMatch) {
  check_product<std::int32_t>(with_row_lengths<double>({2, 120'000, 3}, 120'000, 1), 1, 0, 1.0,
                              0.0);
  check_product<std::int32_t>(with_row_lengths<double>({2, 3500, 3, 0}, 3500, 1), 70, 1, 1.0, 1.0);
}

TEST(Spmv, ANanInXReachesOnlyTheRowsThatUseIt) {
  const Entries<double> entries = with_row_lengths<double>(mixed_lengths(3), 7001, 3);
  std::vector<double> xs = random_values<double>(7001, 4);
  for (std::size_t k = 0; k < xs.size(); k += 50) xs[k] = not_a_number<double>;
  const Product exact = product(entries, xs);
  with_each_kernel(entries.on(reference()), [&](const Csr<double>& a) {
    const auto y = Dense<double>::zeros(a.executor(), a.rows(), 1);
    a.apply(column(a.executor(), xs), y);
    const std::vector<double> found = y.to_vector();
    for (std::size_t k = 0; k < found.size(); ++k) {
      ASSERT_EQ(std::isnan(found[k]), std::isnan(exact.bounds[k])) << k;
    }
  });
}

TEST(Spmv, ThreadsThatShareAMatrixGetTheSameBits) {
  const Entries<double> entries = with_row_lengths<double>(mixed_lengths(5), 7001, 5);
  on_each_executor([&](const Executor& exec) {
    const Csr<double> a = entries.on(exec);
    const auto multiply = [&](std::uint64_t seed) {
      const auto y = Dense<double>::zeros(exec, a.rows(), 1);
      const auto x = random_dense<double>(exec, a.cols(), 1, seed);
      for (int repeat = 0; repeat < 10; ++repeat) a.apply(1, x, 0.5, y);
      return y.to_vector();
    };
    std::vector<std::vector<double>> results(3);
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (std::size_t k = 0; k < results.size(); ++k) {
      threads.emplace_back([&, k] { results[k] = multiply(k); });
    }
    for (std::thread& thread : threads) thread.join();
    for (std::size_t k = 0; k < results.size(); ++k) EXPECT_TRUE(results[k] == multiply(k));
  });
}

}  // namespace
}  // namespace rowan::test
