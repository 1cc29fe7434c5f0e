// The command on the public matrices, against the figures of their manifest.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "rowan/io.hpp"
#include "test/tools/harness.hpp"

namespace rowan::test {
namespace {

using Record = std::map<std::string, std::string>;

std::vector<std::string> fields(const std::string& line) {
  std::vector<std::string> result;
  std::istringstream text(line);
  for (std::string field; std::getline(text, field, '\t');) result.push_back(field);
  return result;
}

/// ‖b − Ax‖ / ‖b‖ for b = A·1, by plain loops. It is taken as A (1 − x), in which nothing large
/// cancels, so it is right even where rounding blurs the solver's own b − Ax.
class Residual {
 public:
  explicit Residual(const std::string& file)
      : a_(read_csr<std::complex<double>>(reference(), file)), b_(times(Values(a_.cols(), 1))) {}

  double of(Values x) const {
    if (std::ssize(x) != a_.cols()) return std::nan("");
    for (auto& value : x) value = 1.0 - value;
    const Values product = times(x);
    double residual = 0;
    double size = 0;
    for (std::size_t row = 0; row < b_.size(); ++row) {
      residual += std::norm(product[row]);
      size += std::norm(b_[row]);
    }
    return residual == 0 ? 0 : std::sqrt(residual / size);
  }

 private:
  Values times(const Values& x) const {
    const std::int32_t* offsets = a_.row_offsets().data();
    const std::int32_t* cols = a_.col_indices().data();
    const std::complex<double>* values = a_.values().data();
    Values y(a_.rows());
    for (std::size_t row = 0; row < y.size(); ++row) {
      for (Size k = offsets[row]; k < offsets[row + 1]; ++k) y[row] += values[k] * x[cols[k]];
    }
    return y;
  }

  Csr<std::complex<double>> a_;
  Values b_;
};

/// The default tolerance, with room for the rounding of b.
constexpr double tolerance = 1.001e-8;

class PublicMatrices : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    const auto folder = shared_folder("matrices");
    if (!folder) GTEST_SKIP() << "the folder of shared matrices is absent";
    std::ifstream manifest(*folder + "/manifest.tsv");
    std::string line;
    std::getline(manifest, line);
    const std::vector<std::string> keys = fields(line);
    while (std::getline(manifest, line)) {
      Record record;
      const std::vector<std::string> values = fields(line);
      for (std::size_t k = 0; k < values.size(); ++k) record[keys.at(k)] = values[k];
      record["file"] = *folder + "/" + record.at("name") + ".mtx.gz";
      records_.push_back(record);
    }
    ASSERT_FALSE(records_.empty());
#ifndef ROWAN_TEST_ZLIB
    GTEST_SKIP() << "the shared matrices are gzipped, and this build has no zlib";
#endif
  }

  const std::vector<Record>& records() const { return records_; }

  Outcome solve(const Executor& exec, const Record& record, std::vector<std::string> args) const {
    args.insert(args.begin(), {"solve", record.at("file"), "--json", "--executor", exec.name(),
                               "--out", path("x.mtx")});
    return command(args);
  }

 private:
  std::vector<Record> records_;
};

TEST_F(PublicMatrices, InfoGivesTheManifestsFigures) {
  for (const Record& record : records()) {
    SCOPED_TRACE(record.at("name"));
    const Outcome outcome = command({"info", record.at("file"), "--json"});
    for (const char* key : {"rows", "cols", "nonzeros", "field", "symmetry"}) {
      EXPECT_EQ(outcome.text(key), record.at(key));
    }
    EXPECT_NEAR(outcome.number("frobenius_norm") / std::stod(record.at("frobenius_norm")), 1,
                1e-12);
    EXPECT_TRUE(record.at("spd") == "no" || outcome.text("hermitian") == "true");
  }
}

TEST_F(PublicMatrices, CgWithJacobiTakesAtMostATenthMoreIterationsThanTheManifest) {
  int solved = 0;
  for (const Record& record : records()) {
    if (record.at("cg_jacobi_iterations") == "-") continue;
    SCOPED_TRACE(record.at("name"));
    const Residual residual(record.at("file"));
    on_each_executor([&](const Executor& exec) {
      const Outcome outcome = solve(exec, record, {"--solver", "cg", "--preconditioner", "jacobi"});
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_LE(outcome.number("iterations"), 1.1 * std::stod(record.at("cg_jacobi_iterations")));
      const double truth = residual.of(array("x.mtx"));
      EXPECT_LE(truth, tolerance);
      EXPECT_NEAR(outcome.number("relative_residual"), truth, 1e-11);
      ++solved;
    });
  }
  EXPECT_GT(solved, 0);
}

TEST_F(PublicMatrices, Nos7IsReportedWithItsTrueResidual) {
  const auto record = std::find_if(records().begin(), records().end(),
                                   [](const Record& r) { return r.at("name") == "nos7"; });
  ASSERT_NE(record, records().end());
  const Residual residual(record->at("file"));
  on_each_executor([&](const Executor& exec) {
    const Outcome outcome = solve(exec, *record, {"--solver", "cg", "--preconditioner", "jacobi"});
    const bool converged = outcome.text("status") == "converged";
    EXPECT_EQ(outcome.status, converged ? 0 : 1);
    const double truth = residual.of(array(converged ? "x.mtx" : "x.unconverged.mtx"));
    EXPECT_TRUE(!converged || truth <= tolerance) << truth;
    // Rounding may add up to u ‖|A| |x|‖ / ‖b‖, which is 2.6e-8 here, but must not hide the
    // residual.
    EXPECT_NEAR(outcome.number("relative_residual"), truth, 2.6e-8);
    EXPECT_GT(outcome.number("relative_residual"), truth / 2);
    EXPECT_LT(truth, 1e-6);
  });
}

TEST_F(PublicMatrices, NoOptionsAreNeededWhereADirectSolverSucceeds) {
  int solved = 0;
  for (const Record& record : records()) {
    const std::string& direct = record.at("direct_residual");
    if (direct == "-" || std::stod(direct) > 1e-8) continue;
    SCOPED_TRACE(record.at("name"));
    // The command's default is the last executor.
    const Outcome outcome = solve(executors().back(), record, {});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_LE(Residual(record.at("file")).of(array("x.mtx")), tolerance);
    ++solved;
  }
  EXPECT_GT(solved, 0);
}

TEST_F(PublicMatrices, NoneIsFalselyConverged) {
  int converged = 0;
  for (const Record& record : records()) {
    if (record.at("rows") != record.at("cols")) continue;
    const Residual residual(record.at("file"));
    for (const std::string solver : {"auto", "cg", "bicgstab"}) {
      SCOPED_TRACE(record.at("name") + " with " + solver);
      on_each_executor([&](const Executor& exec) {
        const Outcome outcome = solve(exec, record, {"--solver", solver, "--max-iterations", "50"});
        ASSERT_EQ(outcome.status, outcome.text("status") == "converged" ? 0 : 1);
        if (outcome.status != 0) return;
        EXPECT_LE(residual.of(array("x.mtx")), tolerance);
        ++converged;
      });
    }
  }
  EXPECT_GT(converged, 0);
}

}  // namespace
}  // namespace rowan::test
