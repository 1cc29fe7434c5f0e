#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "test/support.hpp"

namespace rowan::test {
namespace {

/// Entries in random places, with many duplicates if `count` is large for the shape.
template <class V>
std::vector<Triplet<V>> random_triplets(Size rows, Size cols, Size count) {
  std::mt19937_64 bits(static_cast<std::uint64_t>(count));
  const auto below = [&](Size limit) { return static_cast<Size>(bits() >> 1) % limit; };
  std::vector<Triplet<V>> entries;
  for (const V value : random_values<V>(count, 1))
    entries.push_back({below(rows), below(cols), value});
  return entries;
}

/// The arrays that a map gives, which sums in the order of the entries.
template <class V, class I>
struct Expected {
  Expected(Size rows, const std::vector<Triplet<V>>& entries) {
    std::map<std::pair<Size, Size>, V> sums;
    for (const auto& entry : entries) sums[{entry.row, entry.col}] += entry.value;
    auto next = sums.begin();
    for (Size row = 0; row < rows; ++row) {
      for (; next != sums.end() && next->first.first == row; ++next) {
        cols.push_back(static_cast<I>(next->first.second));
        values.push_back(next->second);
      }
      offsets.push_back(static_cast<I>(cols.size()));
    }
  }

  bool matches(const Csr<V, I>& a) const {
    return a.row_offsets().to_vector() == offsets && a.col_indices().to_vector() == cols &&
           a.values().to_vector() == values;
  }

  std::vector<I> offsets{0};
  std::vector<I> cols;
  std::vector<V> values;
};

template <class V, class I>
Csr<V, I> from_unsorted(const Executor& exec, Size rows, Size cols, const std::vector<I>& offsets,
                        const std::vector<I>& indices, const std::vector<V>& values) {
  const auto span = [](const auto& array) {
    return std::span(array.data(), static_cast<std::size_t>(array.size()));
  };
  return Csr<V, I>::from_unsorted(exec, rows, cols, span(Array<I>::from_host(exec, offsets)),
                                  span(Array<I>::from_host(exec, indices)),
                                  span(Array<V>::from_host(exec, values)));
}

/// Checks both ways to assemble against the map.
template <class V, class I>
void expect_assembles(Size rows, Size cols, Size count) {
  SCOPED_TRACE(testing::Message() << rows << " x " << cols << " from " << count);
  const auto entries = random_triplets<V>(rows, cols, count);
  const Expected<V, I> expected(rows, entries);

  std::vector<std::vector<Triplet<V>>> by_row(static_cast<std::size_t>(rows));
  for (const auto& entry : entries) by_row.data()[entry.row].push_back(entry);
  std::vector<I> offsets{0};
  std::vector<I> indices;
  std::vector<V> values;
  for (const auto& row : by_row) {
    for (const auto& entry : row) {
      indices.push_back(static_cast<I>(entry.col));
      values.push_back(entry.value);
    }
    offsets.push_back(static_cast<I>(indices.size()));
  }

  on_each_executor([&](const Executor& exec) {
    const auto a = Csr<V, I>::from_triplets(exec, rows, cols, entries);
    EXPECT_EQ(a.executor().name(), exec.name());
    EXPECT_EQ(a.cols(), cols);
    EXPECT_TRUE(expected.matches(a));
    EXPECT_TRUE(expected.matches(from_unsorted(exec, rows, cols, offsets, indices, values)));
  });
}

template <class T>
class AssemblyOfEachType : public testing::Test {};
TYPED_TEST_SUITE(AssemblyOfEachType, ValueAndIndexTypes);

TYPED_TEST(AssemblyOfEachType, SortsAndSumsInTheOrderGiven) {
  expect_assembles<typename TypeParam::Value, typename TypeParam::Index>(300, 7, 2000);
}

TEST(Assembly, HandlesEveryShape) {
  const std::vector<std::vector<Size>> shapes{
      {0, 0, 0},     {0, 4, 0},     {3, 0, 0},     {1, 1, 50},     {2, 400, 3000},   {255, 9, 900},
      {256, 9, 900}, {257, 9, 900}, {512, 9, 900}, {70000, 3, 10}, {999, 90000, 500}};
  for (const auto& shape : shapes)
    expect_assembles<double, std::int32_t>(shape[0], shape[1], shape[2]);
}

TEST(Assembly, KeepsTheOrderOfSumsOnManyThreads) {
  expect_assembles<float, std::int32_t>(700, 20, 150000);
}

TEST(Assembly, KeepsZerosAndTheirSigns) {
  const auto a =
      Csr<double>::from_triplets(reference(), 1, 2, {{0, 1, 1.0}, {0, 0, -0.0}, {0, 1, -1.0}});
  ASSERT_EQ(a.values().to_vector(), (std::vector<double>{0, 0}));
  EXPECT_TRUE(std::signbit(a.values().data()[0]));
}

TEST(Assembly, NamesTheFirstEntryOutsideTheMatrix) {
  for (const Triplet<double> bad :
       {Triplet<double>{-1, 0}, {2, 0}, {0, -1}, {0, 3}, {Size{1} << 32, 0}}) {
    std::vector<Triplet<double>> entries(100000);
    entries[40000] = entries[50000] = entries[99999] = bad;
    EXPECT_TRUE(throws<ArgumentError>(
        [&] { Csr<double>::from_triplets(reference(), 2, 3, entries); }, {"entry 40000", "2 x 3"}));
  }
}

TEST(Assembly, RefusesSizesThatDoNotFit) {
  EXPECT_THROW(Csr<double>::from_triplets(reference(), -1, 3, {}), ArgumentError);
  EXPECT_THROW(Csr<double>::from_triplets(reference(), 1, Size{1} << 31, {}), OverflowError);
  const Size far = Size{1} << 40;
  const auto wide = Csr<double, Size>::from_triplets(reference(), 1, far + 1, {{0, far, 1.0}});
  EXPECT_EQ(wide.col_indices().to_vector(), std::vector<Size>{far});
}

TEST(Assembly, RefusesASumThatOverflowsButKeepsAGivenInfinity) {
  EXPECT_TRUE(throws<OverflowError>(
      [] { Csr<float>::from_triplets(reference(), 2, 2, {{1, 0, 3e38F}, {1, 0, 3e38F}}); },
      {"(1, 0)"}));
  const float infinity = std::numeric_limits<float>::infinity();
  const auto a = Csr<float>::from_triplets(reference(), 1, 1, {{0, 0, 1.0F}, {0, 0, infinity}});
  EXPECT_EQ(a.values().to_vector(), std::vector<float>{infinity});
}

TEST(Assembly, RefusesInvalidUnsortedArrays) {
  on_each_executor([](const Executor& exec) {
    const auto with = [&](const std::vector<int>& offsets, const std::vector<int>& cols) {
      return [=] { from_unsorted<double, int>(exec, 2, 2, offsets, cols, {1, 2}); };
    };
    EXPECT_TRUE(throws<DimensionError>(with({0, 2}, {0, 1}), {"3 row offsets"}));
    EXPECT_TRUE(throws<DimensionError>(with({0, 1, 1}, {0}), {"2 values"}));
    EXPECT_TRUE(throws<DimensionError>(with({0, 1, 3}, {0, 1}), {"end at 3"}));
    EXPECT_TRUE(throws<ArgumentError>(with({1, 1, 2}, {0, 1}), {"row 0"}));
    EXPECT_TRUE(throws<ArgumentError>(with({0, 9, 2}, {0, 1}), {"row 1"}));
    EXPECT_TRUE(throws<ArgumentError>(with({0, 1, 2}, {0, 2}), {"row 1", "column 2"}));
    EXPECT_TRUE(throws<ArgumentError>(with({0, 1, 2}, {-1, 0}), {"row 0", "column -1"}));
  });
}

}  // namespace
}  // namespace rowan::test
