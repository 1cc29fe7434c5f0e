// Runs the Krylov methods beyond CG, BiCGStab and plain GMRES in any value type, on data that the
// tests hold in complex double precision.
#pragma once

#include <functional>
#include <vector>

#include "test/solver/methods.hpp"

namespace rowan::test::krylov {

using Matrix = Entries<Exact>;
using Values = std::vector<Exact>;

/// How a solve applies the inverse of A's diagonal, if at all.
enum class Inverse { none, fused, separate };
inline constexpr Inverse inverses[] = {Inverse::none, Inverse::fused, Inverse::separate};

struct Outcome {
  SolveResult result;
  Values x;
  /// Recomputed without the library, from A and b as the value type has them.
  double relative_residual = 0;
};

/// A value type. A real one drops the imaginary parts of its input.
struct Type {
  const char* name;
  bool is_complex;
  double epsilon;
  /// The default tolerance.
  double rtol;
  Method (*preconditioner)(Inverse inverse);
  /// Solves from x = 0.
  Outcome (*solve)(const Executor& exec, const Method& method, const Matrix& a, const Values& b);
};

extern const Type real_double;
extern const Type complex_double;

/// Runs `body(type)` with all four, and names the type in each failure.
void with_each_type(const std::function<void(const Type&)>& body);

using Body = std::function<void(const Executor&, const Method&)>;

/// Runs `body` on every executor with the methods for any matrix.
void with_general_methods(const Options& options, const Body& body);

/// Likewise with those for a Hermitian definite one, which are all.
void with_all_methods(const Options& options, const Body& body);

/// `dominant`, with imaginary parts if the type has them.
Matrix dominant_of(const Type& type, Size n, bool hermitian);
Values values_of(const Type& type, Size n);

Matrix diagonal_of(const Values& entries);

/// ‖x − y‖ / ‖y‖.
double distance(const Values& x, const Values& y);

}  // namespace rowan::test::krylov
