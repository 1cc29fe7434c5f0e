// A solver of any value type behind one interface, so that a test's body is compiled once.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "test/solver/methods.hpp"

namespace rowan::test::drivers {

using Matrix = Entries<Exact>;
/// Row by row.
using Values = std::vector<Exact>;

struct Outcome {
  SolveResult result;
  Values x;
};

/// Several columns are passed with a stride. Real types drop imaginary parts.
class Rig {
 public:
  Rig() = default;
  virtual ~Rig() = default;
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  /// An empty guess is zero.
  virtual Outcome solve(const Values& b, Size cols, const Values& guess) = 0;
  Outcome solve(const Values& b) { return solve(b, 1, {}); }

  /// x holds NaN before.
  virtual Values apply(const Values& b, Size cols, bool adjoint) = 0;
  virtual void update(const Matrix& a) = 0;
  /// Changes the matrix's values in place, and tells the solver only with `update`.
  virtual void overwrite(const Matrix& a, bool update) = 0;
  virtual std::string description() const = 0;
};

/// An executor and a value type.
struct Kind {
  Executor exec;
  bool is_complex;
  bool is_single;

  double rtol() const { return is_single ? 1e-5 : 1e-8; }

  std::unique_ptr<Rig> setup(const Method& method, const Matrix& a) const;

  /// Numbers that the type holds exactly.
  Values random(Size count, std::uint64_t seed) const;
  Matrix rounded(Matrix a) const;
  Matrix dominant(Size n, bool hermitian, std::uint64_t seed) const;
};

void on_each_kind(const std::function<void(const Kind&)>& body);

/// Only `double`.
void on_each_double(const std::function<void(const Kind&)>& body);

Matrix diagonal_of(const Values& values);
Matrix scaled(Matrix a, double factor);
Values scaled(Values x, double factor);
Matrix adjoint_of(Matrix a);

/// The five-point Laplacian with uneven coefficients, plus `shift` on the diagonal.
Matrix neumann(Size side, double shift = 0);

Values column_of(const Values& block, Size cols, Size j);
double norm_of(const Values& x);
Exact inner_of(const Values& x, const Values& y);
Values residual_of(const Matrix& a, const Values& b, const Values& x);

/// ‖x − expected‖ / ‖expected‖.
double error_of(const Values& x, const Values& expected);

/// Succeeds if the status is `converged`, and each column's residual bears that out.
testing::AssertionResult solves(const Outcome& outcome, const Matrix& a, const Values& b,
                                double rtol);

/// What every method has to do, for a Hermitian definite matrix: several columns of which one is
/// zero, an exact guess, a tiny b, NaN in b, no rows, new values, and a place as a preconditioner.
void check_contract(const Method& method);

}  // namespace rowan::test::drivers
