#include "core/base/executor.hpp"
#include "test/cholesky/cases.hpp"
#include "test/ledger.hpp"

namespace rowan::test::definite {
namespace {

constexpr Cholesky natural{.ordering = Ordering::natural};
constexpr Cholesky dissected{.ordering = Ordering::nested_dissection};

void expect_solves(const Place& place, Subject& solver, const Matrix& a, Size cols = 1) {
  const Vectors b = place.random(a.rows * cols);
  EXPECT_LE(backward_error(a, b, solver.apply(b, cols), cols), 24 * place.epsilon);
}

void expect_solves(const Place& place, const Method& method, const Shape& shape, Size cols = 1) {
  SCOPED_TRACE(testing::Message() << shape.name << " of " << shape.vertices);
  const Matrix a = matrix_on(shape, place.is_complex);
  expect_solves(place, *place.setup(method, a), a, cols);
}

void expect_refusal(const std::function<void()>& body, Size row, const std::string& words) {
  try {
    body();
    ADD_FAILURE() << "nothing was thrown for: " << words;
  } catch (const NumericalError& error) {
    EXPECT_EQ(error.row(), row) << error.what();
    for (const std::string& part : {words, "row " + std::to_string(row), std::string("; ")}) {
      EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what();
    }
  }
}

/// A's entry (row, row), which `matrix_on` lists last.
Exact& diagonal_of(Matrix& a, Size row) { return a.list[a.list.size() - a.rows + row].value; }

TEST(Cholesky, SolvesAKnownSystemAtAnyScale) {
  everywhere([](const Place& place) {
    const Matrix a = by_rows<Exact>({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
    for (const double scale : {1.0, -1.0, place.epsilon > 1e-10 ? 1e-30 : 1e-250, 1e30}) {
      const Vectors x = place.setup(Cholesky{}, scaled(a, scale))->apply({0, 0, 4 * scale}, 1);
      for (int i = 0; i < 3; ++i) EXPECT_LE(std::abs(x[i] - (i + 1.0)), 32 * place.epsilon);
    }
  });
}

TEST(Cholesky, SolvesOnTreesOfEveryShape) {
  everywhere([](const Place& place) {
    for (const Shape& shape : {Shape{"diagonal", 1}, Shape{"diagonal", 40}, grid(150, 1, 1),
                               star(300), grid(9, 8, 1), clique(33), clique(64), clique(65)}) {
      expect_solves(place, natural, shape);
    }
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Ordering orderings[]{Ordering::automatic, Ordering::rcm, Ordering::nested_dissection};
      expect_solves(place, Cholesky{.ordering = orderings[seed % 3]},
                    random_graph(Size(20 + 25 * seed), Size(15 + 60 * seed), seed));
    }
  });
}

TEST(Cholesky, SolvesWhereFrontsHaveManyTiles) {
  everywhere([](const Place& place) {
    expect_solves(place, dissected, grid(12, 11, 11));
    expect_solves(place, Cholesky{}, random_graph(600, 3300, 1), 4);
    expect_solves(place, natural, grid(30, 16, 1));
  });
}

TEST(Cholesky, KeepsManyColumnsApart) {
  everywhere([](const Place& place) {
    const Matrix a = matrix_on(grid(5, 4, 4), place.is_complex);
    const auto solver = place.setup(Cholesky{}, a);
    constexpr Size cols = 19;
    Vectors b = place.random(a.rows * cols);
    for (Size row = 0; row < a.rows; ++row) b[row * cols + 2] = 0;
    const Vectors x = solver->apply(b, cols);
    EXPECT_LE(backward_error(a, b, x, cols), 24 * place.epsilon);

    b[5] = not_a_number<Exact>;
    const Vectors spoilt = solver->apply(b, cols);
    EXPECT_TRUE(std::isnan(spoilt[5].real()));
    for (Size k = 0; k < a.rows * cols; ++k) {
      if (k % cols == 5) continue;
      ASSERT_EQ(spoilt[k], k % cols == 2 ? 0 : x[k]) << k;
    }
  });
}

TEST(Cholesky, RefinesToTheTrueResidual) {
  everywhere([](const Place& place) {
    const Matrix a = matrix_on(grid(6, 5, 4), place.is_complex);
    const Vectors b = place.random(a.rows * 2);
    for (const Method& method :
         {Method(Cholesky{}), Method(Cg{.preconditioner = Cholesky{}}),
          Method(Bicg{.preconditioner = Cholesky{}}),
          Method(Bicgstab{.preconditioner = Reordered{.method = natural}})}) {
      const auto solver = place.setup(method, a);
      Vectors x(b.size());
      const SolveResult result = solver->solve(b, x, 2);
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(result.iterations(), 1);
      EXPECT_LE(backward_error(a, b, x, 2), 24 * place.epsilon);
      EXPECT_EQ(solver->solve(b, x, 2).iterations(), 0);
    }
    Vectors x(b.size());
    const Cholesky exacting{.stop = {.rtol = 1e-30, .max_iterations = 20}};
    EXPECT_FALSE(place.setup(exacting, a)->solve(b, x, 2).converged());
  });
}

// On a device these iterations are recorded, and have to see the new factor.
TEST(Cholesky, PreconditionsAnotherMatrixThroughUpdates) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson2d<double>(exec, 12), shifted = a.to(exec);
    std::vector<double> values = a.values().to_vector();
    for (double& value : values) value *= value > 0 ? 3 : 1;
    copy(Dense<const double>(column(exec, values)),
         Dense<double>::wrap(exec, a.nonzeros(), 1,
                             {shifted.mutable_values().data(), a.nonzeros()}));
    Solver<double> solver = Cg{.preconditioner = Cholesky{}}.setup(a, shifted);
    const Dense<double> b = random_dense<double>(exec, a.rows(), 1, 1);
    for (int round = 0; round < 4; ++round) {
      const SolveResult result = solver.solve(b, Dense<double>::zeros(exec, a.rows(), 1));
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(result.iterations() == 1, round % 2 == 1) << result.iterations();
      solver.update(a, round % 2 == 0 ? a : shifted);
    }
  });
}

TEST(Cholesky, TakesAnEmptyMatrix) {
  everywhere([](const Place& place) {
    const auto solver = place.setup(Cholesky{}, {});
    solver->update({});
    Vectors x;
    EXPECT_TRUE(solver->solve({}, x, 1).converged());
  });
}

TEST(Cholesky, TakesRoundingAndZerosInOneTriangle) {
  everywhere([](const Place& place) {
    Matrix a = matrix_on(grid(4, 4, 1), place.is_complex);
    a.list[0].value *= 1 + 4 * place.epsilon;
    a.list.push_back({0, 15, 0});
    a.list.push_back({14, 1, 0});
    expect_solves(place, *place.setup(Cholesky{}, a), a);
  });
}

TEST(Cholesky, NamesTheRowThatRulesItOut) {
  everywhere([](const Place& place) {
    const auto refuses = [&](const std::vector<Vectors>& rows, Size row, const std::string& words) {
      expect_refusal([&] { place.setup(natural, by_rows(rows)); }, row, words);
    };
    const double nan = std::nan("");
    refuses({{4, 0, 0}, {-1, 4, 0}, {0, -1, 4}}, 1, "not symmetric");
    refuses({{4, 0, 0}, {0, 4, 1}, {0, 0, 4}}, 2, "not symmetric");
    refuses({{4, 1}, {1.001, 4}}, 1, "not symmetric");
    refuses({{2, 1}, {1, 0}}, 1, "zero or missing");
    refuses({{0, 0}, {0, 1}}, 0, "zero or missing");
    refuses({{2, 0, 0}, {0, 2, 0}, {0, 0, -2}}, 2, "another sign");
    refuses({{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}, 1, "not definite");
    refuses({{-1, 2}, {2, -1}}, 1, "not definite");
    refuses({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}}, 2, "singular");
    refuses({{2, nan}, {1, 2}}, 0, "not finite");
    refuses({{2, 1}, {1, HUGE_VAL}}, 1, "not finite");
    if (!place.is_complex) return;
    refuses({{4, {0, 1}}, {{0, 1}, 4}}, 1, "Hermitian");
    refuses({{4, 0}, {0, {4, 1}}}, 1, "not real");
  });
}

TEST(Cholesky, UpdatesAndLosesNothingWhenThatFails) {
  everywhere([](const Place& place) {
    const Shape shape = random_graph(300, 2000, 2);
    const auto solver = place.setup(Cholesky{}, matrix_on(shape, place.is_complex));
    const Matrix a = scaled(matrix_on(shape, place.is_complex, 2), -1);
    solver->update(a);
    expect_solves(place, *solver, a);

    const Vectors b = place.random(a.rows), x = solver->apply(b, 1);
    Matrix indefinite = matrix_on(shape, place.is_complex, 3);
    const Size row = shape.edges.back().first;
    diagonal_of(indefinite, row) = 1e-6;
    EXPECT_TRUE(throws<NumericalError>([&] { solver->update(indefinite); }, {"not definite"}));
    diagonal_of(indefinite, row) = std::nan("");
    expect_refusal([&] { solver->update(indefinite); }, row, "not finite");
    EXPECT_TRUE(throws<ArgumentError>([&] { solver->update(matrix_on(star(300), false)); }));
    EXPECT_EQ(solver->apply(b, 1), x);
  });
}

TEST(Cholesky, NamesTheCallersRowInAnyOrder) {
  // Rows 7 and 8 stand apart from the rest, and are singular together.
  Matrix a = matrix_on({"two parts", 12, {{1, 0}, {11, 2}, {9, 3}, {11, 9}, {10, 0}}}, false);
  a.list.push_back({7, 8, 0.125});
  a.list.push_back({8, 7, 0.125});
  on_each_executor([&](const Executor& exec) {
    for (const Ordering ordering : {Ordering::automatic, Ordering::rcm, dissected.ordering}) {
      Size row = -1;
      try {
        Cholesky{.ordering = ordering}.setup(a.on(exec));
      } catch (const NumericalError& error) {
        row = error.row();
      }
      EXPECT_TRUE(row == 7 || row == 8) << row;
    }
  });
}

TEST(Cholesky, RefusesFillBeyondTheMemoryBeforeItAllocates) {
  // With the hub first, L is full: 5 TB.
  constexpr std::int32_t n = 800000;
  std::vector<std::int32_t> offsets(n + 1), cols(3 * n - 2);
  std::vector<Exact> values(cols.size(), 1);
  for (std::int32_t i = 0; i < n; ++i) {
    offsets[i + 1] = n + 2 * i;
    cols[i] = cols[offsets[i + 1] - 1] = i;
  }
  on_each_executor([&](const Executor& exec) {
    const auto a = Csr<Exact>::wrap(reference(), n, n, offsets, cols, values).to(exec);
    EXPECT_TRUE(throws<AllocationError>([&] { natural.setup(a); },
                                        {"320000400000 entries", "automatic ordering", "Cg"}));
  });
}

TEST(Cholesky, SurvivesEachFailedAllocation) {
  const Matrix a = matrix_on(grid(4, 3, 3), true), other = scaled(a, 2);
  const Vectors b = random_values<Exact>(a.rows, 1);
  Ledger ledger;
  for (const Executor& exec : host_executors(recorded(ledger))) {
    const Csr<Exact> matrix = a.on(exec), changed = other.on(exec);
    const Dense<Exact> rhs = column(exec, b), x = column(exec, b);
    std::optional<Solver<Exact>> solver;
    for (Size failing = 0, done = 0; done < 2; ++failing) {
      ledger.failing = ledger.allocations + failing;
      try {
        if (solver) {
          solver->update(changed);
        } else {
          solver = Cholesky{}.setup(matrix);
        }
        ++done;
        failing = -1;
      } catch (const AllocationError&) {
        ASSERT_LT(failing, 100);
      }
      ledger.failing = -1;
      if (!solver) continue;
      solver->apply(rhs, x);
      EXPECT_LE(backward_error(done == 2 ? other : a, b, x.to_vector()), 1e-14);
    }
  }
  EXPECT_TRUE(ledger.live.empty());
}

TEST(Cholesky, GivesTheSameBitsInEveryRunAndLeavesVectorsOnTheDevice) {
  const auto solution = [](const Executor& exec) {
    const Csr<double> a = poisson3d<double>(exec, 14);
    const Solver<double> solver = dissected.setup(a);
    const Dense<double> b = random_dense<double>(exec, a.rows(), 5, 1);
    const auto x = Dense<double>::zeros(exec, a.rows(), 5);
    const Size before = detail::context_of(exec).bytes_to_host();
    solver.apply(b, x);
    EXPECT_EQ(detail::context_of(exec).bytes_to_host(), before);
    fill(0.0, x);
    EXPECT_TRUE(solver.solve(b, x).converged());
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, a.rows() * 4);
    return x.to_vector();
  };
  const std::vector<double> expected = solution(reference());
  on_each_executor([&](const Executor& exec) {
    const std::vector<double> x = solution(exec);
    EXPECT_TRUE(x == solution(exec));
    for (std::size_t k = 0; k < x.size(); ++k) ASSERT_NEAR(x[k], expected[k], 1e-13);
  });
#if defined(ROWAN_HAVE_OMP)
  EXPECT_TRUE(solution(omp_executor({.threads = 1})) == solution(omp_executor({.threads = 5})));
#endif
}

TEST(Cholesky, SolvesOrRefusesRealMatrices) {
  const auto folder = shared_folder("matrices");
  if (!folder) GTEST_SKIP() << "there is no shared data";
  const auto read = [&](const Executor& exec, const char* name) {
    try {
      return std::optional(read_csr<Exact>(exec, *folder + '/' + name + ".mtx.gz"));
    } catch (const Error&) {
      return std::optional<Csr<Exact>>();
    }
  };
  if (!read(reference(), "nos2")) GTEST_SKIP() << "this build reads no .gz files";
  on_each_executor([&](const Executor& exec) {
    for (const char* name : {"1138_bus", "bcsstk14", "ex3", "mhd1280b", "nos2"}) {
      const Csr<Exact> a = read(exec, name).value();
      const auto b = Dense<Exact>::zeros(exec, a.rows(), 1),
                 x = Dense<Exact>::zeros(exec, a.rows(), 1);
      a.apply(random_dense<Exact>(exec, a.rows(), 1, 1), b);
      EXPECT_TRUE(Cholesky{.stop = {.rtol = 1e-13}}.setup(a).solve(b, x).converged()) << name;
    }
    for (const char* name : {"hangGlider_2", "orsirr_1", "young1c"}) {
      EXPECT_TRUE(
          throws<NumericalError>([&] { Cholesky{}.setup(read(exec, name).value()); }, {"Lu"}))
          << name;
    }
  });
}

}  // namespace
}  // namespace rowan::test::definite
