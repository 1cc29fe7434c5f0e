// The methods on systems that they should solve.
#include <memory>
#include <utility>

#include "core/base/executor.hpp"
#include "core/solver/node.hpp"
#include "test/krylov/textbook.hpp"
#include "test/ledger.hpp"

namespace rowan::test::krylov {
namespace {

using Vector = Dense<double>;

/// Checks the claim, and that the executors take about as many iterations as the reference.
Body expect_solved(const Type& type, const Matrix& a) {
  return [=, on_reference = Size{0}](const Executor& exec, const Method& method) mutable {
    const Outcome s = type.solve(exec, method, a, values_of(type, a.rows));
    EXPECT_EQ(s.result.status(), Status::converged);
    EXPECT_LE(s.result.relative_residual(), type.rtol);
    EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 4 * type.epsilon);
    if (exec.name() == "reference") on_reference = s.result.iterations();
    EXPECT_LE(std::abs(s.result.iterations() - on_reference), 4 + on_reference / 4);
  };
}

TEST(Recurrences, SolveHermitianAndGeneralSystemsInEachType) {
  with_each_type([](const Type& type) {
    for (const Inverse inverse : inverses) {
      const Options options{{}, type.preconditioner(inverse)};
      const Size n = inverse == Inverse::fused ? 531 : 40;
      with_all_methods(options, expect_solved(type, dominant_of(type, n, true)));
      with_general_methods(options, expect_solved(type, dominant_of(type, 40, false)));
    }
  });
}

TEST(Recurrences, HaveTheIteratesOfTheTextbooks) {
  with_each_type([](const Type& type) {
    const Matrix hermitian = dominant_of(type, 70, true), general = dominant_of(type, 70, false);
    const Values b = values_of(type, 70);
    for (const Inverse inverse : inverses) {
      const auto m_of = [&](const Matrix& a) {
        return inverse == Inverse::none ? textbook::identity : textbook::inverse_diagonal(a);
      };
      const textbook::Map m = m_of(hermitian);
      const Size count = inverse == Inverse::none ? 9 : 3;
      const Stop stop{.rtol = 0, .max_iterations = count};
      const Method inner = type.preconditioner(inverse);
      const Values of_cg = textbook::cg(hermitian, b, m, count);
      const Values least = textbook::gcr(general, b, m_of(general), textbook::identity, count);
      const double rounding = 300 * type.epsilon;
      int number = 0;
      const auto expect = [&](const Method& method, const Matrix& a, const Values& x,
                              double bound) {
        SCOPED_TRACE(++number);
        on_each_executor([&](const Executor& exec) {
          EXPECT_LE(distance(type.solve(exec, method, a, b).x, x), bound);
        });
      };
      expect(Fcg{stop, inner}, hermitian, of_cg, rounding);
      expect(PipelinedCg{stop, inner}, hermitian, of_cg, rounding);
      expect(Minres{stop, inner}, hermitian, textbook::gcr(hermitian, b, m, m, count), rounding);
      expect(Cgs{{.rtol = 0, .max_iterations = 2}, inner}, general,
             textbook::cgs(general, b, m_of(general), 2), rounding);
      expect(Gcr{stop, inner}, general, least, rounding);
      expect(Gmres{stop, inner, {}, 30, true, true}, general, least, rounding);
      expect(Gmres{stop, inner, {}, 30, true, false, StoredAs::float32}, general, least, 1e-5);
    }
  });
}

TEST(Recurrences, KnowTheirResidualAtEachIteration) {
  const Matrix a = dominant_of(complex_double, 40, true);
  double estimate = 0;
  for (const Inverse inverse : inverses) {
    for (const Size last : {1, 2, 5}) {
      const Callback watch = [&](const Progress& progress) {
        estimate = progress.relative_residual;
        return progress.iterations < last;
      };
      with_all_methods({{.rtol = 0}, complex_double.preconditioner(inverse), watch},
                       [&](const Executor& exec, const Method& method) {
                         const Outcome s =
                             complex_double.solve(exec, method, a, values_of(complex_double, 40));
                         EXPECT_EQ(s.result.iterations(), last);
                         EXPECT_NEAR(estimate, s.relative_residual, 2e-7);
                       });
    }
  }
}

TEST(Recurrences, EndWhenTheKrylovSpaceIsExhausted) {
  Values eigenvalues(40);
  for (std::size_t i = 0; i < 40; ++i) eigenvalues[i] = double(2 + i % 4);
  with_each_type([&](const Type& type) {
    with_all_methods({{.rtol = 1e-5}}, [&](const Executor& exec, const Method& method) {
      const Outcome s = type.solve(exec, method, diagonal_of(eigenvalues), values_of(type, 40));
      EXPECT_TRUE(s.result.converged());
      EXPECT_GE(s.result.iterations(), 4);
      // IDR(1) is BiCGStab, with two iterations for each of that method's.
      EXPECT_LE(s.result.iterations(), detail::options_of<Idr>(method) != nullptr ? 7 : 4);
    });
  });
}

TEST(Recurrences, AMultipleOfTheIdentityTakesOneIteration) {
  with_all_methods({{.rtol = 1e-6}}, [](const Executor& exec, const Method& method) {
    const Outcome s = real_double.solve(exec, method, diagonal_of({5, 5, 5}), {5, -10, 20});
    EXPECT_TRUE(s.result.converged());
    EXPECT_EQ(s.result.iterations(), 1);
    EXPECT_LE(distance(s.x, {1, -2, 4}), 1e-14);
  });
  with_general_methods({}, [](const Executor& exec, const Method& method) {
    const Outcome s =
        complex_double.solve(exec, method, diagonal_of({{2, 1}, {2, 1}}), {5, {0, 5}});
    EXPECT_LE(s.result.iterations(), 2);
    EXPECT_LE(distance(s.x, {{2, -1}, {1, 2}}), 1e-14);
  });
}

TEST(Recurrences, SolveAlikeAtAnyMagnitudeOrSign) {
  with_each_type([](const Type& type) {
    const bool single = type.epsilon > 1e-10;
    const double large = single ? 1e25 : 1e250, tiny = single ? 1e-25 : 1e-170;
    const std::pair<double, double> scales[] = {{1, tiny}, {large, 1}, {1 / large, 1}, {-1, 1}};
    for (const Inverse inverse : inverses) {
      with_all_methods(
          {{}, type.preconditioner(inverse)}, [&](const Executor& exec, const Method& method) {
            for (const auto& [of_a, of_x] : scales) {
              const Outcome s =
                  type.solve(exec, method, laplacian<Exact>(3, of_a), {0, 0, 4 * of_a * of_x});
              EXPECT_EQ(s.result.status(), Status::converged) << of_a;
              EXPECT_LE(distance(s.x, {of_x, 2 * of_x, 3 * of_x}), 10 * type.rtol) << of_a;
            }
          });
    }
  });
}

TEST(Recurrences, AnExactStartAndAnEmptySystemTakeNoIteration) {
  with_all_methods({}, [](const Executor& exec, const Method& method) {
    const Vector x = column<double>(exec, {1, 2, 3}), none = Vector::zeros(exec, 0, 2);
    const auto solver = method.setup(laplacian<double>(3).on(exec));
    for (const SolveResult& result : {solver.solve(column<double>(exec, {0, 0, 4}), x),
                                      method.setup(Entries<double>{}.on(exec)).solve(none, none)}) {
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(result.iterations(), 0);
    }
    EXPECT_EQ(x.to_vector(), (std::vector<double>{1, 2, 3}));
  });
}

// Columns stop at different iterations, and products go on being queued after they have.
TEST(Recurrences, EachColumnHasItsOwnOutcomeHoweverOftenTheHostLooks) {
  const Size n = 50;
  const Entries<double> a = dominant<double>(n, true, 1);
  for (const Inverse inverse : inverses) {
    std::vector<std::vector<double>> first;
    for (const Size every : {1, 7}) {
      std::size_t run = 0;
      const Options options{{.check_every = every}, real_double.preconditioner(inverse)};
      with_all_methods(options, [&](const Executor& exec, const Method& method) {
        // Views into wider matrices: an ordinary column, a zero one, a NaN one and a tiny one.
        const Vector b = random_dense<double>(exec, n, 6, 2).columns(1, 4);
        const Vector x = Vector::filled(exec, n, 5, 1).columns(0, 4);
        fill(0, b.column(1));
        fill(not_a_number<double>, b.column(2));
        scale(1e-6, b.column(3));
        const auto solver = method.setup(a.on(exec));
        const SolveResult result = solver.solve(b, x);
        EXPECT_EQ(x.column(1).to_vector(), std::vector<double>(n, 0));
        EXPECT_EQ(result.column(2).status(), Status::not_finite);
        EXPECT_LE(relative_residual(a, b.column(0), x.column(0)), 1e-8);
        EXPECT_LE(relative_residual(a, b.column(3), x.column(3)), 1e-8);
        if (every == 1) first.push_back(x.to_vector());
        EXPECT_TRUE(x.to_vector() == first[run++]);

        // The same solver as an operator, after NaN has been through its workspace.
        solver.apply(b.column(0), x.column(2));
        EXPECT_LE(relative_residual(a, b.column(0), x.column(2)), 1.01e-8);
      });
    }
  }
}

TEST(Recurrences, TakeNewValuesWithoutAllocating) {
  Ledger ledger;
  const Executor counted = reference_executor({recorded(ledger)});
  with_all_methods({{}, Jacobi{}}, [&](const Executor& given, const Method& method) {
    const Executor exec = given.name() == "reference" ? counted : given;
    const Entries<double> next = laplacian<double>(12, -3);
    const Csr<double> a = laplacian<double>(12).on(exec), other = next.on(exec);
    const Vector b = random_dense<double>(exec, 12, 1, 2), x = Vector::zeros(exec, 12, 1);
    auto solver = method.setup(a);
    EXPECT_TRUE(solver.solve(b, x).converged());
    solver.update(other);
    const Size before = ledger.allocations;
    EXPECT_TRUE(solver.solve(b, x).converged());
    EXPECT_EQ(ledger.allocations, before);
    EXPECT_LE(relative_residual(next, b, x), 1e-8);
  });
}

TEST(Recurrences, ServeAsInnerSolvesAndCopyNoVectorToTheHost) {
  const Size n = 1000;
  const Entries<double> a = dominant<double>(n, true, 1);
  const Options few{{.rtol = 0, .max_iterations = 8}, Jacobi{}};
  with_all_methods(few, [&](const Executor& exec, const Method& inner) {
    const Vector b = random_dense<double>(exec, n, 1, 2), x = Vector::zeros(exec, n, 1);
    const auto outer = Gcr{{}, inner}.setup(a.on(exec)), alone = inner.setup(a.on(exec));
    const Size before = detail::context_of(exec).bytes_to_host();
    alone.apply(b, x);
    EXPECT_EQ(alone.solve(b, Vector::zeros(exec, n, 1)).iterations(), 8);
    fill(0, x);
    EXPECT_LE(outer.solve(b, x).iterations(), 4);
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, n * Size{sizeof(double)});
    EXPECT_LE(relative_residual(a, b, x), 1e-8);
  });
}

/// Scales the rows by other factors in each call, and does not tell the solver.
Method varying() {
  return custom<double>("varying", [](const LinOp<double>& p) {
    const auto apply = [calls = std::make_shared<std::uint64_t>()](const Dense<const double>& x,
                                                                   const Vector& y) {
      std::vector<double> values = random_values<double>(x.rows(), ++*calls);
      const std::vector<double> given = x.to_vector();
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = (1.5 + values[i]) * given[i];
      copy(column(y.executor(), values), y);
    };
    return LinOp<double>(p.executor(), {p.rows(), p.cols(), apply});
  });
}

TEST(Flexible, MethodsBearAPreconditionerThatVariesWhereOthersDoNot) {
  const Matrix a = dominant_of(real_double, 80, true);
  const Stop stop{.max_iterations = 300};
  on_each_executor([&](const Executor& exec) {
    const auto run = [&](const Method& method) {
      return real_double.solve(exec, method, a, values_of(real_double, 80)).result;
    };
    const auto gmres = [&](bool flexible, StoredAs basis) {
      return run(Gmres{stop, varying(), {}, 30, true, flexible, basis});
    };
    EXPECT_TRUE(run(Gcr{stop, varying()}).converged());
    for (const StoredAs basis : {StoredAs::full, StoredAs::float32}) {
      EXPECT_TRUE(gmres(true, basis).converged());
      EXPECT_FALSE(gmres(false, basis).converged());
    }
    const SolveResult flexible = run(Fcg{stop, varying()});
    EXPECT_TRUE(flexible.converged());
    EXPECT_LT(flexible.iterations(), run(Cg{stop, varying()}).iterations());
  });
}

TEST(Flexible, GcrAroundAnInnerSolveHasTheTextbooksIterates) {
  const Matrix a = dominant_of(complex_double, 50, true);
  const Values b = values_of(complex_double, 50);
  const auto inner = [&](const Values& r) { return textbook::cg(a, r, textbook::identity, 2); };
  const Gcr method{{.max_iterations = 5}, Cg{{.rtol = 0, .max_iterations = 2}}};
  on_each_executor([&](const Executor& exec) {
    EXPECT_LE(distance(complex_double.solve(exec, method, a, b).x,
                       textbook::gcr(a, b, inner, textbook::identity, 5)),
              1e-12);
  });
}

TEST(Minres, SolvesIndefiniteSystemsWithADefinitePreconditionerOfEitherSign) {
  with_each_type([](const Type& type) {
    Matrix a = dominant_of(type, 60, true);
    for (Triplet<Exact>& entry : a.list) {
      if (entry.row == entry.col && entry.row % 3 == 0) entry.value = -entry.value;
    }
    on_each_executor(
        [check = expect_solved(type, a)](const Executor& exec) { check(exec, Minres{}); });
  });
  // A saddle point, whose first diagonal entry in the Lanczos basis is 0.
  const auto a = by_rows<double>({{2, 0, 1}, {0, 3, 1}, {1, 1, 0}});
  on_each_executor([&](const Executor& exec) {
    for (const double sign : {1, -1}) {
      const Method m = laplacian<double>(3, sign).on(exec);
      EXPECT_TRUE(close(solve<double>(exec, Minres{{}, m}, a, {0, 0, 5}).x, {3, 2, -6}, 1e-7));
    }
    EXPECT_EQ(solve<double>(exec, Minres{}, a, {0, 0, 5}).result.iterations(), 3);
  });
}

TEST(Idr, EndsWithinNPlusNOverSIterations) {
  Matrix a = with_row_lengths<Exact>(std::vector<Size>(12, 12), 12, 1);
  for (const Size s : {2, 4, 5, 12, 1000}) {
    on_each_executor([&](const Executor& exec) {
      const Outcome found = complex_double.solve(exec, Idr{.stop = {.rtol = 1e-6}, .s = s}, a,
                                                 values_of(complex_double, 12));
      EXPECT_TRUE(found.result.converged());
      EXPECT_GE(found.result.iterations(), 12);
      EXPECT_LE(found.result.iterations(), 12 + 12 / s);
    });
  }
}

TEST(Idr, SolvesASkewSystemOnWhichAMinimalStepIsZero) {
  Entries<double> a{10, 10};
  for (Size i = 1; i < 10; ++i) a.list.insert(a.list.end(), {{i, i - 1, 1}, {i - 1, i, -1}});
  on_each_executor([&](const Executor& exec) {
    EXPECT_LE(solve(exec, Idr{}, a, random_values<double>(10, 1)).relative_residual, 1e-8);
  });
}

// Without the refresh of its vectors it takes over twice as many iterations as CG.
TEST(PipelinedCg, KeepsUpWithCgOnAnIllConditionedMatrix) {
  Entries<double> a{90, 90};
  for (Size i = 0; i < 90; ++i) a.list.push_back({i, i, std::pow(1e-6, double(i) / 89)});
  const std::vector<double> b(90, 1);
  on_each_executor([&](const Executor& exec) {
    const Stop stop{.max_iterations = 10'000};
    const Size of_cg = solve(exec, Cg{stop}, a, b).result.iterations();
    const Method identity = LinOp<double>(Identity<double>(exec, 90));
    for (const Method& m : {Method(), identity}) {
      const SolveResult result = solve(exec, PipelinedCg{stop, m}, a, b).result;
      EXPECT_TRUE(result.converged());
      EXPECT_LE(result.iterations(), 2 * of_cg);
    }
  });
}

TEST(PipelinedCg, KeepsUpWithCgInSinglePrecision) {
  on_each_executor([](const Executor& exec) {
    const Csr<float> a = poisson2d<float>(exec, 64);
    const auto b = Dense<float>::zeros(exec, a.rows(), 1);
    a.apply(Dense<float>::filled(exec, a.rows(), 1, 1), b);
    const auto run = [&](const Method& method) {
      return method.setup(a).solve(b, Dense<float>::zeros(exec, a.rows(), 1));
    };
    const SolveResult result = run(PipelinedCg{});
    EXPECT_TRUE(result.converged());
    EXPECT_LE(result.iterations(), run(Cg{}).iterations() + 10);
  });
}

TEST(NarrowBasis, TakesHalfTheMemoryAndStillReachesDoublePrecision) {
  const Entries<double> a = dominant<double>(1000, false, 1);
  const std::vector<double> b = random_values<double>(1000, 2);
  const Gmres full{.stop = {.rtol = 1e-14}, .preconditioner = Jacobi{}, .restart = 60};
  Gmres narrow = full;
  narrow.basis = StoredAs::float32;
  on_each_executor([&](const Executor& exec) {
    const Solved<double> s = solve(exec, narrow, a, b);
    EXPECT_LE(s.relative_residual, 1e-14);
    EXPECT_LE(s.result.iterations(), solve(exec, full, a, b).result.iterations() + 4);
  });
  const auto largest_block = [&](const Gmres& method) {
    Ledger ledger;
    const Executor exec = reference_executor({recorded(ledger)});
    const auto solver = method.setup(a.on(exec));
    solver.apply(column(exec, b), Vector::zeros(exec, 1000, 1));
    std::size_t bytes = 0;
    for (const auto& block : ledger.live) bytes = (std::max)(bytes, block.second);
    return double(bytes);
  };
  EXPECT_LE(largest_block(narrow), 0.55 * largest_block(full));
}

#if defined(ROWAN_HAVE_OMP)
TEST(Recurrences, AnyNumberOfThreadsGivesTheSameBits) {
  const Entries<double> a = laplacian<double>(12'301);
  const std::vector<double> b = random_values<double>(a.rows, 2);
  with_all_methods({{.max_iterations = 6}, Jacobi{}},
                   [&](const Executor& exec, const Method& method) {
                     if (exec.name() != "omp") return;
                     EXPECT_TRUE(solve(omp_executor({.threads = 3}), method, a, b).x.to_vector() ==
                                 solve(omp_executor({.threads = 1}), method, a, b).x.to_vector());
                   });
}
#endif

}  // namespace
}  // namespace rowan::test::krylov
