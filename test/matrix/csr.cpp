#include <cstdint>

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

using Offsets = std::vector<std::int32_t>;

/// Wraps copies of the arrays that lie in the executor's memory.
Csr<double> wrap(const Executor& exec, Size rows, Size cols, const Offsets& offsets,
                 const Offsets& indices, const WrapOptions& options = {}) {
  struct Arrays {
    Array<std::int32_t> offsets, indices;
    Array<double> values;
  };
  const auto arrays = std::make_shared<Arrays>(Arrays{
      Array<std::int32_t>::from_host(exec, offsets), Array<std::int32_t>::from_host(exec, indices),
      Array<double>::from_host(exec, std::vector<double>(indices.size(), 1))});
  return Csr<double>::wrap(exec, rows, cols, {arrays->offsets.data(), offsets.size()},
                           {arrays->indices.data(), indices.size()},
                           {arrays->values.data(), indices.size()}, {arrays, options.check});
}

TEST(Csr, AProductSeesTheWrappedValuesAsTheyAreNow) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> pattern = by_rows<double>({{1, 1}, {0, 1}}).on(exec);
    const auto values = column<double>(exec, {1, 2, 3});
    const auto a = Csr<double>::wrap(exec, 2, 2, {pattern.row_offsets().data(), 3},
                                     {pattern.col_indices().data(), 3}, {values.data(), 3});
    const Csr<double> before = a.clone();
    EXPECT_EQ(a.mutable_values().data(), values.data());
    scale(10, values);
    const auto x = column<double>(exec, {1, 1});
    const auto y = x.clone();
    a.apply(x, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{30, 30}));
    before.apply(x, y);
    EXPECT_EQ(y.to_vector(), (std::vector<double>{3, 3}));
  });
}

TEST(Csr, ConstValuesGiveAReadOnlyMatrix) {
  const Offsets offsets{0, 1};
  const Offsets indices{0};
  const std::vector<double> values{2};
  const auto a = Csr<double>::wrap(reference(), 1, 1, offsets, indices, values);
  EXPECT_TRUE(throws<ArgumentError>([&] { a.mutable_values(); }, {"const", "clone"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { a.on(reference()).mutable_values(); }));
  EXPECT_NE(a.clone().mutable_values().data(), values.data());
}

TEST(Csr, CopiesBetweenAnyTwoExecutors) {
  const Entries<double> entries = dominant<double>(30, false, 1);
  const Csr<double> original = entries.on(reference());
  on_each_executor([&](const Executor& from) {
    on_each_executor([&](const Executor& to) {
      const Csr<double> a = entries.on(from).to(to);
      EXPECT_EQ(a.executor().name(), to.name());
      EXPECT_EQ(a.row_offsets().to_vector(), original.row_offsets().to_vector());
      EXPECT_EQ(a.col_indices().to_vector(), original.col_indices().to_vector());
      EXPECT_EQ(a.values().to_vector(), original.values().to_vector());
    });
  });
}

TEST(Csr, AnUnsortedRowIsNamedWithTheRemedy) {
  on_each_executor([](const Executor& exec) {
    EXPECT_TRUE(
        throws<ArgumentError>([&] { wrap(exec, 3, 3, {0, 2, 5, 7}, {1, 0, 2, 0, 1, 2, 1}); },
                              {"row 0 is not sorted", "Csr::from_unsorted"}));
    EXPECT_EQ(wrap(exec, 1, 2, {0, 2}, {1, 0}, {.check = false}).nonzeros(), 2);
  });
}

TEST(Csr, EachKindOfInvalidArrayIsNamed) {
  struct Case {
    Offsets offsets, indices;
    std::string words;
  };
  const std::vector<Case> cases = {
      {{1, 2, 3}, {1, 2}, "from 1 to 3"},
      {{0, 1, 1}, {0, 1}, "from 0 to 1"},
      {{0, 9, 2}, {0, 1}, "row 0 has the offsets 0 to 9"},
      {{0, -5, 2}, {0, 1}, "row 0 has the offsets 0 to -5"},
      {{0, 1, 2}, {0, 2}, "row 1 has the column index 2"},
      {{0, 1, 2}, {-1, 0}, "row 0 has the column index -1"},
      {{0, 0, 2}, {1, 1}, "row 1 repeats an entry"},
  };
  on_each_executor([&](const Executor& exec) {
    for (const Case& bad : cases) {
      EXPECT_TRUE(
          throws<ArgumentError>([&] { wrap(exec, 2, 2, bad.offsets, bad.indices); }, {bad.words}));
    }
    EXPECT_TRUE(throws<DimensionError>([&] { wrap(exec, 2, 2, {0, 1}, {0}); }, {"3 row offsets"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { wrap(exec, 0, -1, {0}, {}); }, {"negative"}));
    EXPECT_TRUE(throws<OverflowError>([&] { wrap(exec, 0, Size{1} << 31, {0}, {}); }, {"int64_t"}));
  });
  const Offsets offsets{0, 1};
  std::vector<double> none;
  EXPECT_TRUE(throws<DimensionError>(
      [&] { Csr<double>::wrap(reference(), 1, 2, offsets, offsets, none); }, {"0 values"}));
}

TEST(Csr, ColumnIndicesBeyond32BitsAreKept) {
  const Size far = (Size{1} << 33) + 5;
  on_each_executor([&](const Executor& exec) {
    const auto a = Csr<double, std::int64_t>::from_triplets(exec, 1, far + 1, {{0, far, 2}});
    const auto again = Csr<double, std::int64_t>::wrap(
        exec, 1, far + 1, {a.row_offsets().data(), 2}, {a.col_indices().data(), 1},
        std::span(a.values().data(), 1));
    EXPECT_EQ(again.col_indices().to_vector(), std::vector<std::int64_t>{far});
  });
}

TEST(Csr, TheHostHasNoCusparse) {
  const Csr<double> a = by_rows<double>({{1}}).on(reference());
  EXPECT_TRUE(throws<UnsupportedError>([&] { a.with_strategy(SpmvStrategy::cusparse); },
                                       {"reference", "cuSPARSE"}));
}

}  // namespace
}  // namespace rowan::test
