#include "rowan/spgemm.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/base/executor.hpp"
#include "test/ledger.hpp"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// A matrix on the host, for every type.
struct Sparse {
  Size cols = 0;
  std::vector<Size> offsets{0};
  std::vector<Size> indices{};
  std::vector<Exact> values{};

  Size rows() const { return std::ssize(offsets) - 1; }
};

using Row = std::vector<Size>;

/// `row(i)` gives columns in any order, and with any repeats. The values are ones.
Sparse with_rows(Size rows, Size cols, const std::function<Row(Size)>& row) {
  Sparse a{cols};
  for (Size i = 0; i < rows; ++i) {
    Row own = row(i);
    std::sort(own.data(), own.data() + own.size());
    a.indices.insert(a.indices.end(), own.begin(), std::unique(own.begin(), own.end()));
    a.offsets.push_back(std::ssize(a.indices));
  }
  a.values.assign(a.indices.size(), 1);
  return a;
}

Row run_of(Size first, Size count, Size step = 1) {
  Row row;
  for (Size k = 0; k < count; ++k) row.push_back(first + k * step);
  return row;
}

Sparse full(Size rows, Size cols) {
  return with_rows(rows, cols, [&](Size) { return run_of(0, cols); });
}

Sparse scattered(Size rows, Size cols, std::uint64_t seed, const std::function<Size(Size)>& draws) {
  std::mt19937_64 bits(seed);
  return with_rows(rows, cols, [&](Size i) {
    Row row(std::size_t(draws(i)));
    for (Size& col : row) col = Size(bits() % std::uint64_t(cols));
    return row;
  });
}

/// Each node of a cube is coupled to the 27 around it, with `unknowns` rows a node.
Sparse mesh(Size points, Size unknowns) {
  const Size rows = points * points * points * unknowns;
  return with_rows(rows, rows, [&](Size i) {
    Row row;
    for (Size j = 0; j < rows; ++j) {
      bool is_near = true;
      for (Size p = i / unknowns, q = j / unknowns; p != q; p /= points, q /= points) {
        is_near = is_near && std::abs(p % points - q % points) <= 1;
      }
      if (is_near) row.push_back(j);
    }
    return row;
  });
}

struct Case {
  std::string name;
  Sparse a;
  Sparse b;
};

/// Small products, for every type.
std::vector<Case> small_cases() {
  const auto few = [](Size i) { return i % 7; };
  std::vector<Case> cases{
      {"no rows", full(0, 3), full(3, 2)},
      {"no inner size", full(3, 0), full(0, 2)},
      {"no columns", full(3, 2), full(2, 0)},
      {"entries that never meet", with_rows(2, 2, [](Size) { return Row{0}; }),
       with_rows(2, 3, [](Size i) { return run_of(0, 3 * i); })},
      {"one entry", full(1, 1), full(1, 1)},
      {"an outer product", full(5, 1), full(1, 40)},
      {"an inner product", full(1, 1500), full(1500, 1)},
      {"long rows", full(2, 4), scattered(4, 3000, 1, [](Size) { return 500; })},
      {"a mesh", mesh(3, 1), mesh(3, 1)},
      {"nodes times a tall matrix", mesh(2, 7), scattered(56, 20, 1, few)},
      {"nodes times nodes of another size", mesh(2, 5),
       with_rows(40, 30, [](Size i) { return run_of(i / 4 % 3 * 6, i / 4 % 4 * 6); })}};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    cases.push_back({"random", scattered(40, 30, seed, few),
                     scattered(30, Size{9} << (3 * seed), seed + 9, few)});
  }
  return cases;
}

/// Products whose rows have lengths at and beside the powers of two up to `longest`, in columns
/// `step` apart. Each comes from its own `sources` rows of B, which overlap.
Case with_lengths(Size longest, Size sources, Size step) {
  Row lengths;
  for (Size power = 4; power < longest; power *= 2) {
    lengths.insert(lengths.end(), {power + 1, power + power / 2, power + power / 2 + 1, 2 * power});
  }
  lengths.push_back(longest + 1);
  const Size rows = std::ssize(lengths);
  return {"lengths up to " + std::to_string(longest) + " from " + std::to_string(sources),
          with_rows(rows, sources * rows, [&](Size i) { return run_of(sources * i, sources); }),
          with_rows(sources * rows, (longest + 1) * step, [&](Size j) {
            const Size length = lengths[std::size_t(j / sources)];
            return run_of(j % 2 * (length / 3) * step, length - length / 3, step);
          })};
}

/// Products that reach each path of each backend.
std::vector<Case> large_cases() {
  const auto hubs = [](Size i) { return 1 + 1200 / (1 + i * 7 % 1500); };
  const auto few = [](Size i) { return i % 4; };
  return {
      with_lengths(128, 8, 3),
      with_lengths(128, 9, 3),
      with_lengths(2048, 2, 1),
      with_lengths(4096, 2, 20'011),
      {"three unknowns a node", mesh(3, 3), mesh(3, 3)},
      {"hubs", scattered(1500, 1500, 1, hubs), scattered(1500, 1500, 2, hubs)},
      {"long rows of A on few columns", scattered(40, 4000, 3, [](Size i) { return i * i; }),
       scattered(4000, 6, 4, few)},
      {"a tall B, with rows of every length", scattered(90, 900, 6, [](Size i) { return 2 * i; }),
       scattered(900, 300, 7, [](Size i) { return i % 11 == 0 ? 19 : i % 5; })},
      {"nodes times a wide matrix", mesh(2, 2), scattered(16, 400'000, 8, few)},
      {"a dense row", full(1, 10'000), scattered(10'000, 400'000, 5, few)}};
}

/// Powers of two in A make every product exact, with or without a fused multiply-add. The bits of
/// a sum then depend on its order alone.
void fill_values(Case& c, bool is_complex, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  for (Exact& value : c.a.values) {
    const double power = std::ldexp(bits() % 2 == 0 ? 1 : -1, int(bits() % 61) - 30);
    value = is_complex && bits() % 2 == 0 ? Exact(0, power) : Exact(power);
  }
  const auto part = [&] { return double(bits() >> 40) * 0x1p-23 - 1; };
  for (Exact& value : c.b.values) {
    const double re = part();
    value = {re, is_complex ? part() : 0};
  }
}

Sparse expected_product(const Sparse& a, const Sparse& b, bool is_single) {
  const auto round = [&](double x) { return is_single ? double(float(x)) : x; };
  Sparse c{b.cols};
  for (std::size_t i = 0; i + 1 < a.offsets.size(); ++i) {
    std::map<Size, Exact> row;
    for (auto p = std::size_t(a.offsets[i]); p < std::size_t(a.offsets[i + 1]); ++p) {
      const auto j = std::size_t(a.indices[p]);
      for (auto q = std::size_t(b.offsets[j]); q < std::size_t(b.offsets[j + 1]); ++q) {
        Exact& sum = row[b.indices[q]];
        sum += a.values[p] * b.values[q];
        sum = {round(sum.real()), round(sum.imag())};
      }
    }
    for (const auto& [col, sum] : row) {
      c.indices.push_back(col);
      c.values.push_back(sum);
    }
    c.offsets.push_back(std::ssize(c.indices));
  }
  return c;
}

template <class V = double, class I = std::int32_t>
Csr<V, I> upload(const Executor& exec, const Sparse& a) {
  const std::vector<I> offsets(a.offsets.begin(), a.offsets.end());
  const std::vector<I> indices(a.indices.begin(), a.indices.end());
  std::vector<V> values;
  values.reserve(a.values.size());
  for (const Exact value : a.values) values.push_back(number<V>(value.real(), value.imag()));
  return Csr<V, I>::wrap(reference(), a.rows(), a.cols, offsets, indices, values).to(exec);
}

template <class V, class I>
Sparse download(const Csr<V, I>& a) {
  const std::vector<I> offsets = a.row_offsets().to_vector();
  const std::vector<I> indices = a.col_indices().to_vector();
  const std::vector<V> values = a.values().to_vector();
  return {a.cols(),
          {offsets.begin(), offsets.end()},
          {indices.begin(), indices.end()},
          {values.begin(), values.end()}};
}

testing::AssertionResult same(const Sparse& found, const Sparse& expected) {
  if (found.cols != expected.cols) return testing::AssertionFailure() << "the widths differ";
  if (found.offsets != expected.offsets) return testing::AssertionFailure() << "the offsets differ";
  if (found.indices != expected.indices) return testing::AssertionFailure() << "the columns differ";
  if (found.values != expected.values) return testing::AssertionFailure() << "the values differ";
  return testing::AssertionSuccess();
}

template <class V, class I>
void check_products(std::vector<Case> cases) {
  for (Case& c : cases) {
    SCOPED_TRACE(c.name);
    fill_values(c, !std::is_same_v<V, Real<V>>, 1);
    const Sparse expected = expected_product(c.a, c.b, std::is_same_v<Real<V>, float>);
    on_each_executor([&](const Executor& exec) {
      EXPECT_TRUE(
          same(download(multiply(upload<V, I>(exec, c.a), upload<V, I>(exec, c.b))), expected));
    });
  }
}

template <class T>
class SpgemmTyped : public testing::Test {};
TYPED_TEST_SUITE(SpgemmTyped, ValueAndIndexTypes);

TYPED_TEST(SpgemmTyped, SumsEachEntrysProductsInOrder) {
  check_products<typename TypeParam::Value, typename TypeParam::Index>(small_cases());
}

TEST(Spgemm, HandlesEveryShapeOfRow) {
  const std::vector<Case> cases = large_cases();
  check_products<double, std::int32_t>(cases);
  check_products<std::complex<double>, std::int64_t>(cases);
}

TEST(Spgemm, HandlesARowOfHundredsOfThousands) {
  constexpr Size length = 270'000;
  const Sparse b = with_rows(2, length, [](Size i) { return run_of(0, length / (1 + 9 * i)); });
  Sparse expected = full(1, length);
  std::fill_n(expected.values.begin(), length / 10, 2);
  on_each_executor([&](const Executor& exec) {
    EXPECT_TRUE(same(download(multiply(upload(exec, full(1, 2)), upload(exec, b))), expected));
  });
}

TEST(Spgemm, ReachesTheLastColumnThatAnIndexCanHold) {
  const auto wide = [](Size cols) {
    const Sparse b = with_rows(
        1100, cols, [&](Size i) { return Row{i % 3, cols / 40 * (i % 40), cols - 1 - i}; });
    return std::vector<Case>{{"wide", scattered(3, 1100, 1, [](Size i) { return 2 + 300 * i; }), b},
                             {"wide, by a dense row", full(1, 1100), b}};
  };
  check_products<double, std::int32_t>(wide(std::numeric_limits<std::int32_t>::max() - 1));
  check_products<double, std::int64_t>(wide(Size{1} << 60));
}

TEST(Spgemm, KeepsEntriesThatCancelAndKeepsNansInTheirPlace) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{0, 0, 1}, {1, -1, 0}, {0, 2, 0}}).on(exec);
    const auto b = by_rows<double>({{3, 0, 0}, {3, 0, 5}, {std::nan(""), 0, 7}}).on(exec);
    const Csr<double> c = multiply(a, b);
    EXPECT_EQ(c.col_indices().to_vector(), (std::vector<std::int32_t>{0, 2, 0, 2, 0, 2}));
    const std::vector<double> values = c.values().to_vector();
    EXPECT_TRUE(std::isnan(values.at(0)));
    EXPECT_EQ(std::vector(values.begin() + 1, values.end()),
              (std::vector<double>{7, 0, -5, 6, 10}));
  });
}

#if defined(ROWAN_HAVE_OMP)
TEST(Spgemm, HasTheSameBitsForEveryNumberOfThreads) {
  const auto square = [](int threads) {
    const auto a = elasticity3d<double>(omp_executor({.threads = threads}), 5);
    return download(multiply(a, a));
  };
  const Sparse alone = square(1);
  for (const int threads : {2, 3, 7}) EXPECT_TRUE(same(square(threads), alone)) << threads;
}
#endif

TEST(Spgemm, CopiesOnlyAFewNumbersToTheHost) {
  on_each_executor([](const Executor& exec) {
    const auto a = poisson3d<double>(exec, 12);
    const Size before = detail::context_of(exec).bytes_to_host();
    const Csr<double> c = multiply(a, a);
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, 512);
    EXPECT_GT(c.nonzeros(), 30'000);
  });
}

TEST(Spgemm, NeedsNoMemoryForTheIntermediateProducts) {
  Ledger ledger;
  std::size_t peak = 0;
  Allocator watched = recorded(ledger);
  watched.allocate = [&, inner = watched.allocate](std::size_t bytes, Stream stream) {
    void* const data = inner(bytes, stream);
    std::size_t live = 0;
    for (const auto& block : ledger.live) live += block.second;
    peak = (std::max)(peak, live);
    return data;
  };
  std::vector<Executor> all{reference_executor({watched})};
#if defined(ROWAN_HAVE_OMP)
  all.push_back(omp_executor({.threads = 4, .allocator = watched}));
#endif
  for (const Executor& exec : all) {
    // A million products, whose columns alone would take 4 MB. A and C take 120 kB each.
    const auto a = upload(exec, full(100, 100));
    EXPECT_EQ(multiply(a, a).values().to_vector(), std::vector<double>(10'000, 100));
    EXPECT_LT(peak, 300'000U);
  }
}

TEST(Spgemm, AFailedAllocationLeaksNothing) {
  Ledger ledger;
  for (const Executor& exec : host_executors(recorded(ledger))) {
    const auto a = upload(exec, full(20, 20));
    const Sparse expected = download(multiply(a, a));
    const std::size_t blocks = ledger.live.size();
    const Size before = ledger.allocations;
    (void)multiply(a, a);
    for (Size k = ledger.allocations - before; k-- > 0;) {
      ledger.failing = ledger.allocations + k;
      EXPECT_TRUE(throws<AllocationError>([&] { multiply(a, a); }));
      EXPECT_EQ(ledger.live.size(), blocks);
    }
    EXPECT_TRUE(same(download(multiply(a, a)), expected));
  }
}

TEST(Spgemm, RefusesOperandsThatDoNotFitTogether) {
  on_each_executor([](const Executor& exec) {
    const auto a = upload(exec, full(2, 3));
    EXPECT_TRUE(throws<DimensionError>([&] { multiply(a, a); }, {"multiply", "2 x 3"}));
    EXPECT_TRUE(throws<DimensionError>([&] { (void)ProductPlan(a, a); }, {"ProductPlan"}));
    if (exec.is_host()) return;
    EXPECT_TRUE(
        throws<MemorySpaceError>([&] { multiply(a, upload(reference(), full(3, 3))); }, {"B"}));
  });
}

/// A column of `size` ones, and a row of them.
template <class I>
std::pair<Csr<double, I>, Csr<double, I>> outer_factors(const Executor& exec, I size) {
  std::vector<I> counting(std::size_t(size) + 1);
  std::iota(counting.begin(), counting.end(), I{0});
  const std::vector<I> zeros(counting.size() - 1);
  const std::vector<I> ends{0, size};
  const std::vector<double> ones(zeros.size(), 1);
  return {Csr<double, I>::wrap(reference(), size, 1, counting, zeros, ones).to(exec),
          Csr<double, I>::wrap(reference(), 1, size, ends, {counting.data(), size}, ones).to(exec)};
}

TEST(Spgemm, TooManyEntriesForTheIndexAreAnError) {
  on_each_executor([](const Executor& exec) {
    const auto ab = outer_factors<std::int32_t>(exec, 50'000);
    const std::vector<std::string> words{"2500000000 entries", "32-bit", "std::int64_t"};
    EXPECT_TRUE(throws<OverflowError>([&] { multiply(ab.first, ab.second); }, words));
    EXPECT_TRUE(throws<OverflowError>([&] { (void)ProductPlan(ab.first, ab.second); }, words));
  });
}

TEST(Spgemm, TooManyEntriesForTheMemoryAreAnError) {
  on_each_executor([](const Executor& exec) {
    const auto ab = outer_factors<std::int64_t>(exec, 1'000'000);
    const std::vector<std::string> words{"1000000000000 entries", "holds"};
    EXPECT_TRUE(throws<AllocationError>([&] { multiply(ab.first, ab.second); }, words));
    EXPECT_TRUE(throws<AllocationError>([&] { (void)ProductPlan(ab.first, ab.second); }, words));
  });
}

TEST(ProductPlan, MultipliesNewValuesOfAnyType) {
  for (Case& c : small_cases()) {
    SCOPED_TRACE(c.name);
    on_each_executor([&](const Executor& exec) {
      const ProductPlan plan(upload<float>(exec, c.a), upload<float>(exec, c.b));
      fill_values(c, false, 1);
      const Csr<double> first = plan.multiply(upload(exec, c.a), upload(exec, c.b));
      const Sparse expected = expected_product(c.a, c.b, false);
      fill_values(c, false, 2);
      const auto a = upload(exec, c.a);
      const auto b = upload(exec, c.b);
      const Csr<double> second = plan.multiply(a, b);
      EXPECT_TRUE(same(download(first), expected));
      EXPECT_TRUE(same(download(second), expected_product(c.a, c.b, false)));

      Sparse spoilt = expected;
      spoilt.values.assign(spoilt.values.size(), std::nan(""));
      for (const Csr<double>& target : {first, upload(exec, spoilt)}) {
        plan.multiply(a, b, target);
        EXPECT_TRUE(same(download(target), download(second)));
      }
    });
  }
}

TEST(ProductPlan, WritingIntoAProductAllocatesNothing) {
  Ledger ledger;
  for (const Executor& exec : host_executors(recorded(ledger))) {
    const auto a = poisson3d<double>(exec, 10);
    const ProductPlan plan(a, a);
    const Csr<double> c = plan.multiply(a, a);
    const Size before = ledger.allocations;
    a.mutable_values().data()[0] = 10;
    plan.multiply(a, a, c);
    EXPECT_EQ(ledger.allocations, before);
    EXPECT_EQ(c.values().data()[0], 103);
  }
}

TEST(ProductPlan, RefusesAnotherPatternAndLeavesTheResult) {
  const auto shifted = [](Size by) {
    return with_rows(4, 4, [&](Size i) { return Row{(i + by) % 4}; });
  };
  on_each_executor([&](const Executor& exec) {
    const auto a = upload(exec, shifted(1));
    const auto other = upload(exec, shifted(3));
    const auto larger = upload(exec, full(5, 5));
    const ProductPlan plan(a, a);
    const Csr<double> c = plan.multiply(a, a);
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(other, a); }, {"A has", "pattern"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, other); }, {"B has", "pattern"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(other, a, c); }, {"A has"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, other, c); }, {"B has"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, a, other); }, {"C has"}));
    EXPECT_TRUE(throws<DimensionError>([&] { plan.multiply(a, a, larger); }, {"C is 5 x 5"}));
    EXPECT_TRUE(same(download(c), shifted(2)));
    EXPECT_TRUE(same(download(other), shifted(3)));
  });
}

TEST(ProductPlan, RefusesAResultThatIsAnOperandOrConst) {
  on_each_executor([](const Executor& exec) {
    const auto a = upload(exec, full(3, 3));
    const auto b = a.clone();
    const ProductPlan plan(a, b);
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, b, a); }, {"C and A", "overlap"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, b, b); }, {"C and B", "overlap"}));
    const auto fixed =
        Csr<double>::wrap(exec, 3, 3, {b.row_offsets().data(), 4}, {b.col_indices().data(), 9},
                          std::span<const double>(b.values().data(), 9));
    EXPECT_TRUE(throws<ArgumentError>([&] { plan.multiply(a, a, fixed); }, {"const"}));
    EXPECT_TRUE(same(download(a), full(3, 3)));
    EXPECT_TRUE(same(download(b), full(3, 3)));
  });
}

}  // namespace
}  // namespace rowan::test
