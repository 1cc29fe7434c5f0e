// A solver of any value type behind one interface, so that a test's body is compiled once.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "test/oracle.hpp"

namespace rowan::test {

/// Row-major columns.
using Values = std::vector<Exact>;
using Model = Entries<Exact>;

/// Its operands on the executor are strided, and its outputs start as NaN.
class Rig {
 public:
  Rig() = default;
  virtual ~Rig() = default;
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  virtual Values apply(const Values& x, Size cols, bool adjoint = false) = 0;
  virtual SolveResult solve(const Values& b, Values& x, Size cols) = 0;
  virtual void update(const Model& a) = 0;
  virtual std::string description() const = 0;

  /// The bytes that the last `apply` or `solve` has copied to the host.
  Size fetched = 0;
};

/// A value type on an executor.
struct Setting {
  Executor exec;
  bool is_complex;
  bool is_single;

  double epsilon() const { return is_single ? test::epsilon<float> : test::epsilon<double>; }

  /// As the value type holds them. A real one drops the imaginary part.
  Values rounded(Values values) const;
  Model rounded(Model a) const;
  Values random(Size count, std::uint64_t seed) const;

  std::unique_ptr<Rig> setup(const Method& method, const Model& a) const;
};

/// `executors()`, and one with the reference's kernels and a memory space of its own.
const std::vector<Executor>& executors_with_vault();

/// Runs the body with each value type on each of `executors()`.
void in_each_setting(const std::function<void(const Setting&)>& body);

/// Succeeds if no entry is farther from the expected one than `tolerance` times the largest.
testing::AssertionResult agrees(const Values& found, const Values& expected, double tolerance);

/// The row that a NumericalError with all these words names, or else -1.
Size faulty_row(const std::function<void()>& body, const std::vector<std::string>& words);

Values identity_of(Size n);
Values dense_of(const Model& a);
Values adjoint_of(const Values& square, Size n);
Model model_of(const Csr<double>& a);

/// A⁻¹ B, by Gauss-Jordan elimination.
Values solved(Values a, Values b, Size n);

}  // namespace rowan::test
