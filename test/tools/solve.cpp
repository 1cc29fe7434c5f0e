#include <cmath>
#include <csignal>
#include <fstream>
#include <sstream>

#include "test/tools/harness.hpp"
#include "tools/command.hpp"

namespace rowan::test {
namespace {

const std::string tridiagonal =
    "coordinate real symmetric\n3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n";
const std::string diagonal = "coordinate real general\n3 3 3\n1 1 1\n2 2 2\n3 3 3\n";

class Solve : public CommandTest {
 protected:
  /// Solves into x.mtx. An empty `b` leaves --rhs out.
  Outcome solve(const Executor& exec, const std::string& a, const std::string& b,
                std::vector<std::string> args = {}) {
    args.insert(args.begin(), {"solve", matrix("a.mtx", a), "--json", "--executor", exec.name(),
                               "--out", path("x.mtx")});
    if (!b.empty()) args.insert(args.end(), {"--rhs", matrix("b.mtx", b)});
    return command(args);
  }

  /// Returns "solver preconditioner".
  std::string expect_solution(const std::string& a, const std::string& b, const Values& x,
                              const std::vector<std::string>& args = {}) {
    std::string method;
    on_each_executor([&](const Executor& exec) {
      const Outcome outcome = solve(exec, a, b, args);
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(outcome.err, "");
      EXPECT_EQ(outcome.text("status"), "converged");
      EXPECT_EQ(outcome.text("executor"), exec.name());
      EXPECT_LE(outcome.number("relative_residual"), 1e-8);
      EXPECT_GT(outcome.number("setup_seconds"), 0);
      EXPECT_GT(outcome.number("solve_seconds"), 0);
      expect_array("x.mtx", x);
      method = outcome.text("solver") + " " + outcome.text("preconditioner");
    });
    return method;
  }
};

TEST_F(Solve, UsesTheNamedMethod) {
  for (const std::string solver : {"cg", "bicgstab", "gmres", "fgmres", "minres", "idr"}) {
    for (const std::string preconditioner : {"none", "jacobi"}) {
      EXPECT_EQ(expect_solution(tridiagonal, "array real general\n3 1\n0\n0\n4\n", {1, 2, 3},
                                {"--solver", solver, "--preconditioner", preconditioner}),
                (solver + " ").append(preconditioner));
    }
  }
  EXPECT_EQ(expect_solution(tridiagonal, "", {1, 1, 1}, {"--solver", "amg", "--option", "cycle=w"}),
            "amg amg");
}

TEST_F(Solve, ChoosesByTheValuesAndNotByTheBanner) {
  const auto choice = [&](const std::string& field, const std::string& entries) {
    return expect_solution("array " + field + " general\n2 2\n" + entries, "", {1, 1});
  };
  EXPECT_EQ(choice("real", "2\n1\n1\n3\n"), "cg jacobi");
  EXPECT_EQ(choice("real", "-2\n1\n1\n-3\n"), "cg jacobi");
  EXPECT_EQ(choice("real", "2\n1\n1.0000000000000002\n3\n"), "cg jacobi");
  EXPECT_EQ(choice("real", "2\n1\n1\n-3\n"), "lu none");
  EXPECT_TRUE(choice("real", "4\n-1\n0\n4\n").starts_with("bicgstab"));
  EXPECT_EQ(choice("real", "0\n1\n1\n3\n"), "lu none");
  EXPECT_EQ(choice("real", "1e-320\n1\n2\n3\n"), "lu none");
  EXPECT_EQ(choice("complex", "2 0\n0 1\n0 -1\n3 0\n"), "cg jacobi");
  EXPECT_TRUE(choice("complex", "2 0\n0 1\n0 1\n3 0\n").starts_with("bicgstab"));
}

TEST_F(Solve, WritesTheBinaryFormatIfTheNameAsksForIt) {
  ASSERT_EQ(command({"solve", matrix("a.mtx", diagonal), "--out", path("x.rowan")}).status, 0);
  std::string start(2, ' ');
  std::ifstream(path("x.rowan"), std::ios::binary).read(start.data(), 2);
  EXPECT_NE(start, "%%");
  EXPECT_NEAR(read_dense<double>(reference(), path("x.rowan")).to_vector().at(2), 1, 1e-12);
}

TEST_F(Solve, SaysThatItChoseThePreconditionerOfANamedSolver) {
  const Outcome outcome = command({"solve", matrix("a.mtx", tridiagonal), "--solver", "cg"});
  EXPECT_TRUE(contains(outcome.out, "jacobi, since the diagonal has no zeros"));
  EXPECT_TRUE(contains(outcome.out, "preconditioner: jacobi"));
  EXPECT_TRUE(contains(outcome.out, "converged in 2 iterations"));
}

TEST_F(Solve, GoesOnWhereCgFindsTheMatrixIndefinite) {
  const std::string a = "array real general\n2 2\n1\n2\n2\n1\n";
  const std::string b = "array real general\n2 2\n3\n3\n3\n0\n";
  EXPECT_EQ(expect_solution(a, b, {1, 1, -1, 2}), "lu none");
  EXPECT_TRUE(contains(solve(reference(), a, b).out, "cg with jacobi: indefinite"));
  EXPECT_EQ(expect_solution(a, b, {1, 1, -1, 2}, {"--preconditioner", "jacobi"}), "gmres jacobi");
  EXPECT_EQ(expect_solution(a, b, {1, 1, -1, 2}, {"--solver", "direct"}), "direct none");

  const Outcome named = solve(reference(), a, b, {"--solver", "cg"});
  EXPECT_EQ(named.status, 1);
  EXPECT_EQ(named.text("status"), "indefinite");
  EXPECT_TRUE(contains(named.err, "--solver gmres"));
}

TEST_F(Solve, FitsARectangularSystem) {
  on_each_executor([&](const Executor& exec) {
    const Outcome outcome = solve(exec, "array real general\n3 2\n1\n0\n1\n0\n1\n1\n",
                                  "array real general\n3 1\n1\n1\n0\n");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.text("status"), "least_squares");
    expect_array("x.mtx", {1.0 / 3, 1.0 / 3});
  });
}

TEST_F(Solve, SavesItsChoiceForAnotherRun) {
  const Outcome first = solve(reference(), tridiagonal, "", {"--save-config", path("c.json")});
  EXPECT_EQ(first.text("configuration/preconditioner/type"), "jacobi");
  EXPECT_EQ(expect_solution(tridiagonal, "", {1, 1, 1}, {"--config", path("c.json")}), "cg jacobi");
  const Outcome changed = solve(reference(), tridiagonal, "",
                                {"--config", path("c.json"), "--option", "preconditioner=ic",
                                 "--option", "preconditioner.level=2", "--rtol", "1e-3"});
  EXPECT_EQ(changed.number("configuration/preconditioner/level"), 2);
  EXPECT_EQ(changed.number("configuration/stop/rtol"), 1e-3);
  EXPECT_EQ(changed.number("iterations"), 1);
}

TEST_F(Solve, RefusesAMisspeltOption) {
  const auto with = [&](const std::vector<std::string>& args) {
    return solve(reference(), tridiagonal, "", args);
  };
  EXPECT_TRUE(refused(with({"--solver", "gmres", "--option", "restrat=5"}), {"\"restart\""}));
  EXPECT_TRUE(refused(with({"--option", "restart"}), {"KEY=VALUE"}));
  EXPECT_TRUE(refused(with({"--solver", "lu", "--preconditioner", "ilu"}), {"--preconditioner"}));
  std::ofstream(path("c.json")) << R"({"type": "cg", "preconditioner": "jakobi"})";
  EXPECT_TRUE(refused(with({"--config", path("c.json")}), {"c.json", "\"jacobi\""}));
  EXPECT_TRUE(refused(command({"methods", "gmers"}), {"\"gmres\""}));
  EXPECT_TRUE(contains(command({"methods"}).out, "drop_tolerance"));
  EXPECT_EQ(command({"methods", "gmres"}).number("restart"), 30);
}

TEST_F(Solve, ShowsItsResidualsAndKernels) {
  on_each_executor([&](const Executor& exec) {
    const Outcome outcome = solve(exec, tridiagonal, "array real general\n3 1\n0\n0\n4\n",
                                  {"--history", "--profile", "--plot", path("c.svg")});
    EXPECT_EQ(outcome.number("history/1/iterations"), 2);
    EXPECT_NEAR(outcome.number("history/1/relative_residual"), 1.0 / 3, 1e-12);
    EXPECT_GT(outcome.number("profile/0/seconds"), 0);
    EXPECT_TRUE(contains(contents("c.svg"), "<polyline"));
    EXPECT_TRUE(contents("c.svg").ends_with("</svg>\n"));
  });
}

TEST_F(Solve, InfoDrawsThePattern) {
  ASSERT_EQ(command({"info", matrix("a&b.mtx", diagonal), "--plot", path("p.svg")}).status, 0);
  const std::string picture = contents("p.svg");
  EXPECT_TRUE(contains(picture, "a&#38;b.mtx: 3 x 3"));
  EXPECT_TRUE(contains(picture, R"(x="270" y="240" width="200" height="200")"));
  EXPECT_FALSE(contains(picture, R"(x="270" y="40")"));
}

TEST_F(Solve, TakesSeveralRightHandSidesInEitherLayout) {
  expect_solution(tridiagonal, "array real general\n3 3\n0\n0\n4\n0\n0\n0\n1\n0\n1\n",
                  {1, 2, 3, 0, 0, 0, 1, 1, 1});
  const std::string b = "coordinate real general\n3 2 1\n3 2 4\n";
  expect_solution(tridiagonal, b, {0, 0, 0, 1, 2, 3});
  const Outcome outcome = solve(reference(), tridiagonal, b);
  EXPECT_EQ(outcome.number("columns/0/iterations"), 0);
  EXPECT_EQ(outcome.number("columns/1/iterations"), 3);
  EXPECT_EQ(outcome.number("iterations"), 3);
}

TEST_F(Solve, IsComplexIfEitherInputIs) {
  expect_solution(diagonal, "array complex general\n3 1\n0 1\n2 2\n3 0\n", {{0, 1}, {1, 1}, 1});
  expect_solution("coordinate complex general\n1 1 1\n1 1 2 1\n", "array real general\n1 1\n5\n",
                  {{2, -1}});
}

TEST_F(Solve, KeepsAnUnconvergedIterateAwayFromTheOutput) {
  on_each_executor([&](const Executor& exec) {
    matrix("x.mtx", "old");
    const Outcome outcome =
        solve(exec, diagonal, "array real general\n3 1\n1\n1\n1\n",
              {"--solver", "gmres", "--preconditioner", "none", "--max-iterations", "1"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.text("status"), "max_iterations");
    EXPECT_NEAR(outcome.number("relative_residual"), std::sqrt(1.0 / 7), 1e-12);
    EXPECT_EQ(outcome.text("out"), path("x.unconverged.mtx"));
    EXPECT_TRUE(contains(outcome.err, "x.mtx was not written"));
    EXPECT_EQ(contents("x.mtx"), "%%MatrixMarket matrix old");
    expect_array("x.unconverged.mtx", {3.0 / 7, 3.0 / 7, 3.0 / 7}, 1e-12);
  });
}

TEST_F(Solve, StopsAtTheGivenTolerance) {
  ASSERT_EQ(command({"generate", "poisson2d", "20", path("p.mtx")}).status, 0);
  const double residual =
      command({"solve", path("p.mtx"), "--json", "--rtol", "1e-3"}).number("relative_residual");
  EXPECT_LE(residual, 1e-3);
  EXPECT_GT(residual, 1e-5);
}

TEST_F(Solve, ReportsANanInValidJson) {
  on_each_executor([&](const Executor& exec) {
    const Outcome outcome = solve(exec, "array real general\n2 2\n1\nnan\n0\n1\n", "");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.text("status"), "not_finite");
    EXPECT_EQ(outcome.text("relative_residual"), "null");
    EXPECT_TRUE(contains(outcome.err, "NaN"));
  });
}

TEST_F(Solve, DoesNotClaimToSolveASingularSystem) {
  on_each_executor([&](const Executor& exec) {
    const Outcome outcome = solve(exec, "array real general\n3 3\n3\n1\n4\n1\n5\n6\n7\n2\n9\n",
                                  "array real general\n3 1\n1\n1\n5\n");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(contents("x.mtx"), "");
  });
}

TEST_F(Solve, TakesAnEmptySystem) { expect_solution("coordinate real general\n0 0 0\n", "", {}); }

TEST_F(Solve, PointsOutThatTheDefaultRightHandSideIsZero) {
  const Outcome outcome = solve(reference(), "array real general\n2 2\n1\n-1\n-1\n1\n", "");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.err, "--rhs"));
}

TEST_F(Solve, RefusesBadInputByName) {
  const Executor& exec = reference();
  EXPECT_TRUE(refused(solve(exec, "coordinate real general\n2 3 0\n", "", {"--solver", "cg"}),
                      {"2 x 3", "square", "lsmr"}));
  EXPECT_TRUE(
      refused(solve(exec, diagonal, "array real general\n1 3\n1\n1\n1\n"), {"b.mtx", "3 rows"}));
  EXPECT_TRUE(refused(solve(exec, "coordinate real general\n2 2 1\n1 3 1\n", ""), {"a.mtx:3"}));
  EXPECT_TRUE(refused(
      solve(exec, "coordinate real general\n2 2 1\n1 1 1\n", "", {"--preconditioner", "jacobi"}),
      {"diagonal"}));
  EXPECT_TRUE(refused(
      solve(exec, "coordinate real general\n1000000 1000000 0\n", "", {"--memory-limit", "20M"}),
      {"20 MiB", "--memory-limit"}));
  EXPECT_TRUE(refused(solve(exec, "coordinate real general\n9000000000000 9000000000000 0\n", ""),
                      {"memory"}));
  EXPECT_EQ(contents("x.mtx"), "");
}

TEST_F(Solve, RefusesAnOutputThatItCouldNotOrShouldNotWrite) {
  const std::string a = matrix("a.mtx", diagonal);
  EXPECT_TRUE(refused(command({"solve", a, "--out", path("./a.mtx")}), {"input"}));
  EXPECT_TRUE(refused(command({"solve", a, "--out", path("none/x.mtx")}), {"directory"}));
  EXPECT_TRUE(contains(contents("a.mtx"), diagonal));
}

/// A terminal whose user presses Ctrl-C as the solve begins.
class ImpatientTerminal : public std::stringbuf {
  int sync() override {
    if (!pressed_ && str().find("setting up") != std::string::npos) {
      pressed_ = true;
      std::raise(SIGINT);
    }
    return 0;
  }

  bool pressed_ = false;
};

TEST_F(Solve, IsCancelledByCtrlCAndStillReports) {
  ASSERT_EQ(command({"generate", "poisson2d", "100", path("p.mtx")}).status, 0);
  on_each_executor([&](const Executor& exec) {
    const std::vector<std::string> args{"solve", path("p.mtx"), "--json", "--executor",
                                        exec.name()};
    std::ostringstream out;
    ImpatientTerminal terminal;
    std::ostream err(&terminal);
    const Outcome outcome{cli::run(args, out, err, true), out.str(), terminal.str()};
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.text("status"), "cancelled");
    EXPECT_TRUE(contains(outcome.err, " \rrowan: not converged"));
    EXPECT_EQ(command(args).status, 0);
  });
}

}  // namespace
}  // namespace rowan::test
