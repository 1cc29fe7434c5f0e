#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/base/executor.hpp"
#include "test/cholesky/cases.hpp"
#include "test/ledger.hpp"

namespace rowan::test::definite {
namespace {

const Lu in_given_order{.ordering = Ordering::natural};

/// Random values on a graph and on the diagonal, none of which dominates. With `lopsided`, a third
/// of the mirror images are left out, and the rows are shuffled.
Matrix general_on(const Shape& shape, const Place& place, bool lopsided, std::uint64_t seed = 1) {
  std::mt19937_64 bits(seed);
  std::vector<Size> rows(std::size_t(shape.vertices));
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t k = rows.size(); lopsided && k > 1; --k)
    std::swap(rows[k - 1], rows[bits() % k]);
  Matrix a{shape.vertices, shape.vertices};
  for (Size v = 0; v < a.rows; ++v) a.list.push_back({rows[v], v, {}});
  for (const auto& [v, w] : shape.edges) {
    const std::uint64_t left_out = lopsided ? bits() % 6 : 2;
    if (left_out != 0) a.list.push_back({rows[v], w, {}});
    if (left_out != 1) a.list.push_back({rows[w], v, {}});
  }
  const Vectors values = place.random(std::ssize(a.list), seed);
  for (std::size_t k = 0; k < values.size(); ++k) {
    a.list[k].value = values[k] + std::copysign(0.25, values[k].real());
  }
  return a;
}

/// Whether one substitution has a backward error of at most so many ε.
testing::AssertionResult inverts(const Place& place, Subject& subject, const Matrix& a,
                                 double epsilons = 2000, Size cols = 1) {
  const Vectors b = place.random(a.rows * cols);
  const double error = backward_error(a, b, subject.apply(b, cols), cols) / place.epsilon;
  if (error <= epsilons) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the error is " << error << " ε\n" << subject.description();
}

Size lu_entries(const Subject& subject) { return figure_before("entries", subject.description()); }
Size kept_updates(const Subject& subject) {
  return figure_before("updates", subject.description());
}
Size exchanges(const Subject& subject) {
  return figure_before("pivots from", subject.description());
}

/// The row of the NumericalError that set-up throws, which must have these words.
Size refused_row(const Place& place, const Matrix& a, const std::vector<std::string>& words) {
  Size row = -1;
  const auto setup = [&] {
    try {
      place.setup(Lu{}, a);
    } catch (const NumericalError& error) {
      row = error.row();
      throw;
    }
  };
  EXPECT_TRUE(throws<NumericalError>(setup, words));
  return row;
}

void in_double(const std::function<void(const Place&)>& body) {
  everywhere([&](const Place& place) {
    if (!place.is_complex && place.epsilon < 1e-10) body(place);
  });
}

TEST(Lu, InvertsMatricesOfEveryShape) {
  everywhere([](const Place& place) {
    for (const Shape& shape : {clique(1), clique(2), clique(140), star(70), grid(65, 1, 1),
                               grid(6, 6, 5), random_graph(200, 300, 2), Shape{"diagonal", 64}}) {
      for (const bool lopsided : {false, true}) {
        SCOPED_TRACE(shape.name + " of " + std::to_string(shape.vertices));
        const Matrix a = general_on(shape, place, lopsided);
        EXPECT_TRUE(inverts(place, *place.setup(Lu{}, a), a, 2000, a.rows > 100 ? 1 : 3));
      }
    }
  });
}

TEST(Lu, InvertsRandomMatricesWithEveryOption) {
  in_double([](const Place& place) {
    const Ordering orderings[] = {Ordering::automatic, Ordering::natural, Ordering::rcm,
                                  Ordering::nested_dissection};
    Size exchanged = 0;
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
      SCOPED_TRACE(seed);
      const Size n = 3 + 3 * Size(seed);
      const Matrix a =
          general_on(random_graph(n, n * Size(1 + seed % 5), seed), place, seed % 7 < 4, seed);
      const Lu method{.ordering = orderings[seed % 4],
                      .pivot_threshold = seed % 3 == 0   ? 1
                                         : seed % 3 == 1 ? 0.5
                                                         : 0.1};
      const auto subject = place.setup(method, a);
      EXPECT_TRUE(inverts(place, *subject, a, seed % 3 == 0 ? 50 : 2000));
      exchanged += exchanges(*subject);
      // The pattern has room for every product, or this would drop one.
      subject->update(scaled(a, -3));
      EXPECT_EQ(kept_updates(*subject), 1);
      EXPECT_TRUE(inverts(place, *subject, scaled(a, -3)));
    }
    EXPECT_GT(exchanged, 100);
  });
}

TEST(Lu, GivesKnownAnswers) {
  everywhere([](const Place& place) {
    const auto solution = [&](const Matrix& a, const Vectors& b) {
      return place.setup(Lu{}, a)->apply(b, 1);
    };
    EXPECT_EQ(solution(by_rows<Exact>({{0, 2}, {4, 0}}), {4, 4}), (Vectors{1, 2}));
    EXPECT_EQ(solution(by_rows<Exact>({{2, 1}, {3, 0}}), {4, 3}), (Vectors{1, 2}));
    EXPECT_EQ(solution(by_rows<Exact>({{4, 0, 0}, {-1, 4, 0}, {0, -1, 4}}), {4, 7, 10}),
              (Vectors{1, 2, 3}));
    Vectors x;
    EXPECT_TRUE(place.setup(Lu{}, Matrix{})->solve({}, x, 1).converged());
  });
}

TEST(Lu, TakesADiagonalEntryThatMeetsTheThreshold) {
  in_double([](const Place& place) {
    // The second pivot is 1/32, above an entry of 1/2.
    const Matrix a = by_rows<Exact>({{1, 1, 0}, {31. / 32, 1, 0.5}, {0, 0.5, 1}});
    const auto exchanges_at = [&](double threshold) {
      const auto subject =
          place.setup(Lu{.ordering = Ordering::natural, .pivot_threshold = threshold}, a);
      EXPECT_TRUE(inverts(place, *subject, a, 50));
      return exchanges(*subject);
    };
    EXPECT_EQ(exchanges_at(0), 0);
    EXPECT_EQ(exchanges_at(0.0625), 0);
    EXPECT_EQ(exchanges_at(0.063), 2);
    for (const double threshold : {-0.1, 1.1, std::nan("")}) {
      EXPECT_TRUE(throws<ArgumentError>([&] { exchanges_at(threshold); }, {"pivot_threshold"}));
    }
  });
}

TEST(Lu, CausesNoFillWhereNoneIsNeeded) {
  in_double([](const Place& place) {
    Matrix triangle = general_on(random_graph(300, 900, 1), place, false);
    std::erase_if(triangle.list, [](const auto& e) { return e.col > e.row; });
    for (auto& e : triangle.list) e.row = e.row * 7 % 300;
    for (const Matrix& a : {triangle, matrix_on(shuffled(star(300)), false)}) {
      EXPECT_EQ(lu_entries(*place.setup(Lu{}, a)), std::ssize(a.list));
    }
  });
}

TEST(Lu, KeepsTheRowsOfASaddlePointInPlace) {
  in_double([](const Place& place) {
    // A flow on each edge, which is conserved at each vertex but the first.
    const Shape net = grid(6, 6, 6);
    const Size flows = std::ssize(net.edges);
    Matrix a{flows + net.vertices - 1, flows + net.vertices - 1};
    for (Size k = 0; k < flows; ++k) {
      a.list.push_back({k, k, 1});
      for (const auto& [v, sign] :
           {std::pair(net.edges[k].first, 1.0), std::pair(net.edges[k].second, -1.0)}) {
        if (v == 0) continue;
        a.list.push_back({k, flows + v - 1, sign});
        a.list.push_back({flows + v - 1, k, sign});
      }
    }
    const auto subject = place.setup(Lu{}, a);
    EXPECT_TRUE(inverts(place, *subject, a));
    EXPECT_NE(subject->description().find("own diagonal"), std::string::npos);
  });
}

TEST(Lu, OrdersForAnyPivotsOnceTheDiagonalHasFailed) {
  in_double([](const Place& place) {
    // A path whose every other pivot cancels, so that a dense last row takes its place.
    const Size n = 900;
    Matrix a{n, n};
    for (Size k = 0; k + 1 < n; ++k) {
      a.list.push_back({k, k, 1});
      a.list.push_back({n - 1, k, 0.5 + 0.25 * std::sin(double(k * k))});
      a.list.push_back({k, n - 1, 0.5 + 0.25 * std::cos(double(k * k))});
      if (k + 2 < n) a.list.push_back({k + 1, k, k % 2 == 0 ? 0.999 : 0.01});
      if (k + 2 < n) a.list.push_back({k, k + 1, k % 2 == 0 ? 0.999 : 0.01});
    }
    a.list.push_back({n - 1, n - 1, 1});
    const auto subject = place.setup(in_given_order, a);
    EXPECT_TRUE(inverts(place, *subject, a));
    EXPECT_NE(subject->description().find("of the columns"), std::string::npos);
    EXPECT_LT(lu_entries(*subject), 100 * n);
  });
}

TEST(Lu, IsIndifferentToTheScaleOfRowsAndColumns) {
  everywhere([](const Place& place) {
    const int far = place.epsilon > 1e-10 ? 40 : 400;
    const Matrix plain = general_on(grid(5, 4, 1), place, true);
    const Vectors b = place.random(plain.rows);
    // The second has scales that drift too far apart to be used.
    for (const int spread : {far / 4, far}) {
      const auto row_scale = [&](Size row) { return std::ldexp(1.0, far * int(row % 3 - 1)); };
      const auto col_scale = [&](Size col) { return std::ldexp(1.0, spread * int(col % 3 - 1)); };
      Matrix a = plain;
      for (auto& e : a.list) e.value *= row_scale(e.row) * col_scale(e.col);
      Vectors scaled_b = b;
      for (Size k = 0; k < a.rows; ++k) scaled_b[k] *= row_scale(k);
      Vectors x = place.setup(Lu{}, a)->apply(scaled_b, 1);
      for (Size k = 0; k < a.rows; ++k) x[k] *= col_scale(k);
      EXPECT_LE(backward_error(plain, b, x), 2000 * place.epsilon) << spread;
    }
  });
}

TEST(Lu, SolvesAChainWhoseScalesWouldOverflow) {
  everywhere([](const Place& place) {
    const Size n = 1500;
    Matrix a{n, n};
    Vectors b(n, 0.0);
    for (Size k = 0; k < n; ++k) {
      a.list.push_back({k, k, 1});
      if (k > 0) a.list.push_back({k, k - 1, -4});
      b[k] = k > 0 ? -3 : 1;
    }
    EXPECT_EQ(place.setup(Lu{}, a)->apply(b, 1), Vectors(n, 1.0));
  });
}

TEST(Lu, NamesTheRowOfWhatItRefuses) {
  everywhere([](const Place& place) {
    const auto row = [&](const std::vector<Vectors>& rows, const std::vector<std::string>& words) {
      return refused_row(place, by_rows<Exact>(rows), words);
    };
    EXPECT_EQ(row({{1, 2, 3}, {0, 0, 0}, {4, 5, 7}}, {"lu: ", "structurally", "row 1", "Lsmr"}), 1);
    EXPECT_EQ(row({{1, 2, 0}, {3, 1, 0}, {4, 5, 0}}, {"structurally", "column 2"}), 2);
    EXPECT_GE(row({{1, 2, 3}, {1, 0, 0}, {4, 0, 0}}, {"2 rows", "only 1 column"}), 1);
    EXPECT_EQ(row({{1, 2}, {std::nan(""), 1}}, {"row 1, column 0", "not finite"}), 1);
    EXPECT_EQ(row({{1, HUGE_VAL}, {2, 1}}, {"row 0, column 1", "not finite"}), 0);
    EXPECT_GE(row({{1, 0, 0}, {0, 1, 2}, {0, 2, 4}}, {"singular", "pivot of row", "Lsmr"}), 1);
    EXPECT_GE(row({{1, 1}, {1, 1 + 2 * place.epsilon}}, {"singular"}), 0);
    EXPECT_EQ(refused_row(place, {2, 2, {{0, 0, 1}, {1, 1, 0}}}, {"structurally"}), 1);
    const Matrix nearly = by_rows<Exact>({{1, 1}, {1, 1 + 16 * place.epsilon}});
    EXPECT_TRUE(inverts(place, *place.setup(Lu{}, nearly), nearly, 4));
  });
}

TEST(Lu, NeverConvergesWhereThereIsNoSolution) {
  everywhere([](const Place& place) {
    // Rounding leaves a last pivot that may pass for a true one.
    for (const Matrix& a : {by_rows<Exact>({{3, 1, 7}, {1, 5, 2}, {4, 6, 9}}),
                            by_rows<Exact>({{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}})}) {
      Vectors x(3);
      try {
        EXPECT_FALSE(place.setup(Lu{}, a)->solve({1, 1, 5}, x, 1).converged());
      } catch (const NumericalError& error) {
        EXPECT_NE(std::string(error.what()).find("singular"), std::string::npos);
      }
    }
  });
}

TEST(Lu, RefusesFillThatCannotFitBeforeItComputes) {
  // The hub comes first, which makes the factors dense.
  const Size n = 70000;
  std::vector<Triplet<float>> entries{{0, 0, 1}};
  for (Size k = 1; k < n; ++k) entries.insert(entries.end(), {{k, k, 1}, {0, k, 1}, {k, 0, 1}});
  on_each_executor([&](const Executor& exec) {
    const auto a = Csr<float>::from_triplets(exec, n, n, entries);
    EXPECT_TRUE(throws<AllocationError>([&] { in_given_order.setup(a); }, {"4900000000", "Ilut"}));
  });
}

TEST(Lu, UpdateKeepsGoodPivotsAndReplacesBadOnes) {
  everywhere([](const Place& place) {
    // A host refactors the first by rows, and the second by supernodes.
    for (const Shape& shape : {grid(7, 7, 1), clique(150)}) {
      SCOPED_TRACE(shape.name);
      if (shape.vertices > 100 && place.is_complex == (place.epsilon < 1e-10)) continue;
      for (const double factor : {0x1p-20, 0.0}) {
        const auto subject = place.setup(Lu{}, matrix_on(shape, place.is_complex, 1));
        const Matrix a = matrix_on(shape, place.is_complex, 2);
        subject->update(a);
        EXPECT_EQ(kept_updates(*subject), 1);
        EXPECT_TRUE(inverts(place, *subject, a, 50));
        Matrix hollow = general_on(shape, place, false);
        for (Size k = 0; k < a.rows; ++k) hollow.list[k].value *= k == a.rows / 2 ? 1 : factor;
        subject->update(hollow);
        EXPECT_EQ(kept_updates(*subject), 0);
        EXPECT_TRUE(inverts(place, *subject, hollow));
      }
    }
  });
}

TEST(Lu, AFailedUpdateLosesNothing) {
  everywhere([](const Place& place) {
    const Matrix a = by_rows<Exact>({{9, 1, 2}, {1, 5, 2}, {1, 2, 9}});
    const auto subject = place.setup(Lu{}, a);
    const Vectors b = place.random(3), before = subject->apply(b, 1);
    const auto update = [&](const std::vector<Vectors>& rows) {
      return [&subject, other = by_rows<Exact>(rows)] { subject->update(other); };
    };
    EXPECT_TRUE(throws<NumericalError>(update({{2, 2, 2}, {1, 5, 2}, {4, 4, 4}}), {"singular"}));
    EXPECT_TRUE(
        throws<NumericalError>(update({{9, 1, HUGE_VAL}, {1, 5, 2}, {1, 2, 9}}), {"row 0"}));
    EXPECT_TRUE(throws<ArgumentError>(update({{9, 1, 0}, {1, 5, 2}, {1, 2, 9}}), {"pattern"}));
    EXPECT_EQ(subject->apply(b, 1), before);
    Vectors x(3);
    EXPECT_TRUE(subject->solve(b, x, 1).converged());
  });
}

TEST(Lu, SurvivesEveryAllocationThatFailsInAnUpdate) {
  Ledger ledger;
  for (const Executor& exec : host_executors(recorded(ledger))) {
    const auto a = by_rows<double>({{4, 1}, {1, 4}}).on(exec);
    const auto swapped = by_rows<double>({{0x1p-30, 1}, {1, 0x1p-30}}).on(exec);
    const auto b = column<double>(exec, {5, 5}), x = column<double>(exec, {0, 0});
    Solver<double> solver = Lu{}.setup(a);
    for (Size k = 0;; ++k) {
      ledger.failing = ledger.allocations + k;
      const bool failed = throws<AllocationError>([&] { solver.update(swapped); });
      ledger.failing = -1;
      solver.apply(b, x);
      ASSERT_TRUE(close<double>(x, std::vector(2, failed ? 1.0 : 5.0), 1e-8)) << k;
      if (failed) continue;
      EXPECT_GT(k, 5);
      break;
    }
  }
}

TEST(Lu, SolvesByRefinementAndServesAsAPreconditioner) {
  everywhere([](const Place& place) {
    const Matrix a = matrix_on(grid(6, 5, 2), place.is_complex);
    Vectors b = place.random(2 * a.rows);
    for (Size row = 0; row < a.rows; ++row) b[2 * row] = 0;
    for (const Method& method : {Method(Lu{}), Method(Gmres{.preconditioner = Lu{}}),
                                 Method(Reordered{Lu{}}), Method(Cg{.preconditioner = Lu{}})}) {
      const auto subject = place.setup(method, a);
      Vectors x(b.size());
      const SolveResult result = subject->solve(b, x, 2);
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(result.iterations(), 1);
      EXPECT_LE(backward_error(a, b, x, 2), 50 * place.epsilon);
      EXPECT_EQ(subject->solve(b, x, 2).iterations(), 0);
    }
  });
}

TEST(Lu, OffersItsAdjoint) {
  everywhere([](const Place& place) {
    if (!place.is_complex || place.epsilon > 1e-10) return;
    Matrix a = general_on(random_graph(60, 150, 1), place, true);
    for (auto& e : a.list) e.value *= double(1 + e.row * e.row) / double(1 + e.col);
    Solver<Exact> solver = Lu{}.setup(a.on(place.exec));
    const LinOp<Exact> adjoint = solver.adjoint().value();
    const Vectors b = place.random(a.rows);
    const auto x = column(place.exec, b);
    for (int round = 0; round < 2; ++round) {
      Matrix mirrored = a;
      for (auto& e : mirrored.list) e = {e.col, e.row, std::conj(e.value)};
      adjoint.apply(column(place.exec, b), x);
      EXPECT_LE(backward_error(mirrored, b, x.to_vector()), 2000 * place.epsilon);
      a = scaled(a, 3);
      solver.update(a.on(place.exec));
    }
  });
}

TEST(Lu, StaysOnTheExecutorAndRepeatsItsBits) {
  on_each_executor([](const Executor& exec) {
    const auto a = convection_diffusion3d<double>(exec, 12);
    const Dense<double> b = random_dense<double>(exec, a.rows(), 2, 1);
    const auto solution = [&] {
      Solver<double> solver = Lu{}.setup(a);
      const auto x = Dense<double>::zeros(exec, a.rows(), 2);
      const Size before = detail::context_of(exec).bytes_to_host();
      solver.apply(b, x);
      EXPECT_EQ(detail::context_of(exec).bytes_to_host(), before);
      fill(0.0, x);
      solver.update(a);
      EXPECT_TRUE(solver.solve(b, x).converged());
      EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, a.rows() * 4);
      return x.to_vector();
    };
    EXPECT_TRUE(solution() == solution());
  });
}

TEST(Lu, SolvesRealMatrices) {
  const auto folder = shared_folder("matrices");
  if (!folder) GTEST_SKIP() << "there is no shared data";
  for (const char* name : {"west0479", "rajat19", "adder_dcop_05", "hangGlider_2", "young1c",
                           "mhd1280b", "lnsp3937", "circuit_3"}) {
    SCOPED_TRACE(name);
    std::optional<Csr<Exact>> read;
    try {
      read = read_csr<Exact>(reference(), *folder + '/' + name + ".mtx.gz");
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    const Size n = read->rows();
    const auto b = Dense<Exact>::zeros(reference(), n, 1);
    read->apply(column(reference(), Vectors(std::size_t(n), 1.0)), b);
    on_each_executor([&](const Executor& exec) {
      const auto x = Dense<Exact>::zeros(exec, n, 1);
      const SolveResult result = Lu{}.setup(read->to(exec)).solve(b.to(exec), x);
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(result.iterations(), 1);
    });
  }
}

}  // namespace
}  // namespace rowan::test::definite
