// BlockJacobi, GaussSeidel, Ssor and Isai: what each computes, and what they have in common.
#include <barrier>
#include <map>
#include <set>
#include <thread>

#include "core/kernels/block_jacobi.hpp"
#include "core/kernels/isai.hpp"
#include "core/matrix/csr.hpp"
#include "core/preconditioner/smoother.hpp"
#include "test/ledger.hpp"
#include "test/preconditioner/rig.hpp"

namespace rowan::test {
namespace {

testing::AssertionResult describes(const Rig& rig, const std::string& phrase) {
  const std::string text = rig.description();
  if (text.find(phrase) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << text << "lacks \"" << phrase << '"';
}

Model times(Model a, double factor) {
  for (Triplet<Exact>& entry : a.list) entry.value *= factor;
  return a;
}

/// A dominant matrix whose pattern is not symmetric.
Model lopsided(Size n) {
  Model a = dominant<Exact>(n, false, 5);
  std::erase_if(a.list, [](const Triplet<Exact>& e) {
    return e.row != e.col && (e.row + 2 * e.col) % 3 == 1;
  });
  return a;
}

/// Dense blocks along the diagonal, whose large entries lie off it, so that they need pivoting.
Model pivoted_blocks(const std::vector<Size>& sizes) {
  Model a;
  for (const Size size : sizes) {
    const Values values = random_values<Exact>(size * size, std::uint64_t(a.rows));
    for (Size k = 0; k < size * size; ++k) {
      const Size i = k / size, j = k % size;
      const Exact value = j == (i + 1) % size ? 2.0 * double(size) : i == j ? 0.0 : values[k];
      a.list.push_back({a.rows + i, a.rows + j, value});
    }
    a.cols = a.rows += size;
  }
  return a;
}

TEST(BlockJacobi, InvertsDenseBlocksOfEverySize) {
  std::vector<Size> sizes(32);
  for (Size k = 0; k < 32; ++k) sizes[k] = 1 + k * 13 % 32;
  // These reach beyond the first stretch of rows, whose end no block may notice.
  sizes.insert(sizes.end(), 560, 3);
  const Model model = pivoted_blocks(sizes);
  const Values x = random_values<Exact>(model.rows * 2, 1);
  const Values b[] = {product(Setting{reference(), false, false}.rounded(model), x, 2).values,
                      product(model, x, 2).values};
  in_each_setting([&](const Setting& s) {
    const auto rig = s.setup(BlockJacobi{.adaptive_precision = false}, model);
    EXPECT_TRUE(agrees(rig->apply(b[s.is_complex], 2), s.rounded(x), 30 * s.epsilon()));
    EXPECT_TRUE(describes(*rig, s.is_single ? "in 32 bits" : "in 64 bits"));
    EXPECT_TRUE(
        agrees(s.setup(BlockJacobi{}, model)->apply(b[s.is_complex], 2), s.rounded(x), 0.01));
  });
}

#if defined(ROWAN_HAVE_OMP)
TEST(BlockJacobi, NeedsNoVectorInstructions) {
  const Setting plain{omp_executor({.simd = Simd::none}), false, false};
  const Model a = plain.rounded(pivoted_blocks({32, 3, 30, 13, 29}));
  const Values x = plain.random(a.rows, 1);
  EXPECT_TRUE(agrees(plain.setup(BlockJacobi{}, a)->apply(product(a, x).values, 1), x, 1e-3));
}
#endif

TEST(BlockJacobi, TakesWholeNodesAndIgnoresWhatLiesBetweenBlocks) {
  // With 3 points along an edge, no two nodes in a row have the same neighbours.
  const Model a = model_of(elasticity3d<double>(reference(), 3));
  for (const auto& [most, size] : std::map<Size, Size>{{1, 1}, {3, 3}, {11, 9}, {32, 30}}) {
    Model blocks = a;
    const Size width = size;
    std::erase_if(blocks.list,
                  [&](const Triplet<Exact>& e) { return e.row / width != e.col / width; });
    const Values b = random_values<Exact>(a.rows, 2);
    const Values expected = solved(dense_of(blocks), b, a.rows);
    for (const Executor& exec : executors()) {
      const auto rig = Setting{exec, true, false}.setup(BlockJacobi{most, false}, a);
      EXPECT_TRUE(agrees(rig->apply(b, 1), expected, 1e-13)) << exec.name() << ", " << most;
    }
  }
}

TEST(BlockJacobi, CutsANodeThatIsTooLarge) {
  in_each_setting([](const Setting& s) {
    Model a = pivoted_blocks({70});
    for (Size i = 0; i < a.rows; ++i) a.list.push_back({i, i, 500});
    EXPECT_TRUE(describes(*s.setup(BlockJacobi{}, a), "3 blocks"));
  });
}

TEST(BlockJacobi, ChoosesEachFormatByConditionAtAnyScaleAndAgainInAnUpdate) {
  const auto with_gaps = [](const std::vector<double>& gaps) {
    Model a{6, 6};
    for (Size k = 0; k < 12; ++k) {
      a.list.push_back({k / 2, k / 4 * 2 + k % 2, k % 4 == 3 ? 1 + gaps[k / 4] : 1});
    }
    return a;
  };
  const Model mixed = with_gaps({1, 0x1p-11, 0x1p-22});
  in_each_setting([&](const Setting& s) {
    for (const double scale : {1.0, 0x1p-30, 0x1p40}) {
      const auto rig = s.setup(BlockJacobi{2}, times(with_gaps({1, 2, 3}), scale));
      EXPECT_TRUE(describes(*rig, "3 stored in 16 bits"));
      rig->update(times(mixed, scale));
      EXPECT_TRUE(describes(*rig, s.is_single ? "1 stored in 16 bits\n  2 stored in 32 bits"
                                              : "1 stored in 32 bits\n  1 stored in 64 bits"));
      EXPECT_TRUE(agrees(rig->apply(dense_of(times(mixed, scale)), 6), identity_of(6), 0.01));
    }
  });
}

TEST(BlockJacobi, TellsASingularBlockFromABadlyScaledOne) {
  in_each_setting([](const Setting& s) {
    const auto row_in = [&](const Model& a) {
      return faulty_row([&] { s.setup(BlockJacobi{}, a); },
                        {"block-jacobi", "singular", "Matched"});
    };
    EXPECT_EQ(row_in(by_rows<Exact>({{2, 1, 0}, {0, 0, 0}, {0, 1, 2}})), 1);
    EXPECT_GE(row_in(by_rows<Exact>({{3, 1, 7}, {1, 5, 2}, {4, 6, 9}})), 0);
    EXPECT_EQ(row_in(by_rows<Exact>({{1, 0}, {0, s.is_single ? 1e-42 : 1e-320}})), 1);
    const Model scaled = by_rows<Exact>({{0x1p61, 1}, {1, 0x1p-60}});
    EXPECT_TRUE(agrees(s.setup(BlockJacobi{}, scaled)->apply({0x1p61, 1}, 1), {1, 0}, 1e-6));
  });
}

/// The textbook's sweep from x, over the rows in the order of a greedy colouring.
Values swept(const Model& a, const Values& b, Values x, double relaxation, bool backward) {
  std::vector<std::vector<Triplet<Exact>>> rows(std::size_t(a.rows));
  std::vector<std::vector<Size>> earlier(rows.size());
  for (const Triplet<Exact>& e : a.list) {
    rows[e.row].push_back(e);
    if (e.row != e.col) earlier[(std::max)(e.row, e.col)].push_back((std::min)(e.row, e.col));
  }
  std::vector<Size> colours(rows.size());
  std::set<Size> order;
  for (Size i = 0; i < a.rows; ++i) {
    std::set<Size> taken;
    for (const Size j : earlier[i]) taken.insert(colours[j]);
    while (taken.contains(colours[i])) ++colours[i];
    order.insert((backward ? -colours[i] + a.rows : colours[i]) * a.rows + i);
  }
  for (const Size key : order) {
    const Size i = key % a.rows;
    Exact residual = b[i], diagonal = 0;
    for (const Triplet<Exact>& e : rows[i]) {
      residual -= e.value * x[e.col];
      if (e.col == i) diagonal += e.value;
    }
    x[i] += relaxation * residual / diagonal;
  }
  return x;
}

TEST(GaussSeidel, IsTheTextbooksSweepOverAGreedyColouring) {
  Model clique = dominant<Exact>(70, true, 3);
  for (Size i = 0; i < 70; ++i) {
    for (Size j = i + 1; j < 70; ++j) clique.list.push_back({i, j, 0.02});
  }
  for (const Model& model : {lopsided(300), dominant<Exact>(90, true, 1), clique}) {
    const Values b = random_values<Exact>(model.rows, 4);
    std::vector<Values> forward, both;
    for (const Model& a : {Setting{reference(), false, false}.rounded(model), model}) {
      forward.push_back(swept(a, b, Values(b.size()), 1.3, false));
      both.push_back(swept(a, b, forward.back(), 1.3, true));
    }
    in_each_setting([&](const Setting& s) {
      EXPECT_TRUE(agrees(s.setup(GaussSeidel{1.3}, model)->apply(b, 1),
                         s.rounded(forward[s.is_complex]), 30 * s.epsilon()));
      EXPECT_TRUE(agrees(s.setup(Ssor{1.3}, model)->apply(b, 1), s.rounded(both[s.is_complex]),
                         30 * s.epsilon()));
    });
  }
}

TEST(GaussSeidel, GivesStencilsTheFewestColours) {
  on_each_executor([](const Executor& exec) {
    EXPECT_NE(Ssor{}.setup(poisson3d<double>(exec, 20)).description().find(" 2 colours"),
              std::string::npos);
    EXPECT_NE(Ssor{}.setup(elasticity3d<double>(exec, 5)).description().find(" 24 colours"),
              std::string::npos);
  });
}

TEST(GaussSeidel, NamesARowThatItsDiagonalCannotDivide) {
  in_each_setting([](const Setting& s) {
    const Model missing = by_rows<Exact>({{2, 1}, {3, 0}});
    EXPECT_EQ(faulty_row([&] { s.setup(Ssor{}, missing); }, {"ssor", "zero or missing"}), 1);
    const double huge = s.is_single ? 1e30 : 1e200;
    const Model steep = by_rows<Exact>({{1, 0}, {huge, 1 / huge}});
    EXPECT_EQ(faulty_row([&] { s.setup(GaussSeidel{}, steep); }, {"this precision"}), 1);
  });
}

// A shared library does not export the smoother.
#if !defined(ROWAN_TEST_SHARED)
TEST(Smoother, SweepsFromAGivenX) {
  using detail::SweepOrder;
  const Model a = lopsided(80);
  const Values b = random_values<Exact>(80, 1), start = random_values<Exact>(80, 2);
  const Values forward = swept(a, b, start, 0.8, false);
  const std::map<SweepOrder, Values> expected = {
      {SweepOrder::forward, forward},
      {SweepOrder::backward, swept(a, b, start, 0.8, true)},
      {SweepOrder::symmetric, swept(a, b, forward, 0.8, true)}};
  on_each_executor([&](const Executor& exec) {
    const detail::Smoother<Exact> smoother(a.on(exec), 0.8, "smoother");
    for (const auto& [order, values] : expected) {
      const auto bs = random_dense<Exact>(exec, 80, 2, 3), xs = random_dense<Exact>(exec, 80, 2, 4);
      copy(column(exec, b), bs.column(1));
      copy(column(exec, start), xs.column(1));
      smoother.sweep(order, bs, xs);
      EXPECT_TRUE(agrees(xs.column(1).to_vector(), values, 1e-14));
    }
  });
}
#endif

/// Row i holds the solution of m A(J, J) = e_i, for the columns J that A has in that row.
Values inverse_rows(const Model& a, bool lower) {
  const Size n = a.rows;
  const Values dense = dense_of(a);
  Values m(dense.size());
  for (Size i = 0; i < n; ++i) {
    std::vector<Size> cols;
    for (Size j = 0; j < (lower ? i + 1 : n); ++j) {
      if (j == i || dense[i * n + j] != 0.0) cols.push_back(j);
    }
    Values system, unit;
    for (const Size j : cols) {
      for (const Size k : cols) system.push_back(dense[k * n + j]);
      unit.emplace_back(j == i ? 1 : 0);
    }
    const Values row = solved(system, unit, std::ssize(cols));
    for (std::size_t k = 0; k < cols.size(); ++k) m[i * n + cols[k]] = row[k];
  }
  return m;
}

TEST(Isai, IsGeneralOrFactoredAsTheValuesAre) {
  const Size n = 24;
  in_each_setting([&](const Setting& s) {
    const Model general = s.rounded(dominant<Exact>(n, false, 7));
    const auto rig = s.setup(Isai{}, general);
    EXPECT_TRUE(
        agrees(rig->apply(identity_of(n), n), inverse_rows(general, false), 30 * s.epsilon()));
    for (const double sign : {1, -1}) {
      const Model hermitian = s.rounded(times(dominant<Exact>(n, true, 7), sign));
      const Values g = inverse_rows(hermitian, true);
      Model left{n, n};
      for (Size k = 0; k < n * n; ++k) {
        if (g[k] != 0.0) left.list.push_back({k % n, k / n, std::conj(g[k]) / g[k / n * (n + 1)]});
      }
      rig->update(hermitian);
      EXPECT_TRUE(describes(*rig, "two factors"));
      EXPECT_TRUE(
          agrees(rig->apply(identity_of(n), n), product(left, g, n).values, 30 * s.epsilon()));
    }
    rig->update(general);
    EXPECT_TRUE(
        agrees(rig->apply(identity_of(n), n), inverse_rows(general, false), 30 * s.epsilon()));
  });
}

TEST(Isai, WithAHighPowerIsTheInverse) {
  in_each_setting([](const Setting& s) {
    for (const Model& a :
         {dominant<Exact>(40, true, 2), lopsided(40), by_rows<Exact>({{0, 1}, {2, 0}})}) {
      const Values x = s.random(a.rows, 3);
      EXPECT_TRUE(agrees(s.setup(Isai{1'000'000'000}, a)->apply(product(s.rounded(a), x).values, 1),
                         x, 100 * s.epsilon()));
    }
  });
}

TEST(Isai, KeepsTheHeaviestEntriesOfALongRow) {
  const Size n = 2000;
  Model a{n, n};
  Values expected(n);
  for (Size j = 0; j < n; ++j) {
    const bool heavy = j % 10 == 5 && j < 1270;
    a.list.push_back({j, j, 1});
    if (j != 1500) a.list.push_back({1500, j, heavy ? 8 : 2});
    expected[j] = j == 1500 ? 1 : heavy ? -8 : 0;
  }
  Values unit(n);
  unit[1500] = 1;
  on_each_executor([&](const Executor& exec) {
    EXPECT_TRUE(agrees(Setting{exec, false, false}.setup(Isai{}, a)->apply(unit, 1, true), expected,
                       1e-15));
  });
}

TEST(Isai, NamesARowWhoseSystemIsSingular) {
  in_each_setting([](const Setting& s) {
    const Model exactly = by_rows<Exact>({{1, 0, 0}, {0, 1, 2}, {0, 3, 6}});
    EXPECT_EQ(faulty_row([&] { s.setup(Isai{}, exactly); }, {"isai", "singular"}), 1);
    const Model nearly = by_rows<Exact>({{3, 1, 7}, {1, 5, 2}, {4, 6, 9}});
    EXPECT_EQ(faulty_row([&] { s.setup(Isai{}, nearly); }, {"singular"}), 0);
  });
}

/// Threads that stand in for the lanes of a warp.
struct ThreadLanes {
  static constexpr int count = 3;
  int lane;
  std::barrier<>* barrier;

  int rank() const { return lane; }
  void sync() const { barrier->arrive_and_wait(); }
};

/// Runs the first `jobs` of a body with one lane and then with several, and compares `written`.
template <class Body>
void expect_lanes_to_agree(const Body& body, Size jobs, std::vector<double>& written) {
  std::vector<double> room(4096);
  for (Size job = 0; job < jobs; ++job) body(detail::OneLane{}, job, room.data());
  const std::vector<double> expected = written;
  std::fill(written.begin(), written.end(), 0.0);
  EXPECT_NE(written, expected);
  std::barrier<> barrier(ThreadLanes::count);
  std::vector<std::thread> threads(ThreadLanes::count);
  for (int lane = 0; lane < ThreadLanes::count; ++lane) {
    threads[lane] = std::thread([&, lane] {
      for (Size job = 0; job < jobs; ++job) {
        body(ThreadLanes{lane, &barrier}, job, room.data());
        barrier.arrive_and_wait();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(written, expected);
}

TEST(Preconditioners, SeveralLanesSolveASmallSystemAsOneDoes) {
  Entries<double> entries{20, 20};
  for (const Triplet<Exact>& e : pivoted_blocks({11, 2, 7}).list) {
    entries.list.push_back({e.row, e.col, e.value.real()});
  }
  const Csr<double> a = entries.on(reference());
  const auto pattern = detail::pattern_of(a);
  const std::int32_t starts[] = {0, 11, 13, 20};
  detail::block_jacobi::Block blocks[3];
  Size units[3];
  std::vector<double> written(220);
  expect_lanes_to_agree(detail::block_jacobi::Invert<double>{pattern, a.values().data(), starts, 11,
                                                             0.01, written.data(), blocks, units},
                        3, written);
  written.assign(written.size(), 0);
  expect_lanes_to_agree(
      detail::isai::SolveRow<double>{pattern, a.values().data(), pattern, false, written.data()},
      20, written);
}

void with_each_preconditioner(const std::function<void(const Method&)>& body) {
  for (const Method& method :
       std::vector<Method>{BlockJacobi{9}, GaussSeidel{1.1}, Ssor{0.9}, Isai{}}) {
    SCOPED_TRACE(to_json(method));
    body(method);
  }
}

TEST(Preconditioners, OfferTheirAdjoints) {
  with_each_preconditioner([](const Method& method) {
    in_each_setting([&](const Setting& s) {
      for (const Model& a : {lopsided(20), dominant<Exact>(20, true, 1)}) {
        const auto rig = s.setup(method, a);
        EXPECT_TRUE(agrees(rig->apply(identity_of(20), 20, true),
                           adjoint_of(rig->apply(identity_of(20), 20), 20), 30 * s.epsilon()));
      }
    });
  });
}

TEST(Preconditioners, AnAdjointOutlivesItsSolverAndFollowsItsUpdates) {
  with_each_preconditioner([](const Method& method) {
    const Csr<double> a = dominant<double>(20, false, 1).on(reference());
    std::optional<Solver<double>> solver = method.setup(a);
    const LinOp<double> adjoint = solver->adjoint().value();
    const auto b = random_dense<double>(reference(), 20, 1, 2), x = b.clone(), y = b.clone();
    adjoint.apply(b, x);
    scale(0.25, a);
    solver->update(a);
    solver.reset();
    adjoint.apply(b, y);
    scale(4, x);
    EXPECT_TRUE(close(y, x.to_vector(), 1e-14));
  });
}

TEST(Preconditioners, AnUpdateIsANewSetUpOrChangesNothing) {
  with_each_preconditioner([](const Method& method) {
    in_each_setting([&](const Setting& s) {
      const Model first = lopsided(30);
      Model next = first;
      for (Triplet<Exact>& e : next.list)
        e.value *= e.row == e.col ? 2.0 + double(e.row % 3) : -1.0;
      const Values b = s.random(30, 1);
      const Values expected = s.setup(method, next)->apply(b, 1);
      const auto rig = s.setup(method, first);
      rig->update(next);
      EXPECT_TRUE(agrees(rig->apply(b, 1), expected, 0));

      Model bad = first;
      for (Triplet<Exact>& e : bad.list) e.value *= e.row == 29 ? 0 : 1;
      EXPECT_GE(faulty_row([&] { rig->update(bad); }, {"counted from 0"}), 0);
      bad = first;
      bad.list[7].value = std::nan("");
      EXPECT_EQ(faulty_row([&] { rig->update(bad); }, {"not finite"}), bad.list[7].row);
      EXPECT_TRUE(
          throws<ArgumentError>([&] { rig->update(dominant<Exact>(30, true, 9)); }, {"pattern"}));
      EXPECT_TRUE(agrees(rig->apply(b, 1), expected, 0));
    });
  });
}

TEST(Preconditioners, AnUpdateWithoutMemoryChangesNothing) {
  with_each_preconditioner([](const Method& method) {
    Ledger ledger;
    const Executor exec = reference_executor({recorded(ledger)});
    const Csr<double> next = dominant<double>(30, false, 1).on(exec);
    auto solver = method.setup(dominant<double>(30, true, 1).on(exec));
    const auto b = random_dense<double>(exec, 30, 1, 2), x = b.clone();
    solver.apply(b, x);
    const std::vector<double> before = x.to_vector();
    for (Size k = 0;; ++k) {
      ledger.failing = ledger.allocations + k;
      const bool failed = throws<AllocationError>([&] { solver.update(next); });
      ledger.failing = -1;
      solver.apply(b, x);
      EXPECT_EQ(x.to_vector() == before, failed);
      if (!failed) break;
    }
  });
}

TEST(Preconditioners, AgreeWithTheReferenceOnALargeMatrixAndRepeatTheirBits) {
  std::vector<Executor> all = executors();
#if defined(ROWAN_HAVE_OMP)
  all.push_back(omp_executor({.threads = 3}));
#endif
  with_each_preconditioner([&](const Method& method) {
    const auto result = [&](const Executor& exec) {
      const auto x = Dense<double>::zeros(exec, 17'576, 1);
      method.setup(convection_diffusion3d<double>(exec, 26))
          .apply(Dense<double>::filled(exec, 17'576, 1, 1), x);
      return x.to(reference());
    };
    const Dense<double> expected = result(reference());
    for (std::size_t k = 1; k < all.size(); ++k) {
      const Dense<double> first = result(all[k]),
                          again = result(all[k].is_host() ? all[1] : all[k]);
      axpby(-1, first, 1, again);
      EXPECT_EQ(norm(again), 0) << all[k].name();
      // A device may round a 16-bit inverse the other way.
      axpby(-1, expected, 1, first);
      EXPECT_LE(norm(first), (all[k].is_host() ? 1e-14 : 1e-4) * norm(expected)) << all[k].name();
    }
  });
}

TEST(Preconditioners, SaveCgIterations) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson2d<double>(exec, 16);
    const auto iterations = [&](const Method& method) {
      const auto b = random_dense<double>(exec, a.rows(), 1, 1);
      const SolveResult result = solve(a, b, Cg{.preconditioner = method}).result;
      EXPECT_TRUE(result.converged());
      return result.iterations();
    };
    const Size plain = iterations(Jacobi{});
    EXPECT_LT(iterations(BlockJacobi{}), plain * 3 / 4);
    EXPECT_LT(iterations(Ssor{}), plain * 3 / 4);
    EXPECT_LT(iterations(Isai{}), plain * 3 / 4);
  });
}

TEST(Preconditioners, TakeAnEmptyMatrixAndRefuseWhatTheyCannotUse) {
  on_each_executor([](const Executor& exec) {
    const Setting s{exec, false, false};
    with_each_preconditioner([&](const Method& method) {
      const auto rig = s.setup(method, {});
      rig->update({});
      EXPECT_TRUE(rig->apply({}, 1, true).empty());
      EXPECT_EQ(faulty_row([&] { s.setup(method, {2, 2}); }, {"row 0"}), 0);
      const Csr<double> a = poisson2d<double>(exec, 2);
      EXPECT_TRUE(throws<UnsupportedError>([&] { method.setup(a + a); }, {"setup(A, P)"}));
    });
    for (const Method& method : std::vector<Method>{BlockJacobi{0}, BlockJacobi{33}, GaussSeidel{0},
                                                    Ssor{2}, Ssor{std::nan("")}, Isai{0}}) {
      EXPECT_TRUE(throws<ArgumentError>([&] { s.setup(method, lopsided(5)); }, {"must be"}));
    }
  });
}

}  // namespace
}  // namespace rowan::test
