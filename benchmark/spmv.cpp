#include "benchmark/spmv.hpp"

#include <cmath>
#include <exception>
#include <limits>
#include <sstream>

#include "benchmark/generators.hpp"
#include "benchmark/parallel.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

/// A product worked out by a plain loop, and how far rounding can take another from it.
class Expected {
 public:
  Expected(const Csr<double>& a, const std::vector<double>& x)
      : y_(static_cast<std::size_t>(a.rows())), tolerance_(y_.size()) {
    const std::int32_t* offsets = a.row_offsets().data();
    const std::int32_t* cols = a.col_indices().data();
    const double* values = a.values().data();
    for_pieces(a.rows(), 1024, [&](Size first, Size last) {
      for (auto row = static_cast<std::size_t>(first); row < static_cast<std::size_t>(last);
           ++row) {
        double magnitude = 0;
        for (Size k = offsets[row]; k < offsets[row + 1]; ++k) {
          const double term = values[k] * x[static_cast<std::size_t>(cols[k])];
          y_[row] += term;
          magnitude += std::abs(term);
        }
        // Twice the bound for the difference of two sums in any order.
        using Limits = std::numeric_limits<double>;
        tolerance_[row] = 2.0 * (offsets[row + 1] - offsets[row]) *
                          (Limits::epsilon() * magnitude + Limits::denorm_min());
      }
    });
    for (const double tolerance : tolerance_) {
      if (!std::isfinite(tolerance))
        throw Error("the product is not finite, and cannot be checked");
    }
  }

  /// Poisons y, launches, and throws unless every entry is right.
  void check(const Launch& launch, const Dense<double>& y) const {
    fill(std::numeric_limits<double>::quiet_NaN(), y);
    launch();
    const std::vector<double> got = y.to_vector();
    for (std::size_t row = 0; row < y_.size(); ++row) {
      if (std::abs(got[row] - y_[row]) <= tolerance_[row]) continue;
      std::ostringstream text;
      text.precision(17);
      text << "wrong product: y[" << row << "] is " << got[row] << ", not " << y_[row];
      throw Error(text.str());
    }
  }

 private:
  std::vector<double> y_;
  std::vector<double> tolerance_;
};

/// Runs `work`, and keeps the message of what it throws in `error`.
void attempt(std::string& error, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& failure) {
    error = failure.what();
  }
}

void race(const Machine& machine, const std::vector<Contender>& contenders,
          const Csr<double>& host_matrix, const Options& options, ProblemResult& result) {
  const Executor& exec = machine.exec;
  std::vector<double> x(static_cast<std::size_t>(host_matrix.cols()));
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = 0.5 + uniform(j);
  const Expected expected(host_matrix, x);
  const Operands operands{host_matrix.to(exec), Dense<double>::from_host(exec, std::ssize(x), 1, x),
                          Dense<double>::zeros(exec, host_matrix.rows(), 1)};

  // Reserved, as `timed` points into them.
  std::vector<ContenderResult> outcomes;
  outcomes.reserve(contenders.size());
  std::vector<VariantResult*> timed;
  std::vector<Launch> launches;
  for (const Contender& contender : contenders) {
    if (!contender.absent.empty()) continue;
    auto& variants = outcomes.emplace_back(ContenderResult{contender.name}).variants;
    variants.reserve(contender.variants.size());
    for (const Variant& variant : contender.variants) {
      VariantResult& outcome = variants.emplace_back(VariantResult{variant.name});
      attempt(outcome.error, [&] {
        Launch launch;
        const Launch first_call = [&] {
          launch = variant.prepare(operands);
          launch();
          exec.synchronize();
        };
        exec.synchronize();
        outcome.first_call_seconds = host_clock(first_call, 1);
        expected.check(launch, operands.y);
        launches.push_back(launch);
        timed.push_back(&outcome);
      });
    }
  }

  const std::vector<Timing> timings = measure(machine.clock, launches, options);
  for (std::size_t k = 0; k < launches.size(); ++k) {
    timed[k]->timing = timings[k];
    // Again, for a kernel that goes wrong on state that earlier launches left behind.
    attempt(timed[k]->error, [&] { expected.check(launches[k], operands.y); });
  }
  result.contenders = std::move(outcomes);
}

}  // namespace

std::vector<Contender> spmv_contenders(const Machine& machine) {
  const auto plain_csr = [](const Operands& operands) -> Launch {
    return [operands] { operands.a.apply(operands.x, operands.y); };
  };
  return {{.name = "rowan-csr", .version = ROWAN_VERSION, .variants = {{"", plain_csr}}},
          cusparse_contender(machine),
          eigen_contender(machine)};
}

ProblemResult race_spmv(const Machine& machine, const std::vector<Contender>& contenders,
                        const Problem& problem, const Options& options) {
  ProblemResult result{problem.name, problem.group};
  attempt(result.error, [&] {
    const Csr<double> a = problem.make(benchmark_nonzeros(machine, options.scale));
    result.rows = a.rows();
    result.cols = a.cols();
    result.nonzeros = a.nonzeros();
    result.bytes =
        bytes_per_nonzero * a.nonzeros() + 4 * (a.rows() + 1) + 8 * (a.rows() + a.cols());
    if (a.nonzeros() == 0) throw Error("the matrix has no entries");
    race(machine, contenders, a, options, result);
  });
  return result;
}

}  // namespace rowan::bench
