// What every method promises, for each name that a configuration can hold.
#include <map>

#include "test/ledger.hpp"
#include "test/preconditioner/rig.hpp"

namespace rowan::test {
namespace {

/// The kind of matrix that a method is tried on.
enum class Suits { general, hermitian, triangular, singular };

struct Tool {
  Suits suits = Suits::general;
  /// More of its JSON object.
  std::string keys{};
};

/// A name that is not listed takes a general matrix with its defaults.
Tool tool_named(const std::string& name) {
  const std::string gmres = R"(, "method": {"type": "gmres", "preconditioner": "jacobi"})";
  const std::map<std::string, Tool> tools = {
      {"cg", {Suits::hermitian}},
      {"fcg", {Suits::hermitian}},
      {"pipelined-cg", {Suits::hermitian}},
      {"minres", {Suits::hermitian}},
      {"chebyshev", {Suits::hermitian}},
      {"bicg", {Suits::general, R"(, "preconditioner": "ssor")"}},
      {"refinement", {Suits::general, R"(, "preconditioner": "jacobi")"}},
      {"ic", {Suits::hermitian}},
      {"paric", {Suits::hermitian}},
      {"triangular", {Suits::triangular}},
      {"cholesky", {Suits::hermitian}},
      {"reordered", {Suits::general, gmres}},
      {"matched", {Suits::general, gmres}},
      {"equilibrated", {Suits::general, gmres}},
      {"precision", {Suits::general, gmres}},
      {"null-space", {Suits::singular, R"(, "method": "cg")"}}};
  const auto found = tools.find(name);
  return found == tools.end() ? Tool{} : found->second;
}

/// Near enough to the identity for an iteration with no preconditioner at all; or, if singular, the
/// Laplacian of a well connected graph. The seed changes the values and not the pattern.
Model toolbox_matrix(Suits suits, Size n, std::uint64_t seed) {
  const Values random = random_values<Exact>(4 * n, seed);
  Model a{n, n};
  for (Size i = 0; i < n; ++i) {
    if (suits != Suits::singular) a.list.push_back({i, i, 1 + 0.2 * random[4 * i].real()});
    for (Size k = 1; k < 3; ++k) {
      const Exact value = 0.06 * random[4 * i + k];
      if (suits == Suits::singular) {
        const Size j = (i * (k == 1 ? 1 : 7) + k) % n;
        const double weight = value.real() > 0 ? 0.25 : 0.5;
        a.list.insert(a.list.end(),
                      {{i, i, weight}, {j, j, weight}, {i, j, -weight}, {j, i, -weight}});
      } else if (const Size j = i - k * k; j >= 0) {
        a.list.push_back({i, j, value});
        if (suits == Suits::triangular) continue;
        a.list.push_back(
            {j, i, suits == Suits::hermitian ? std::conj(value) : 0.06 * random[4 * i + 3]});
      }
    }
  }
  return a;
}

/// A system with a known answer, whose column 1 is zero if it has one.
struct Exercise {
  Exercise(const Setting& s, Suits suits, Size n, Size columns, std::uint64_t seed)
      : a(s.rounded(toolbox_matrix(suits, n, seed))), cols(columns), x(s.random(n * cols, seed)) {
    for (Size k = 0; k < n * cols; ++k) {
      if (k % cols == 1) x[k] = 0;
      // Each column sums to zero, as the solution of the singular system does.
      if (k / cols % 2 == 1) x[k] = -x[k - cols];
    }
    b = s.rounded(product(a, x, cols).values);
  }

  /// The largest ‖b − A found‖ / ‖b‖ among the columns. A zero column has to be met exactly.
  double residual_of(const Values& found) const {
    const Values ax = product(a, found, cols).values;
    double worst = 0;
    for (Size j = 0; j < cols; ++j) {
      double error = 0, scale = 0;
      for (Size k = j; k < std::ssize(b); k += cols) {
        error += std::norm(b[k] - ax[k]);
        scale += std::norm(b[k]);
      }
      const double relative = error == 0 ? 0 : std::sqrt(error / scale);
      if (std::isnan(relative)) return relative;
      worst = (std::max)(worst, relative);
    }
    return worst;
  }

  /// Solves from zero, and checks the answer and what is said about it.
  void check(const Setting& s, Rig& rig, const char* stage) const {
    SCOPED_TRACE(stage);
    Values found(x.size());
    const SolveResult result = rig.solve(b, found, cols);
    const double goal = s.is_single ? 1e-5 : 1e-8;
    EXPECT_TRUE(result.converged()) << to_string(result.status());
    const double residual = residual_of(found);
    EXPECT_LE(residual, goal + 4 * s.epsilon());
    EXPECT_NEAR(result.relative_residual(), residual, 4 * s.epsilon());
    EXPECT_TRUE(agrees(found, x, 100 * goal));
    if (cols > 1) {
      EXPECT_EQ(result.column(1).iterations(), 0);
    }
  }

  Model a;
  Size cols;
  Values x;
  Values b;
};

class Toolbox : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      method = from_json(json);
    } catch (const UnsupportedError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  const Tool tool = tool_named(GetParam());
  const std::string json = R"({"type": ")" + GetParam() + '"' + tool.keys + "}";
  Method method;
};

TEST_P(Toolbox, SolvesNestsAndUpdates) {
  const Method outer =
      from_json(R"({"type": "gmres", "flexible": true, "preconditioner": )" + json + "}");
  in_each_setting([&](const Setting& s) {
    const Exercise first(s, tool.suits, 36, 3, 1), next(s, tool.suits, 36, 1, 2);
    const auto rig = s.setup(method, first.a);
    // In single precision, a Precision gives way to the method in it.
    const std::string name = s.is_single && GetParam() == "precision" ? "gmres" : GetParam();
    EXPECT_TRUE(rig->description().starts_with(name)) << rig->description();
    first.check(s, *rig, "alone");
    EXPECT_LT(first.residual_of(rig->apply(first.b, 3)), 0.4);

    Values guess = first.x;
    const SolveResult exact = rig->solve(first.b, guess, 3);
    EXPECT_TRUE(exact.converged());
    EXPECT_EQ(exact.iterations(), 0);
    EXPECT_TRUE(agrees(guess, first.x, 4 * s.epsilon()));

    // A stale preconditioner would still converge, so it is held against a new one.
    rig->update(next.a);
    next.check(s, *rig, "updated");
    const double fresh = next.residual_of(s.setup(method, next.a)->apply(next.b, 1));
    EXPECT_LE(next.residual_of(rig->apply(next.b, 1)), 1.2 * fresh + 1e-3);

    const auto nested = s.setup(outer, first.a);
    first.check(s, *nested, "nested");
    nested->update(next.a);
    next.check(s, *nested, "nested and updated");
  });
}

TEST_P(Toolbox, SolvesAtAnyScaleOfB) {
  on_each_executor([&](const Executor& exec) {
    const Setting s{exec, false, false};
    const Exercise exercise(s, tool.suits, 36, 1, 1);
    const auto rig = s.setup(method, exercise.a);
    for (const double scale : {1e-170, 1e170}) {
      Values b = exercise.b, x(36);
      for (Exact& value : b) value *= scale;
      EXPECT_TRUE(rig->solve(b, x, 1).converged()) << scale;
      for (Exact& value : x) value /= scale;
      EXPECT_TRUE(agrees(x, exercise.x, 1e-6)) << scale;
    }
  });
}

TEST_P(Toolbox, ANanSpoilsOnlyItsColumnAndAFailedUpdateLosesNothing) {
  on_each_executor([&](const Executor& exec) {
    const Setting s{exec, false, false};
    const Exercise exercise(s, tool.suits, 36, 3, 1);
    const auto rig = s.setup(method, exercise.a);
    Values b = exercise.b, x(b.size());
    b[5] = std::nan("");
    const SolveResult result = rig->solve(b, x, 3);
    EXPECT_TRUE(result.column(0).converged()) << to_string(result.column(0).status());
    EXPECT_EQ(to_string(result.column(2).status()), "not_finite");
    exercise.check(s, *rig, "after a NaN in b");

    Model bad = exercise.a;
    bad.list[20].value = std::nan("");
    if (!throws<Error>([&] { rig->update(bad); })) {
      x.assign(x.size(), 0);
      EXPECT_EQ(to_string(rig->solve(exercise.b, x, 3).status()), "not_finite");
      rig->update(exercise.a);
    }
    exercise.check(s, *rig, "after a NaN in A");
  });
}

TEST_P(Toolbox, AnUpdateThatRunsOutOfMemoryLeavesItUsable) {
  Ledger ledger;
  const Executor exec = reference_executor({recorded(ledger)});
  const Setting s{exec, true, false};
  const Exercise first(s, tool.suits, 12, 1, 1), next(s, tool.suits, 12, 1, 2);
  const Csr<Exact> a = next.a.on(exec);
  auto solver = method.setup(first.a.on(exec));
  bool failed = true;
  for (Size k = 0; failed; ++k) {
    ledger.failing = ledger.allocations + k;
    failed = throws<AllocationError>([&] { solver.update(a); });
    ledger.failing = -1;
    const Exercise& current = failed ? first : next;
    const auto x = Dense<Exact>::zeros(exec, 12, 1);
    EXPECT_TRUE(solver.solve(column(exec, current.b), x).converged()) << k;
    EXPECT_TRUE(agrees(x.to_vector(), current.x, 1e-6)) << k;
  }
}

TEST_P(Toolbox, SolvesAnEmptySystem) {
  on_each_executor([&](const Executor& exec) {
    const auto rig = Setting{exec, false, false}.setup(method, {});
    rig->update({});
    Values x;
    EXPECT_TRUE(rig->solve({}, x, 2).converged());
  });
}

TEST_P(Toolbox, CopiesNoMatrixOrVectorToTheHost) {
  const Size n = 3000;
  for (const Executor& exec : executors_with_vault()) {
    if (exec.is_host()) continue;
    SCOPED_TRACE(exec.name());
    const Setting s{exec, false, false};
    const Exercise exercise(s, tool.suits, n, 1, 3);
    const auto rig = s.setup(method, exercise.a);
    exercise.check(s, *rig, "large");
    // Less than a vector of floats or indices.
    EXPECT_GT(rig->fetched, 0);
    EXPECT_LT(rig->fetched, 4 * n);
    rig->apply(exercise.b, 1);
    EXPECT_LT(rig->fetched, 4 * n);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Toolbox, testing::ValuesIn(method_names()),
                         [](const testing::TestParamInfo<std::string>& named) {
                           std::string name = named.param;
                           std::replace(name.begin(), name.end(), '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace rowan::test
