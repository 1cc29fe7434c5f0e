// A solver of any value type behind complex double data, and factors worked out without the
// library.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "test/oracle.hpp"

namespace rowan::test::incomplete {

using Matrix = Entries<Exact>;
using Numbers = std::vector<Exact>;

class Built {
 public:
  virtual ~Built() = default;

  /// On `cols` row-major columns, which lie within wider blocks if there are several.
  virtual Numbers apply(const Numbers& b, Size cols = 1, bool adjoint = false) const = 0;
  /// From x = 0.
  virtual SolveResult solve(const Numbers& b) const = 0;
  virtual void update(const Matrix& a) = 0;
  virtual std::string description() const = 0;
};

/// An executor and a value type. A real type drops the imaginary parts of what it is given.
struct Rig {
  Executor exec;
  bool complex = false;
  bool single = false;

  std::unique_ptr<Built> setup(const Method& method, const Matrix& a) const;

  /// `a` as this type sees it.
  Matrix seen(Matrix a) const;
  Numbers random(Size count, std::uint64_t seed) const;
  double tolerance() const { return single ? 2e-5 : 1e-13; }
};

void on_each_rig(const std::function<void(const Rig&)>& body);

/// The largest difference, over the largest expected entry.
double distance(const Numbers& found, const Numbers& expected);

/// U, and a unit L below its diagonal, by rows.
using Factors = std::vector<std::map<Size, Exact>>;

Factors level_factors(const Matrix& a, Size level);
/// With no limit on their number of entries.
Factors threshold_factors(const Matrix& a, double tolerance);
Size entries_in(const Factors& factors);
Numbers solve_with(const Factors& factors, Numbers b, Size cols = 1);

}  // namespace rowan::test::incomplete
