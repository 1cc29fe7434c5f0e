// Triangular, Ilu, Ilut, Ic, ParIlu and ParIc.
#include <cstddef>
#include <numeric>
#include <string>

#include "core/base/executor.hpp"
#include "test/incomplete/rig.hpp"

namespace rowan::test::incomplete {
namespace {

/// Dominant, with a pattern that is not symmetric.
Matrix lopsided(Size n, std::uint64_t seed) {
  Matrix a = dominant<Exact>(n, false, seed);
  std::erase_if(a.list,
                [](const auto& e) { return e.row != e.col && (2 * e.row + e.col) % 5 == 0; });
  return a;
}

Matrix side_of(Matrix a, bool upper) {
  std::erase_if(a.list, [&](const auto& e) { return upper ? e.col < e.row : e.col > e.row; });
  return a;
}

Matrix scaled(Matrix a, double factor, double on_diagonal = 1) {
  for (Triplet<Exact>& e : a.list) e.value *= e.row == e.col ? factor * on_diagonal : factor;
  return a;
}

Matrix small(const std::vector<Numbers>& rows) { return by_rows<Exact>(rows); }

/// Definite, but IC(0) breaks down (D. S. Kershaw, J. Comput. Phys. 26, 1978).
Matrix kershaw() { return small({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}); }

void expect_factors(const Rig& rig, const Built& built, const Factors& factors) {
  for (const Size cols : {1, 3}) {
    const Numbers b = rig.random(std::ssize(factors) * cols, 7);
    EXPECT_LE(distance(built.apply(b, cols), solve_with(factors, b, cols)), rig.tolerance());
  }
}

void expect_says(const Built& built, const std::string& words) {
  EXPECT_NE(built.description().find(words), std::string::npos) << built.description();
}

Size entries_described(const Built& built) {
  const std::string text = built.description();
  const std::size_t end = text.find(" entries in L and U");
  return std::stoll(text.substr(text.find_last_not_of("0123456789", end - 1) + 1));
}

void expect_inverts(const Rig& rig, const Built& built, const Matrix& a) {
  const Numbers x = rig.random(a.rows * 2, 3);
  EXPECT_LE(distance(built.apply(product(a, x, 2).values, 2), x), 10 * rig.tolerance());
}

void expect_refusal(const Rig& rig, const Method& method, const Matrix& a, Size row,
                    const std::string& words) {
  try {
    rig.setup(method, a);
    ADD_FAILURE() << "no refusal for: " << words;
  } catch (const NumericalError& error) {
    EXPECT_EQ(error.row(), row) << error.what();
    for (const std::string& part : {words, "row " + std::to_string(row), std::string("; ")}) {
      EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what();
    }
  }
}

std::vector<Method> factorizations() {
  return {Ilu{}, Ilu{.level = 1}, Ilu{.level = 2}, Ilut{}, Ic{}, ParIlu{}, ParIc{}};
}

TEST(Triangular, InvertsEitherSideAndIgnoresStoredZeros) {
  on_each_rig([](const Rig& rig) {
    for (const bool upper : {false, true}) {
      Matrix a = rig.seen(side_of(lopsided(70, 1), upper));
      a.list.push_back({upper ? 5 : 2, upper ? 2 : 5, 0});
      const auto built = rig.setup(Triangular{}, a);
      expect_inverts(rig, *built, a);
      expect_says(*built, upper ? "upper" : "lower");
      EXPECT_TRUE(built->solve(rig.random(70, 2)).converged());
      a = scaled(a, 2, 3);
      built->update(a);
      Matrix full = a;
      full.list.back().value = 1;
      EXPECT_TRUE(throws<ArgumentError>([&] { built->update(full); }, {"triangular", "row "}));
      expect_inverts(rig, *built, a);
    }
    EXPECT_TRUE(throws<ArgumentError>([&] { rig.setup(Triangular{}, kershaw()); }, {"row 0"}));
    expect_refusal(rig, Triangular{}, small({{1, 0}, {1, 0}}), 1, "singular");
  });
}

TEST(Ilu, HasTheEntriesOfItsLevel) {
  on_each_rig([](const Rig& rig) {
    for (const Size level : {0, 1, 2, 3}) {
      SCOPED_TRACE(level);
      const Matrix a = rig.seen(lopsided(30 + 12 * level * rig.single, 1 + level));
      const Factors factors = level_factors(a, level);
      const auto built = rig.setup(Ilu{.level = level}, a);
      EXPECT_EQ(entries_described(*built), entries_in(factors));
      expect_factors(rig, *built, factors);
    }
    const Matrix a = rig.seen(lopsided(150, 9));
    expect_inverts(rig, *rig.setup(Ilu{.level = INT64_MAX}, a), a);
  });
}

TEST(Ic, IsIluOfADefiniteMatrixOfEitherSign) {
  on_each_rig([](const Rig& rig) {
    for (const Size level : {0, 1, 2}) {
      Matrix a = rig.seen(scaled(dominant<Exact>(30, true, 2 + level), level == 1 ? -1e-20 : 1));
      expect_factors(rig, *rig.setup(Ic{.level = level}, a), level_factors(a, level));
      expect_factors(rig, *rig.setup(Ic{.level = level, .shift = 0.25}, a),
                     level_factors(scaled(a, 1, 1.25), level));
    }
    // A zero on one side alone, and a difference by rounding.
    Matrix a = small({{4, 1, 0}, {1 + 1e-14, 4, 1}, {0, 1, 4}});
    a.list.push_back({0, 2, 0});
    expect_inverts(rig, *rig.setup(Ic{}, a), a);
  });
}

TEST(Ic, ShiftsAfterABreakdownAndForgetsThatInAnUpdate) {
  on_each_rig([](const Rig& rig) {
    for (const Method& method : {Method(Ic{}), Method(ParIc{.sweeps = 4})}) {
      const auto built = rig.setup(method, kershaw());
      expect_says(*built, "a shift of 0.256");
      expect_factors(rig, *built, level_factors(scaled(kershaw(), 1, 1.256), 0));
      built->update(scaled(kershaw(), 1, 2));
      expect_factors(rig, *built, level_factors(scaled(kershaw(), 1, 2), 0));
    }
    // Singular, so that the last pivot is zero.
    expect_says(*rig.setup(Ic{}, small({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}})), "shift of 0.001");
  });
}

TEST(Ic, RefusesWhatIsNotHermitianOrNotDefinite) {
  on_each_rig([](const Rig& rig) {
    for (const Method& method : {Method(Ic{}), Method(Ic{.level = 1}), Method(ParIc{})}) {
      const char* word = rig.complex ? "not Hermitian" : "not symmetric";
      expect_refusal(rig, method, small({{4, 0, 0}, {-1, 4, 0}, {0, -1, 4}}), 1, word);
      expect_refusal(rig, method, small({{4, 0, 0}, {0, 4, 1}, {0, 1.01, 4}}), 2, word);
      expect_refusal(rig, method, small({{4, 1}, {1, -4}}), 1, "not definite");
      expect_refusal(rig, method, small({{4, 1}, {1, 0}}), 1, "not definite");
      expect_refusal(rig, method, small({{1, 100}, {100, 1}}), 1, "not definite");
      if (!rig.complex) continue;
      expect_refusal(rig, method, small({{4, Exact(0, 1)}, {Exact(0, 1), 4}}), 1, word);
      expect_refusal(rig, method, small({{4, 0}, {0, Exact(4, 1)}}), 1, word);
    }
  });
}

TEST(Ilut, DropsByTheSizeWithinEachRow) {
  on_each_rig([](const Rig& rig) {
    Matrix a = rig.seen(lopsided(70, 4));
    const Factors factors = threshold_factors(a, 3e-3);
    const auto built = rig.setup(Ilut{.drop_tolerance = 3e-3, .fill = 100}, a);
    EXPECT_EQ(entries_described(*built), entries_in(factors));
    expect_factors(rig, *built, factors);
    // The same values give the same factors in the pattern that was found.
    built->update(scaled(a, 2));
    expect_factors(rig, *built, threshold_factors(scaled(a, 2), 3e-3));
    expect_inverts(rig, *rig.setup(Ilut{.drop_tolerance = 0, .fill = 1e300}, a), a);

    for (Triplet<Exact>& e : a.list) e.value *= std::ldexp(1.0, int(e.row % 7) * 8);
    EXPECT_EQ(entries_described(*rig.setup(Ilut{.drop_tolerance = 3e-3, .fill = 100}, a)),
              entries_in(factors));
  });
}

TEST(Ilut, SpendsItsFillOnTheLargestEntries) {
  on_each_rig([](const Rig& rig) {
    const Matrix a = rig.seen(lopsided(120, 5));
    const auto nonzeros = double(entries_described(*rig.setup(Ilu{}, a)));
    const Numbers x = rig.random(a.rows, 1);
    double last_error = 0.1;
    for (const double fill : {1.0, 2.0, 4.0}) {
      const auto built = rig.setup(Ilut{.drop_tolerance = 0, .fill = fill}, a);
      EXPECT_LE(double(entries_described(*built)), fill * nonzeros);
      EXPECT_GE(double(entries_described(*built)), 0.95 * fill * nonzeros);
      const double error = distance(built->apply(product(a, x).values), x);
      EXPECT_LT(error, last_error);
      last_error = error / 2;
    }
  });
}

TEST(FixedPoint, ApproachesTheFactorsOfElimination) {
  on_each_rig([](const Rig& rig) {
    for (const bool hermitian : {false, true}) {
      const Matrix a = rig.seen(hermitian ? dominant<Exact>(30, true, 6) : lopsided(30, 6));
      const auto after = [&](Size sweeps) {
        return rig.setup(hermitian ? Method(ParIc{1, sweeps}) : Method(ParIlu{1, sweeps}), a);
      };
      const Factors factors = level_factors(a, 1);
      expect_factors(rig, *after(a.rows), factors);
      const Numbers b = rig.random(a.rows, 1);
      const auto error = [&](Size sweeps) {
        return distance(after(sweeps)->apply(b), solve_with(factors, b));
      };
      EXPECT_LT(error(1), error(0) / 2);
      EXPECT_LT(error(2), error(1) / 2);
    }
  });
}

TEST(Incomplete, NamesTheRowThatItCannotFactor) {
  on_each_rig([](const Rig& rig) {
    const Matrix no_corner = small({{2, 1}, {3, 0}});
    expect_refusal(rig, Ilu{}, no_corner, 1, "missing");
    expect_refusal(rig, ParIlu{}, no_corner, 1, "missing");
    for (const Method& method : {Method(Ilu{1}), Method(ParIlu{1}), Method(Ilut{})}) {
      expect_inverts(rig, *rig.setup(method, no_corner), no_corner);
      expect_refusal(rig, method, small({{1, 2, 0}, {2, 4, 1}, {0, 1, 1}}), 1, "is zero");
      const double huge = rig.single ? 1e30 : 1e300;
      expect_refusal(rig, method, small({{1, huge}, {huge, 1}}), 1, "overflow");
    }
    expect_refusal(rig, Ilut{}, small({{1, 0}, {0, 0}}), 1, "is zero");
    for (const Method& method : factorizations()) {
      expect_refusal(rig, method, small({{1, 0, 0}, {0, 1, NAN}, {0, INFINITY, 1}}), 1, "finite");
    }
  });
}

TEST(Incomplete, RefusesBadOptionsAndFillThatCannotFit) {
  // A full first row and column, which fill everything.
  constexpr int n = 500'000;
  std::vector<int> offsets(n + 1);
  std::vector<int> cols(2 * n - 1);
  std::vector<double> values(cols.size(), 1);
  std::iota(offsets.begin() + 1, offsets.end(), n);
  std::iota(cols.begin(), cols.begin() + n, 0);
  const auto a = Csr<double>::wrap(reference(), n, n, offsets, cols, values);
  on_each_executor([&](const Executor& exec) {
    const auto refuses = [&](const Method& method, const char* option) {
      EXPECT_TRUE(throws<ArgumentError>([&] { Rig{exec}.setup(method, kershaw()); }, {option}));
    };
    refuses(Ilu{.level = -1}, "ilu: level");
    refuses(Ic{.shift = -1}, "ic: shift");
    refuses(ParIlu{.sweeps = -1}, "parilu: sweeps");
    refuses(Ilut{.drop_tolerance = NAN}, "ilut: drop_tolerance");
    refuses(Ilut{.fill = 0.5}, "ilut: fill");
    EXPECT_TRUE(throws<AllocationError>([&] { Ilu{.level = 2}.setup(a.to(exec)); },
                                        {"entries", "lower level"}));
  });
}

TEST(Incomplete, UpdatesAsIfSetUpAgainAndSurvivesAFailure) {
  on_each_rig([](const Rig& rig) {
    const Matrix first = rig.seen(dominant<Exact>(40, true, 8));
    const Matrix second = scaled(first, 3, 2);
    const Numbers b = rig.random(40, 1);
    for (const Method& method :
         {Method(Ilu{1}), Method(Ic{}), Method(ParIlu{}), Method(ParIc{1}),
          Method(Ilu{.triangular = Triangular{}}), Method(Ic{.triangular = Triangular{}})}) {
      const auto built = rig.setup(method, first);
      built->update(second);
      const Numbers expected = rig.setup(method, second)->apply(b);
      EXPECT_EQ(built->apply(b), expected);
      EXPECT_TRUE(throws<NumericalError>([&] { built->update(scaled(first, 1, 0)); }));
      EXPECT_TRUE(throws<ArgumentError>([&] { built->update(lopsided(40, 8)); }, {"pattern"}));
      EXPECT_EQ(built->apply(b), expected);
    }
  });
}

TEST(Incomplete, HandsItsFactorsToAnotherMethod) {
  on_each_rig([](const Rig& rig) {
    const Matrix a = rig.seen(dominant<Exact>(30, true, 3));
    Factors factors = level_factors(a, 1);
    expect_factors(rig, *rig.setup(Ilu{1, Triangular{}}, a), factors);
    expect_factors(rig, *rig.setup(Ic{1, 0, Triangular{}}, a), factors);
    expect_factors(rig, *rig.setup(ParIc{1, 30, Triangular{}}, a), factors);
    for (Size i = 0; i < a.rows; ++i) factors[i] = {{i, factors[i][i]}};
    const auto rough = rig.setup(Ilu{1, Jacobi{}}, a);
    expect_factors(rig, *rough, factors);
    expect_says(*rough, "jacobi");
  });
}

TEST(Incomplete, OffersItsAdjoint) {
  const auto inner = [](const Numbers& u, const Numbers& v) {
    Exact sum = 0;
    for (std::size_t k = 0; k < u.size(); ++k) sum += std::conj(u[k]) * v[k];
    return sum;
  };
  on_each_rig([&](const Rig& rig) {
    const Numbers u = rig.random(30, 1), v = rig.random(30, 2);
    const auto check = [&](const Method& method, const Matrix& a, bool is_its_own) {
      const auto built = rig.setup(method, a);
      built->apply(u, 1, true);
      built->update(scaled(a, 1, 2));
      EXPECT_LE(std::abs(inner(built->apply(u, 1, !is_its_own), v) - inner(u, built->apply(v))),
                rig.tolerance());
    };
    check(Ilu{1}, lopsided(30, 1), false);
    check(Ilut{.triangular = Isai{}}, lopsided(30, 1), false);
    check(Triangular{}, side_of(lopsided(30, 1), true), false);
    check(Ic{}, dominant<Exact>(30, true, 1), false);
    // However few the sweeps and rough the solves, these stay Hermitian.
    check(ParIc{.sweeps = 1}, dominant<Exact>(30, true, 1), true);
    check(Ic{.triangular = Isai{}}, dominant<Exact>(30, true, 1), true);
  });
}

TEST(Incomplete, KeepsBothFactorsIfTheSecondMethodFailsInAnUpdate) {
  int calls = 0;
  const Method fourth_fails =
      custom<double>("fourth", [&](const LinOp<double>& t) -> LinOp<double> {
        if (++calls == 4) throw UnsupportedError("the fourth call");
        return Triangular{}.setup(t);
      });
  const Rig rig{reference()};
  const Matrix a = rig.seen(lopsided(30, 3));
  const auto built = rig.setup(Ilu{.triangular = fourth_fails}, a);
  EXPECT_TRUE(throws<UnsupportedError>([&] { built->update(scaled(a, 1, 2)); }));
  expect_factors(rig, *built, level_factors(a, 0));
}

TEST(Incomplete, TakesAnEmptyMatrixAndADiagonalOne) {
  on_each_executor([](const Executor& exec) {
    std::vector<Method> methods = factorizations();
    methods.insert(methods.end(), {Triangular{}, Ic{.triangular = Triangular{}}});
    for (const Method& method : methods) {
      EXPECT_TRUE(Rig{exec}.setup(method, {})->solve({}).converged());
      EXPECT_EQ(Rig{exec}.setup(method, small({{2, 0}, {0, 4}}))->apply({2, 0, 8, 0}, 2),
                (Numbers{1, 0, 2, 0}));
    }
  });
}

TEST(Incomplete, SpeedsUpKrylovMethodsAndStaysOnTheDevice) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson2d<double>(exec, 64);
    const Dense<double> b = random_dense<double>(exec, a.rows(), 1, 1);
    const auto iterations = [&](const Method& method) {
      const Solver<double> solver = method.setup(a);
      const Size copied = detail::context_of(exec).bytes_to_host();
      const SolveResult result = solver.solve(b, Dense<double>::zeros(exec, a.rows(), 1));
      EXPECT_LT(detail::context_of(exec).bytes_to_host() - copied, 4 * a.rows());
      EXPECT_TRUE(result.converged());
      return result.iterations();
    };
    const Size ic = iterations(Cg{.preconditioner = Ic{}});
    EXPECT_LT(ic, iterations(Cg{}) / 2);
    EXPECT_LT(iterations(Cg{.preconditioner = Ic{.level = 1}}), ic * 3 / 4);
    EXPECT_LE(iterations(Cg{.preconditioner = ParIc{}}), ic + 2);
    EXPECT_EQ(iterations(Cg{.preconditioner = Ic{.triangular = Triangular{}}}), ic);
    EXPECT_LT(iterations(Cg{.preconditioner = Ic{.triangular = Isai{.power = 2}}}), ic * 3 / 2);
    EXPECT_LT(iterations(Bicgstab{.preconditioner = ParIlu{}}), ic);
    EXPECT_LT(iterations(Gmres{.preconditioner = Ilut{}}), ic / 3);
  });
}

/// Random values under a dominant diagonal, at the given distances from it on both sides, and in
/// the whole of each row and column of `dense`.
Csr<Exact> banded(Size n, const std::vector<Size>& distances, const std::vector<Size>& dense) {
  std::vector<Triplet<Exact>> list;
  std::mt19937_64 bits(1);
  const auto couple = [&](Size i, Size j, double scale) {
    const auto part = [&] { return scale * (double(bits() % 1024) / 1024 - 0.5); };
    list.push_back({i, j, {part(), part()}});
    list.push_back({j, i, {part(), part()}});
  };
  for (Size i = 0; i < n; ++i) {
    list.push_back({i, i, 1});
    for (const Size d : distances) {
      // A negative distance stands for a random one.
      const Size j = d > 0 ? i - d : Size(bits() % std::uint64_t(n));
      if (j >= 0 && j != i) couple(i, j, 0.7 / double(distances.size()));
    }
    for (const Size j : dense) couple(i, j, 1.0 / double(n));
  }
  return Csr<Exact>::from_triplets(reference(), n, n, list);
}

// These reach the threads' schedule, and on a device several blocks and each way to take a row.
TEST(Incomplete, AgreesWithTheReferenceOnLargePatternsAndRepeatsItself) {
  std::vector<Size> band(18);
  std::iota(band.begin(), band.end(), 1);
  std::vector<Executor> all(executors().begin() + 1, executors().end());
#if defined(ROWAN_HAVE_OMP)
  all.push_back(omp_executor({.threads = 5}));
#endif
  const auto compare = [&](const auto& a, const Method& method, bool parallel) {
    using V = typename std::decay_t<decltype(a)>::value_type;
    const Dense<V> b = random_dense<V>(reference(), a.rows(), 2, 1);
    const auto applied = [&](const Solver<V>& solver, Size cols) {
      const auto x = Dense<V>::uninitialized(solver.executor(), a.rows(), cols);
      solver.apply(b.columns(0, cols).to(solver.executor()), x);
      return x.to(reference());
    };
    const auto gap = [](const Dense<V>& x, const Dense<V>& y) {
      axpby<V>(-1, y, 1, x);
      return norm<V>(x.column(x.cols() - 1)) / norm<V>(y.column(x.cols() - 1));
    };
    const Solver<V> expected = method.setup(a);
    for (const Executor& exec : all) {
      SCOPED_TRACE(exec.description() + ", " + std::to_string(a.rows()) + " rows");
      const Solver<V> solver = method.setup(a.to(exec));
      for (const Size cols : {1, 2})
        EXPECT_LE(gap(applied(solver, cols), applied(expected, cols)), 1e-13);
      EXPECT_EQ(gap(applied(method.setup(a.to(exec)), 2), applied(solver, 2)), 0);
      if (parallel && &exec == &all.back()) {
        EXPECT_NE(solver.description().find("parallel steps"), std::string::npos);
      }
    }
  };
  const Csr<double> cube = poisson3d<double>(reference(), 32);
  compare(cube, Ic{}, true);
  compare(elasticity3d<double>(reference(), 6), Ic{.level = 1}, false);
  compare(banded(12000, {-1, -1, -1, -1, -1, -1}, {}), Ilu{}, true);
  const Csr<Exact> arrow = banded(1500, {1}, {0, 700, 1499});
  compare(arrow, Ilu{}, false);
  compare(arrow, ParIlu{}, false);
  compare(banded(1100, band, {0, 600, 1099}), Ilu{}, false);
}

}  // namespace
}  // namespace rowan::test::incomplete
