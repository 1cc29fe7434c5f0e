// Algebraic multigrid.
#include <cmath>
#include <sstream>

#include "core/base/executor.hpp"
#include "test/ledger.hpp"
#include "test/preconditioner/rig.hpp"

namespace rowan::test::multigrid {
namespace {

constexpr Coarsening coarsenings[] = {Coarsening::smoothed_aggregation, Coarsening::aggregation,
                                      Coarsening::classical};

struct Grid {
  Size side;
  /// What the boundary adds to the diagonal. With 0 the matrix is singular.
  double anchor = 1;
  /// The weights lie between 1 and 1 + spread.
  double spread = 0.5;
  /// Added to those towards earlier nodes.
  double wind = 0;
  /// The turn of each edge in the complex plane, which keeps the matrix Hermitian.
  double twist = 0;
  std::uint64_t seed = 1;

  /// Diffusion on a square.
  Model matrix() const {
    const Size n = side * side;
    const std::vector<double> random = random_values<double>(2 * n, seed);
    Model a{n, n};
    for (Size i = 0; i < n; ++i) {
      a.list.push_back({i, i, i < side ? anchor : 0});
      for (const Size step : {Size{1}, side}) {
        const Size j = i + step;
        if (j >= n || (step == 1 && j % side == 0)) continue;
        const double weight = 1 + spread * std::abs(random[2 * i + (step == 1 ? 1 : 0)]);
        const Exact turn = std::polar(1.0, twist);
        a.list.insert(a.list.end(), {{i, i, weight},
                                     {j, j, weight + wind},
                                     {i, j, -weight * turn},
                                     {j, i, -(weight + wind) * std::conj(turn)}});
      }
    }
    return a;
  }
};

/// The rows of each level, from a description.
std::vector<Size> rows_in(const std::string& description) {
  std::istringstream lines(description.substr(description.find("per row\n") + 8));
  std::vector<Size> rows;
  for (std::string line; std::getline(lines, line);) {
    Size level = 0, count = 0;
    if (!(std::istringstream(line) >> level >> count)) break;
    rows.push_back(count);
  }
  return rows;
}

double complexity_in(const std::string& description) {
  return std::stod(description.substr(description.find("operator complexity") + 20));
}

/// Solves for a random x, and returns the iterations.
Size iterations_of(const Solver<double>& solver, const Csr<double>& a) {
  const Executor& exec = a.executor();
  const auto x = Dense<double>::from_host(exec, a.rows(), 1, random_values<double>(a.rows(), 5));
  const auto b = Dense<double>::zeros(exec, a.rows(), 1), r = b.clone();
  a.apply(x, b);
  fill(0.0, x);
  const SolveResult result = solver.solve(b, x);
  EXPECT_TRUE(result.converged()) << to_string(result.status()) << '\n' << solver.description();
  a.apply(x, r);
  axpby(1, b, -1, r);
  EXPECT_LE(norm(r), 1.01e-8 * norm(b));
  return result.iterations();
}

Size iterations_with(const Amg& amg, const Csr<double>& a) {
  return iterations_of(Cg{.preconditioner = amg}.setup(a), a);
}

Csr<double> real_matrix(const Model& a, const Executor& exec) {
  Entries<double> real{a.rows, a.cols};
  for (const auto& entry : a.list) real.list.push_back({entry.row, entry.col, entry.value.real()});
  return real.on(exec);
}

Model chain(Size n, double diagonal = 2) {
  Model a{n, n};
  for (Size i = 0; i < n; ++i) {
    a.list.push_back({i, i, diagonal});
    if (i > 0) a.list.insert(a.list.end(), {{i, i - 1, -1}, {i - 1, i, -1}});
  }
  return a;
}

Values times(const Values& a, const Values& b, Size rows, Size inner) {
  const Size cols = std::ssize(b) / inner;
  Values c(rows * cols);
  for (Size i = 0; i < rows; ++i) {
    for (Size k = 0; k < inner; ++k) {
      for (Size j = 0; j < cols; ++j) c[i * cols + j] += a[i * inner + k] * b[k * cols + j];
    }
  }
  return c;
}

// Separate triangles of nodes, with weak links between them, leave one choice of aggregates.
TEST(Amg, TwoLevelsAreTheTextbookFormula) {
  const Size groups = 5, n = 3 * groups;
  Model model{n, n};
  Values p(n * groups), r(groups * n);
  for (Size i = 0; i < n; ++i) {
    p[i * groups + i / 3] = r[i / 3 * n + i] = 1;
    const Size next = i / 3 * 3 + (i + 1) % 3, far = (i + 3) % n;
    model.list.insert(model.list.end(), {{i, i, 2.2 + 0.01 * double(i)},
                                         {i, next, Exact(-1, 0.1)},
                                         {next, i, Exact(-0.9, 0.05)},
                                         {i, far, -0.02},
                                         {far, i, -0.03}});
  }
  const Amg amg{.coarsening = Coarsening::aggregation, .sweeps = 1, .coarse_rows = groups};
  in_each_setting([&](const Setting& s) {
    const Model rounded = s.rounded(model);
    const Values a = dense_of(rounded), b = identity_of(n);
    Values jacobi(n * n), x(n * n);
    for (Size i = 0; i < n; ++i) {
      double sum = 0;
      for (Size j = 0; j < n; ++j) sum += std::abs(a[i * n + j]);
      jacobi[i * n + i] = 1 / sum;
    }
    const Values coarse = times(r, times(a, p, n, n), groups, n);
    const Values correction =
        times(p, times(solved(coarse, identity_of(groups), groups), r, groups, groups), n, groups);
    for (const Values& m : {jacobi, correction, jacobi}) {
      Values residual = times(a, x, n, n);
      for (Size k = 0; k < n * n; ++k) residual[k] = b[k] - residual[k];
      const Values step = times(m, residual, n, n);
      for (Size k = 0; k < n * n; ++k) x[k] += step[k];
    }
    EXPECT_TRUE(agrees(s.setup(amg, rounded)->apply(b, n), x, 200 * s.epsilon()));
  });
}

TEST(Amg, EachCoarseningSolvesAndUpdatesAlikeOnEveryExecutor) {
  for (const Coarsening coarsening : coarsenings) {
    SCOPED_TRACE(int(coarsening));
    const Amg amg{.coarsening = coarsening, .coarse_rows = 10};
    in_each_setting([&](const Setting& s) {
      const Model a = s.rounded(Grid{.side = 20, .twist = s.is_complex ? 0.02 : 0}.matrix());
      const Values b = s.rounded(product(a, s.random(2 * a.rows, 2), 2).values);
      const auto rig = s.setup(amg, a),
                 model = Setting{reference(), s.is_complex, s.is_single}.setup(amg, a);
      EXPECT_EQ(rig->description(), model->description());
      EXPECT_GE(rows_in(rig->description()).size(), 3U);
      const Values before = rig->apply(b, 2);
      EXPECT_TRUE(agrees(before, model->apply(b, 2), 1e4 * s.epsilon()));

      const auto cg = s.setup(Cg{.preconditioner = amg}, a);
      const Model other = s.rounded(Grid{.side = 20, .anchor = 3, .seed = 2}.matrix());
      for (const Model& current : {a, other}) {
        const Values right = s.rounded(product(current, s.random(2 * a.rows, 3), 2).values);
        cg->update(current);
        Values x(b.size());
        const SolveResult result = cg->solve(right, x, 2);
        EXPECT_TRUE(result.converged()) << to_string(result.status());
        EXPECT_LE(result.iterations(), coarsening == Coarsening::aggregation ? 30 : 15);
      }
      rig->update(other);
      EXPECT_FALSE(agrees(rig->apply(b, 2), before, 1e-2));
      rig->update(a);
      EXPECT_EQ(rig->apply(b, 2), before);
    });
  }
}

TEST(Amg, ACycleIsHermitianWhereCgNeedsItAndHasAnAdjointAlways) {
  const Size side = 9, n = side * side;
  const Values all = identity_of(n);
  on_each_executor([&](const Executor& exec) {
    const Setting s{exec, true, false};
    for (const CycleShape cycle : {CycleShape::v, CycleShape::w, CycleShape::f}) {
      for (const Smoothing smoothing :
           {Smoothing::chebyshev, Smoothing::l1_jacobi, Smoothing::gauss_seidel}) {
        for (const double wind : {0.0, 0.3}) {
          const Amg amg{.coarsening = Coarsening::classical,
                        .cycle = cycle,
                        .smoothing = smoothing,
                        .sweeps = 2,
                        .coarse_rows = 2};
          const auto rig = s.setup(amg, Grid{.side = side, .wind = wind, .twist = 0.05}.matrix());
          ASSERT_GE(rows_in(rig->description()).size(), 4U);
          const Values m = rig->apply(all, n), mirrored = adjoint_of(m, n);
          EXPECT_TRUE(agrees(rig->apply(all, n, true), mirrored, 1e-12)) << rig->description();
          EXPECT_EQ(bool(agrees(m, mirrored, 1e-12)), wind == 0 && cycle != CycleShape::f)
              << rig->description();
        }
      }
    }
  });
}

TEST(Amg, IterationsHardlyGrowWithTheGrid) {
  const Executor& exec = executors().back();
  const Csr<double> small = poisson3d<double>(exec, 12), large = poisson3d<double>(exec, 36);
  const auto solver = Cg{.preconditioner = Amg{}}.setup(large);
  EXPECT_LE(iterations_of(solver, large), (std::min<Size>)(14, iterations_with({}, small) + 3));
  EXPECT_LT(complexity_in(solver.description()), 1.7);
}

TEST(Amg, LongerCyclesAndMoreSweepsSaveIterations) {
  const Csr<double> a = poisson2d<double>(executors().back(), 64);
  const auto count = [&](CycleShape cycle, Size sweeps) {
    const Amg amg{
        .coarsening = Coarsening::aggregation, .cycle = cycle, .sweeps = sweeps, .coarse_rows = 8};
    return iterations_of(Fcg{.preconditioner = amg}.setup(a), a);
  };
  const Size plain = count(CycleShape::v, 2);
  EXPECT_LT(count(CycleShape::f, 2), plain);
  EXPECT_LT(count(CycleShape::w, 2), plain);
  EXPECT_LT(count(CycleShape::v, 16), plain);
}

TEST(Amg, TakesAnyMethodAsSmootherOrCoarseSolverAndRunsInSinglePrecision) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson2d<double>(exec, 30);
    const Method inner = Cg{.stop = {.rtol = 1e-3}, .preconditioner = Jacobi{}};
    for (const Method& amg :
         std::vector<Method>{Amg{.smoother = Ssor{}}, Amg{.sweeps = 2, .smoother = Ic{}},
                             Amg{.coarse_solver = Cholesky{}, .max_levels = 2},
                             Amg{.coarse_solver = inner, .max_levels = 2}, Amg{.coarse_rows = 1000},
                             Precision{Amg{}}}) {
      auto solver = Gmres{.preconditioner = amg}.setup(a);
      EXPECT_LE(iterations_of(solver, a), 14) << solver.description();
      const Csr<double> shifted = add_scaled_identity(0.1, 1.0, a);
      solver.update(shifted);
      EXPECT_LE(iterations_of(solver, shifted), 14) << solver.description();
    }
    EXPECT_NE(Amg{.smoother = Ssor{}}.setup(a).description().find("smoother: ssor"),
              std::string::npos);
    EXPECT_LE(iterations_of(Amg{}.setup(a), a), 30);
  });
}

TEST(Amg, RigidBodyModesSaveIterationsInElasticity) {
  on_each_executor([](const Executor& exec) {
    const Size points = 8;
    const Csr<double> a = elasticity3d<double>(exec, points);
    const Dense<double> nodes = elasticity3d_coordinates<double>(exec, points);
    EXPECT_NE(Amg{}.setup(a).description().find("nodes with 3 rows"), std::string::npos);
    const Size rigid = iterations_with({.coordinates = nodes}, a);
    EXPECT_LE(rigid, 16);
    EXPECT_LT(rigid, iterations_with({}, a));

    // The same space from other vectors, of which the last depends on the others.
    const std::vector<double> at = nodes.to_vector();
    std::vector<double> modes;
    for (std::size_t i = 0; i < at.size(); ++i) {
      const std::size_t axis = i % 3, one = (axis + 1) % 3, other = (axis + 2) % 3;
      std::vector<double> row(7);
      row[axis] = 1e200;
      row[3 + one] = at[i - axis + other] + 5;
      row[3 + other] = -at[i - axis + one];
      row[6] = row[3] - 2 * row[4];
      modes.insert(modes.end(), row.begin(), row.end());
    }
    const auto given = Dense<double>::from_host(exec, a.rows(), 7, modes);
    EXPECT_LE(iterations_with({.near_null_space = given}, a), rigid + 1);
  });
}

TEST(Amg, ANearNullVectorMakesUpForFlippedSigns) {
  Model a = Grid{.side = 40}.matrix();
  std::vector<double> signs = random_values<double>(a.rows, 1);
  for (double& sign : signs) sign = sign < 0 ? -1 : 1;
  for (auto& entry : a.list) entry.value *= signs[entry.row] * signs[entry.col];
  on_each_executor([&](const Executor& exec) {
    const auto given = Dense<double>::from_host(exec, a.rows, 1, signs);
    EXPECT_LE(iterations_with({.near_null_space = given}, real_matrix(a, exec)), 16);
    EXPECT_GT(iterations_with({}, real_matrix(a, exec)), 40);
  });
}

TEST(Amg, SolvesConvectionAndMatricesOfAnySignOrScale) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> windy = convection_diffusion2d<double>(exec, 40);
    EXPECT_LE(iterations_of(Gmres{.preconditioner = Amg{}}.setup(windy), windy), 20);
    for (const Coarsening coarsening : coarsenings) {
      const Model plain = Grid{.side = 24}.matrix();
      const Amg amg{.coarsening = coarsening, .coarse_rows = 10};
      const Size expected = iterations_with(amg, real_matrix(plain, exec));
      for (const double factor : {-1.0, 0x1p-400, -0x1p400}) {
        Model a = plain;
        for (auto& entry : a.list) entry.value *= factor;
        EXPECT_EQ(iterations_with(amg, real_matrix(a, exec)), expected) << factor;
      }
    }
  });
}

TEST(Amg, AMatrixThatDoesNotCoarsenGetsTheSmootherAlone) {
  const Size n = 20000;
  Model diagonal{n, n};
  for (Size i = 0; i < n; ++i) diagonal.list.push_back({i, i, double(i + 1)});
  on_each_executor([&](const Executor& exec) {
    for (const Model& model : {diagonal, chain(1000, 100)}) {
      const Csr<double> a = real_matrix(model, exec);
      for (const Coarsening coarsening : coarsenings) {
        const auto solver = Cg{.preconditioner = Amg{.coarsening = coarsening}}.setup(a);
        EXPECT_LE(iterations_of(solver, a), a.rows() == n ? 1 : 5);
        EXPECT_EQ(rows_in(solver.description()).size(), 1U);
        EXPECT_NE(solver.description().find("the smoother alone"), std::string::npos);
      }
    }
  });
}

TEST(Amg, CoarsensWhereAllCouplingsTie) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = real_matrix(chain(10000), exec);
    for (const Coarsening coarsening : coarsenings) {
      const std::vector<Size> rows = rows_in(Amg{.coarsening = coarsening}.setup(a).description());
      EXPECT_LE(rows.back(), 128);
      for (std::size_t k = 1; k < rows.size(); ++k) EXPECT_LE(3 * rows[k], 2 * rows[k - 1]);
    }
  });
}

TEST(Amg, LeavesIsolatedAndDirichletRowsToTheSmoother) {
  const Model grid = Grid{.side = 30}.matrix();
  const auto is_fixed = [](Size row) { return row % 7 == 0; };
  // With their columns cleared or not, and by a penalty.
  for (const int way : {0, 1, 2}) {
    Model model{grid.rows, grid.cols};
    for (const auto& entry : grid.list) {
      const bool cleared = is_fixed(entry.row) || (way == 0 && is_fixed(entry.col));
      if (way == 2 || !cleared) model.list.push_back(entry);
    }
    for (Size row = 0; row < grid.rows; row += 7)
      model.list.push_back({row, row, way == 2 ? 1e4 : 1});
    on_each_executor([&](const Executor& exec) {
      const Csr<double> a = real_matrix(model, exec);
      for (const Coarsening coarsening : coarsenings) {
        const auto solver = Gmres{.preconditioner = Amg{.coarsening = coarsening}}.setup(a);
        EXPECT_LE(iterations_of(solver, a), 20) << way << solver.description();
      }
    });
  }
}

TEST(Amg, SolvesSingularSystemsThatHaveASolution) {
  Model model = Grid{.side = 30, .anchor = 0}.matrix();
  // Pairs of nodes that float on their own, and become zeros on the next level.
  for (int pair = 0; pair < 20; ++pair) {
    const Size i = model.rows, j = i + 1;
    model.list.insert(model.list.end(), {{i, i, 0.3}, {j, j, 0.3}, {i, j, -0.3}, {j, i, -0.3}});
    model.rows = model.cols = j + 1;
  }
  on_each_executor([&](const Executor& exec) {
    const Csr<double> a = real_matrix(model, exec);
    const Csr<double> whole = real_matrix(Grid{.side = 30, .anchor = 0}.matrix(), exec);
    for (const Coarsening coarsening : coarsenings) {
      for (const Size coarse_rows : {1, 128}) {
        const Amg amg{.coarsening = coarsening, .coarse_rows = coarse_rows};
        const Size most = coarsening == Coarsening::aggregation ? 35 : 16;
        EXPECT_LE(iterations_with(amg, a), most);
        EXPECT_LE(iterations_of(NullSpace{Cg{.preconditioner = amg}}.setup(whole), whole), most);
      }
    }
  });
}

TEST(Amg, AHubDoesNotFillTheCoarseLevels) {
  Model model = chain(6000, 2.01);
  for (Size i = 1; i < model.rows; ++i) {
    model.list.insert(model.list.end(), {{0, 0, 0.5}, {i, i, 0.5}, {0, i, -0.5}, {i, 0, -0.5}});
  }
  on_each_executor([&](const Executor& exec) {
    const Csr<double> a = real_matrix(model, exec);
    for (const Coarsening coarsening : coarsenings) {
      const auto solver = Cg{.preconditioner = Amg{.coarsening = coarsening}}.setup(a);
      EXPECT_LE(iterations_of(solver, a), 20);
      EXPECT_LT(complexity_in(solver.description()), 3) << solver.description();
    }
  });
}

TEST(Amg, NoLevelHasManyTimesTheEntriesOfTheOneAbove) {
  const auto solver = Amg{.block_size = 40}.setup(poisson2d<double>(reference(), 40));
  EXPECT_LT(complexity_in(solver.description()), 5) << solver.description();
}

TEST(Amg, ChoosesItsSmootherAgainForNewValues) {
  on_each_executor([](const Executor& exec) {
    auto solver =
        Gmres{.preconditioner = Amg{}}.setup(real_matrix(Grid{.side = 60}.matrix(), exec));
    const Csr<double> windy = real_matrix(Grid{.side = 60, .anchor = 5, .wind = 2}.matrix(), exec);
    solver.update(windy);
    EXPECT_NE(solver.description().find("sweeps of l1_jacobi"), std::string::npos);
    EXPECT_LE(iterations_of(solver, windy), 30);
  });
}

TEST(Amg, NamesTheRowThatItCannotUse) {
  in_each_setting([](const Setting& s) {
    Model a = chain(300);
    const auto rig = s.setup(Amg{}, a);
    const Values b = s.random(300, 1), before = rig->apply(b, 1);
    a.list.push_back({200, 200, -2});
    EXPECT_EQ(faulty_row([&] { s.setup(Amg{}, a); }, {"amg", "zero or missing"}), 200);
    EXPECT_EQ(faulty_row([&] { rig->update(a); }, {"amg", "zero or missing"}), 200);
    a.list.back() = {70, 71, std::nan("")};
    EXPECT_EQ(faulty_row([&] { rig->update(a); }, {"amg", "not finite"}), 70);
    a.list.back() = {70, 90, -0.1};
    EXPECT_TRUE(throws<ArgumentError>([&] { rig->update(a); }, {"pattern"}));
    EXPECT_EQ(rig->apply(b, 1), before);
  });
}

TEST(Amg, RefusesOptionsThatMakeNoSense) {
  const Executor& exec = reference();
  const Csr<double> a = elasticity3d<double>(exec, 2);
  const auto block = [&](Size rows, Size cols, double value) {
    return Dense<double>::filled(exec, rows, cols, value);
  };
  const auto nodes = block(8, 3, 1);
  const std::vector<std::pair<Amg, std::string>> invalid{
      {{.cycle = CycleShape{7}}, "enumerator"},
      {{.sweeps = 0}, "sweeps"},
      {{.sweeps = 17}, "sweeps"},
      {{.smoothing = Smoothing::l1_jacobi, .smoother = Ssor{}}, "not both"},
      {{.threshold = 1}, "threshold"},
      {{.threshold = std::nan("")}, "threshold"},
      {{.block_size = 0}, "block_size"},
      {{.near_null_space = block(24, 1, 1), .coordinates = nodes}, "not both"},
      {{.coarsening = Coarsening::classical, .coordinates = nodes}, "classical"},
      {{.coordinates = block(8, 3, HUGE_VAL)}, "amg.coordinates: row 0"},
      {{.near_null_space = Dense<Exact>::filled(exec, 24, 1, {1, 1})}, "complex"},
      {{.near_null_space = block(24, 1, 0)}, "column 0"},
      {{.coarse_rows = 0}, "coarse_rows"},
      {{.max_levels = 0}, "max_levels"}};
  for (const auto& bad : invalid) {
    EXPECT_TRUE(throws<ArgumentError>([&] { bad.first.setup(a); }, {bad.second}));
  }
  const Reordered shuffled{.method = Cg{.preconditioner = Amg{.coordinates = nodes}}};
  EXPECT_TRUE(throws<ArgumentError>([&] { shuffled.setup(a); }, {"reordered", "coordinates"}));
  for (const Amg& amg : {Amg{.block_size = 5}, Amg{.near_null_space = nodes},
                         Amg{.coordinates = block(7, 3, 1)}, Amg{.coordinates = block(6, 4, 1)}}) {
    EXPECT_TRUE(throws<DimensionError>([&] { amg.setup(a); }, {"amg", "24"}));
  }
}

TEST(Amg, KeepsItsOwnValuesAndLosesNothingToALackOfMemory) {
  Ledger ledger;
  const Executor exec = reference_executor({recorded(ledger)});
  for (const Amg& amg : {Amg{.coarse_rows = 4}, Amg{.smoother = Ic{}, .coarse_rows = 4},
                         Amg{Coarsening::classical, {}, Smoothing::gauss_seidel}}) {
    const Csr<double> a = real_matrix(Grid{.side = 12}.matrix(), exec);
    auto solver = amg.setup(a);
    const auto b = Dense<double>::filled(exec, a.rows(), 1, 1), x = b.clone();
    const auto image = [&] {
      solver.apply(b, x);
      return x.to_vector();
    };
    const std::vector<double> before = image();
    scale_rows<double>(Dense<double>::filled(exec, a.rows(), 1, 4), a);
    EXPECT_EQ(image(), before);
    for (Size k = 0;; ++k) {
      ledger.failing = ledger.allocations + k;
      const bool failed = throws<AllocationError>([&] { solver.update(a); });
      ledger.failing = -1;
      if (!failed) break;
      ASSERT_EQ(image(), before) << k;
    }
    EXPECT_NEAR(4 * image()[100], before[100], 1e-10 * before[100]);
  }
}

TEST(Amg, ACycleForElasticityIsTheSameOnEveryExecutorAndAfterAnUpdate) {
  const Amg amg{.coordinates = elasticity3d_coordinates<double>(reference(), 8)};
  const auto image = [&](const Executor& exec, bool updates) {
    const Csr<double> a = elasticity3d<double>(exec, 8);
    const auto scale = [&](double factor) {
      scale_rows<double>(Dense<double>::filled(exec, a.rows(), 1, factor), a);
    };
    if (updates) scale(4);
    auto cycle = amg.setup(a);
    if (updates) {
      scale(0.25);
      cycle.update(a);
    }
    const auto x = Dense<double>::zeros(exec, a.rows(), 1);
    cycle.apply(random_dense<double>(exec, a.rows(), 1, 1), x);
    return x;
  };
  const std::vector<double> expected = image(reference(), false).to_vector();
  for (const Executor& exec : executors_with_vault()) {
    for (const bool updates : {false, true}) {
      EXPECT_TRUE(close<double>(image(exec, updates), expected, 1e-8)) << exec.name() << updates;
    }
  }
}

TEST(Amg, NeitherSetUpNorCycleCopiesAVectorToTheHost) {
  for (const Executor& exec : executors_with_vault()) {
    if (exec.is_host()) continue;
    const Csr<double> a = poisson2d<double>(exec, 100);
    for (const Coarsening coarsening : coarsenings) {
      const Size before = detail::context_of(exec).bytes_to_host();
      auto solver = Cg{.preconditioner = Amg{.coarsening = coarsening, .coarse_rows = 20}}.setup(a);
      solver.update(a);
      iterations_of(solver, a);
      EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, 4 * a.rows()) << exec.name();
    }
  }
}

}  // namespace
}  // namespace rowan::test::multigrid
