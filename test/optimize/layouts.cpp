// Every layout, on every executor that has its kernels.
#include <functional>
#include <limits>
#include <utility>

#include "core/base/linop.hpp"
#include "rowan/optimize.hpp"
#include "test/ledger.hpp"
#include "test/optimize/cases.hpp"

namespace rowan::test {
namespace {

void on_each_case(const std::function<void(const Case&, const Executor&)>& body) {
  for (const Wanted wanted : {Wanted::bands, Wanted::slices, Wanted::tiles, Wanted::bundles}) {
    for (const Executor& exec : wanting(wanted)) {
      for (const Case& each : cases()) {
        SCOPED_TRACE(each.name + " on " + exec.description());
        if (each.wanted == wanted) body(each, exec);
      }
    }
  }
}

/// The matrix with its values rounded to floats.
template <class V>
Entries<V> rounded(const Entries<double>& a) {
  Entries<V> result{a.rows, a.cols};
  for (const auto& [row, col, value] : a.list) {
    result.list.push_back({row, col, static_cast<float>(value)});
  }
  return result;
}

/// Random entries with a period, as a long x takes too long to draw for every check.
template <class V>
std::vector<V> some_values(Size count) {
  static const std::vector<V> period = random_values<V>(1009, 1);
  std::vector<V> values;
  while (std::ssize(values) < count) values.insert(values.end(), period.begin(), period.end());
  values.resize(std::size_t(count));
  return values;
}

/// Checks y = alpha A x + beta y on the first `vectors` of `stride` columns.
template <class V>
void expect_product(const LinOp<V>& op, const Entries<V>& a, Size vectors = 1, Size stride = 1,
                    V alpha = 1, V beta = 0) {
  const std::vector<V> x = some_values<V>(a.cols * stride);
  const std::vector<V> old = beta == 0
                                 ? std::vector<V>(std::size_t(a.rows * stride), not_a_number<V>)
                                 : some_values<V>(a.rows * stride);
  const auto y = Dense<V>::from_host(op.executor(), a.rows, stride, old);
  op.apply(alpha, Dense<V>::from_host(op.executor(), a.cols, stride, x).columns(0, vectors), beta,
           y.columns(0, vectors));
  const Product expected = product(a, x, stride);
  const std::vector<V> found = y.to_vector();
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (Size(k) % stride >= vectors) {
      ASSERT_TRUE(beta == 0 ? std::isnan(found[k]) : found[k] == old[k]) << "beside y, at " << k;
      continue;
    }
    const double added = beta == 0 ? 0 : beta * old[k];
    ASSERT_NEAR(found[k], alpha * expected.values[k].real() + added,
                16 * epsilon<V> * (expected.bounds[k] + std::abs(added)))
        << "at " << k;
  }
}

bool says(const Optimized<double>& op, const std::string& words) {
  return op.description().find(words) != std::string::npos;
}

Size csr_bytes(const Entries<double>& a) { return 12 * std::ssize(a.list) + 4 * (a.rows + 1); }

TEST(Layouts, AreChosenFromTheMatrixAndSaySo) {
  on_each_case([](const Case& each, const Executor& exec) {
    const Optimized<double> op = optimize(each.a.on(exec));
    EXPECT_TRUE(says(op, each.words)) << op.description();
    EXPECT_FALSE(says(op, "floats")) << op.description();
    EXPECT_LE(op.bytes(), csr_bytes(each.a));
  });
}

TEST(Layouts, MultiplyAnyVectorsWithAnyFactors) {
  on_each_case([](const Case& each, const Executor& exec) {
    const Optimized<double> op = optimize(each.a.on(exec));
    expect_product(op, each.a);
    expect_product(op, each.a, 1, 1, -2.0, 0.5);
    expect_product(op, each.a, 1, 2, 0.5, 0.0);
    expect_product(op, each.a, 2, 3, -2.0, 0.5);
    expect_product(op, each.a, 4, 4);
    if (each.a.cols >= 1000) return;
    expect_product(op, each.a, 47, 47);
    expect_product(op, each.a, 42, 44, -2.0, 0.5);
  });
}

TEST(Layouts, MultiplyInSinglePrecision) {
  on_each_case([](const Case& each, const Executor& exec) {
    const Entries<float> a = rounded<float>(each.a);
    const Optimized<float> op = optimize(a.on(exec));
    EXPECT_NE(op.description(), "CSR");
    expect_product(op, a);
    expect_product(op, a, 2, 2, -2.0F, 0.5F);
    if (a.cols < 1000) expect_product(op, a, 22, 22);
  });
}

TEST(Layouts, KnowTheDiagonal) {
  on_each_case([](const Case& each, const Executor& exec) {
    std::vector<double> expected(std::size_t((std::min)(each.a.rows, each.a.cols)));
    for (const auto& [row, col, value] : each.a.list) {
      if (row == col) expected[std::size_t(row)] = value;
    }
    const auto d = Dense<double>::filled(exec, std::ssize(expected), 1, 7.0);
    ASSERT_TRUE(detail::operator_of(optimize(each.a.on(exec))).diagonal(d));
    EXPECT_EQ(d.to_vector(), expected);
  });
}

TEST(Layouts, SpreadAnInfinityOnlyToTheRowsThatStoreItsColumn) {
  on_each_case([](const Case& each, const Executor& exec) {
    Entries<double> a = each.a;
    std::vector<double> x(std::size_t(a.cols), 1.0);
    for (std::size_t col = 0; col < x.size(); col += 13) {
      x[col] = col % 2 == 0 ? std::numeric_limits<double>::infinity() : not_a_number<double>;
    }
    std::vector<bool> expected(std::size_t(a.rows), true);
    for (auto& [row, col, value] : a.list) {
      // A stored zero of either sign is no padding.
      if ((row + col) % 5 == 0) value = row % 2 == 0 ? 0.0 : -0.0;
      if (col % 13 == 0) expected[std::size_t(row)] = false;
    }
    const Optimized<double> op = optimize(a.on(exec));
    for (const Size vectors : {1, 4}) {
      const auto block = Dense<double>::filled(exec, a.cols, vectors, 1.0);
      const auto y = Dense<double>::zeros(exec, a.rows, vectors);
      copy(column(exec, x), block.column(vectors - 1));
      op.apply(block, y);
      std::vector<bool> finite;
      for (const double entry : y.column(vectors - 1).to_vector())
        finite.push_back(std::isfinite(entry));
      EXPECT_EQ(finite, expected) << vectors << " vectors";
    }
  });
}

TEST(Layouts, FollowValuesThatMakeOrBreakSymmetryAndNarrowing) {
  on_each_case([](const Case& each, const Executor& exec) {
    const Entries<double> narrow = rounded<double>(each.a);
    Optimized<double> op = optimize(narrow.on(exec));
    const std::string first = op.description();
    const Size bytes = op.bytes();
    EXPECT_TRUE(says(op, "floats")) << first;
    expect_product(op, narrow);

    Entries<double> changed = narrow;
    std::find_if(changed.list.begin() + std::ssize(changed.list) / 2, changed.list.end(),
                 [](const Triplet<double>& entry) { return entry.row != entry.col; })
        ->value += 1e-10;
    op.update(changed.on(exec));
    EXPECT_FALSE(says(op, "floats") || says(op, "triangle")) << op.description();
    expect_product(op, changed);

    op.update(each.a.on(exec));
    expect_product(op, each.a);
    op.update(narrow.on(exec));
    EXPECT_EQ(op.description(), first);
    EXPECT_EQ(op.bytes(), bytes);
  });
}

TEST(Layouts, TakeInnerProductsWithTheSameProduct) {
  on_each_case([](const Case& each, const Executor& exec) {
    const Optimized<double> op = optimize(each.a.on(exec));
    detail::Operator<double>& inner = detail::operator_of(op);
    ASSERT_EQ(inner.dot_parts() == 0, says(op, "CSR"));
    if (inner.dot_parts() == 0) return;
    const Dense<double> x = column(exec, some_values<double>(each.a.cols));
    const Dense<double> w = random_dense<double>(exec, each.a.rows, 1, 2);
    const auto y = Dense<double>::zeros(exec, each.a.rows, 1);
    const Dense<double> fused = y.clone();
    using Sums = detail::DotSums<double>;
    const auto parts = Array<Sums>::from_host(
        exec, std::vector<Sums>(std::size_t(inner.dot_parts()), {not_a_number<double>}));
    op.apply(x, y);
    inner.apply_with_dots(x.data(), fused.data(), {w.data(), true, parts.data()});
    EXPECT_EQ(fused.to_vector(), y.to_vector());
    Sums total;
    for (const Sums& part : parts.to_vector()) total = total + part;
    EXPECT_NEAR(total.first, dot(w, y), 1e-13 * norm(w) * norm(y));
    EXPECT_NEAR(total.second.root(), norm(y), 1e-13 * norm(y));
  });
}

TEST(Layouts, MatchTheOracleOnRandomShapes) {
  std::mt19937_64 bits(3);
  const auto up_to = [&](Size most) { return 1 + Size(bits() % std::uint64_t(most)); };
  const std::vector<Executor> for_bands = wanting(Wanted::bands);
  const std::vector<Executor> for_slices = wanting(Wanted::slices);
  const std::vector<Executor> for_bundles = wanting(Wanted::bundles);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Size cols = 3 + up_to(300);
    const Size rows = up_to(200);
    const Size longest = up_to(seed % 4 == 0 ? 300 : 9);
    const Entries<double> loose = ragged(rows, cols, longest, Size(1 + seed % 3), cols, seed);
    const Entries<double> grid = stencil(rows / 4 + 1, longest % 5 + 1, 3, 1, seed % 2 == 0);
    for (const Executor& exec : for_slices) expect_product(optimize(loose.on(exec)), loose);
    for (const Executor& exec : for_bundles) expect_product(optimize(loose.on(exec)), loose);
    for (const Executor& exec : for_bands) expect_product(optimize(grid.on(exec)), grid);
  }
}

#if defined(ROWAN_HAVE_OMP)
TEST(Layouts, BundlesReachAsFarAsTheirCodesAndNoFurther) {
  const Executor exec = wanting(Wanted::bundles, omp_executor());
  const std::pair<Size, const char*> reaches[] = {{(1 << 16) - 1, "rows with 16-bit"},
                                                  {1 << 16, "rows with 24-bit"},
                                                  {(1 << 24) - 1, "rows with 24-bit"},
                                                  {1 << 24, "CSR"}};
  for (const auto& [reach, words] : reaches) {
    Entries<double> a = ragged(256, 300, 9, 1, 300, 1);
    a.cols = reach + 1;
    std::erase_if(a.list, [](const Triplet<double>& entry) { return entry.row == 200; });
    a.list.push_back({200, 0, 0.3});
    a.list.push_back({200, reach, 0.7});
    const Optimized<double> op = optimize(a.on(exec));
    EXPECT_TRUE(says(op, words)) << op.description();
    expect_product(op, a);
  }
}

TEST(Layouts, BundlesLeaveScatteredColumnsToTheCsr) {
  const Entries<double> a = ragged(777, 400'000, 12, 1, 400'000, 13);
  EXPECT_EQ(optimize(a.on(wanting(Wanted::bundles, omp_executor()))).description(), "CSR");
}

TEST(Layouts, KeepTheirValuesWhenAnUpdateRunsOutOfMemory) {
  for (const Case& each : cases()) {
    SCOPED_TRACE(each.name);
    Ledger ledger;
    const Executor exec = wanting(each.wanted, omp_executor({.allocator = recorded(ledger)}));
    const Entries<double> narrow = rounded<double>(each.a);
    const Csr<double> next = each.a.on(exec);
    Optimized<double> op = optimize(narrow.on(exec));
    for (Size survivors = 0;; ++survivors) {
      ledger.failing = ledger.allocations + survivors;
      const bool failed = throws<AllocationError>([&] { op.update(next); });
      ledger.failing = -1;
      expect_product(op, failed ? narrow : each.a);
      EXPECT_TRUE(failed || survivors > 0);
      if (!failed) break;
    }
  }
}

// With the caller's arrays, which nothing may share, and which are gone when the update comes.
TEST(Layouts, TakeNoMoreMemoryThanTheCsrAtAnyTime) {
  for (const Case& each : cases()) {
    SCOPED_TRACE(each.name);
    Size held = 0;
    Size peak = 0;
    const Allocator counting{[&](std::size_t bytes, Stream stream) {
                               peak = (std::max)(peak, held += Size(bytes));
                               return plain_allocator().allocate(bytes, stream);
                             },
                             [&](void* data, std::size_t bytes, Stream stream) {
                               held -= Size(bytes);
                               plain_allocator().deallocate(data, bytes, stream);
                             }};
    const Executor exec = wanting(each.wanted, omp_executor({.allocator = counting}));
    const Csr<double> a = each.a.on(exec);
    std::vector<std::int32_t> offsets = a.row_offsets().to_vector();
    std::vector<std::int32_t> cols = a.col_indices().to_vector();
    std::vector<double> values = a.values().to_vector();
    for (double& value : values) value *= 2;
    // The executor keeps its scratch memory.
    static_cast<void>(optimize(a));
    const Size before = peak = held;
    Optimized<double> op =
        optimize(Csr<double>::wrap(exec, a.rows(), a.cols(), offsets, cols, values));
    std::fill(offsets.begin(), offsets.end(), 0);
    std::fill(cols.begin(), cols.end(), 0);
    op.update(a);
    EXPECT_LE(peak - before, csr_bytes(each.a));
    expect_product(op, each.a);
  }
}

TEST(Layouts, GiveTheSameBitsForEveryThreadCount) {
  const auto product_on = [](int threads, Wanted wanted, const Entries<double>& a) {
    const Executor exec = wanting(wanted, omp_executor({.threads = threads}));
    const auto y = Dense<double>::zeros(exec, a.rows, 1);
    optimize(a.on(exec)).apply(column(exec, some_values<double>(a.cols)), y);
    return y.to_vector();
  };
  const Entries<double> grid = stencil(30, 20, 10, 1, true);
  const Entries<double> loose = ragged(4000, 140'000, 12, 1, 140'000, 1);
  EXPECT_EQ(product_on(1, Wanted::bands, grid), product_on(3, Wanted::bands, grid));
  EXPECT_EQ(product_on(1, Wanted::bundles, grid), product_on(3, Wanted::bundles, grid));
  const Entries<double> parted = with_gap(grid);
  EXPECT_EQ(product_on(1, Wanted::bundles, parted), product_on(3, Wanted::bundles, parted));
  for (const Wanted wanted : {Wanted::slices, Wanted::tiles}) {
    EXPECT_EQ(product_on(1, wanted, loose), product_on(3, wanted, loose));
  }
}
#endif

}  // namespace
}  // namespace rowan::test
