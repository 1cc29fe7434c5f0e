// The Krylov methods' options. `setup` is described at `Method::setup`.
#pragma once

#include <functional>
#include <optional>

#include "rowan/solver.hpp"
#include "rowan/types.hpp"

namespace rowan {

/// When to stop: at ‖b − Ax‖ ≤ max(rtol ‖b‖, atol), or at a limit.
///
/// A solver used as a LinOp with `{.rtol = 0, .max_iterations = n}` runs n iterations, and never
/// waits for the device.
struct Stop {
  /// Unset: 1e-8 in double precision and 1e-5 in single, or 0 if `atol` is set.
  std::optional<double> rtol{};
  /// Unset: 0.
  std::optional<double> atol{};
  /// Unset: ten times the number of rows, within 1,000 to 100,000.
  std::optional<Size> max_iterations{};
  /// A time limit for each solve. Unset: none.
  std::optional<double> max_seconds{};
  /// The iterations between two looks at the device. The result does not depend on it; the
  /// callback and the time limit do. Unset: 1 on the host or with a callback, else chosen by size.
  std::optional<Size> check_every{};
};

/// The state of a running solve: the largest figures among its columns.
struct Progress {
  Size iterations = 0;
  /// The method's own estimate, which may lie below the true residual.
  double relative_residual = 0;
};

/// Called as a solve goes on. Returning false cancels it, with x at the last iterate.
using Callback = std::function<bool(const Progress&)>;

/// Conjugate gradients, for a Hermitian definite matrix and preconditioner.
struct Cg {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// Lets the solver iterate on a faster copy of a large Csr (see `rowan::optimize`), which takes
  /// up to as much memory again.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Stabilised biconjugate gradients, for any matrix, preconditioned from the right.
/// An iteration applies the matrix twice.
struct Bicgstab {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// The type that a method keeps its own data in, while it computes in the vectors' type.
enum class StoredAs {
  /// The vectors' type.
  full,
  /// `float`, or its complex.
  float32
};

/// Restarted generalised minimal residuals, for any matrix, preconditioned from the right.
struct Gmres {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// The iterations in a cycle. Each takes one vector of memory; two if the method is flexible.
  Size restart = 30;
  /// As for `Cg`.
  bool optimize = true;
  /// Allows for a preconditioner that is not linear. Around a Krylov method it is always on.
  bool flexible = false;
  StoredAs basis = StoredAs::full;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Flexible conjugate gradients: `Cg` for a preconditioner that varies, such as an inner solve.
struct Fcg {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// `Cg` with one reduction in an iteration. It moves more vectors, and loses accuracy sooner.
struct PipelinedCg {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Minimal residuals, for a Hermitian matrix, definite or not, and a definite preconditioner.
struct Minres {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Biconjugate gradients, for any matrix that offers its adjoint. An iteration applies both.
struct Bicg {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Conjugate gradients squared, for any matrix. An iteration applies the matrix twice.
struct Cgs {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Induced dimension reduction, IDR(s), for any matrix. An iteration applies the matrix once.
struct Idr {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// The shadow vectors. Each takes two vectors of memory.
  Size s = 4;
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Restarted generalised conjugate residuals, for any matrix and a preconditioner that may vary.
struct Gcr {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// The iterations in a cycle. Each takes two vectors of memory.
  Size restart = 30;
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Chebyshev iteration, for a preconditioned matrix whose eigenvalues are real and of one sign.
struct Chebyshev {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  /// The eigenvalue of M A nearest to zero. Unset: estimated in `setup` and `update`.
  std::optional<double> smallest{};
  /// The one farthest from zero, likewise.
  std::optional<double> largest{};
  /// For a smoother: takes largest / ratio in place of an estimate of the smallest.
  std::optional<double> ratio{};
  /// As for `Cg`.
  bool optimize = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Iterative refinement, or Richardson iteration: x += relaxation M (b − A x). With a `Precision`
/// as its preconditioner, it is mixed-precision refinement.
struct Refinement {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  double relaxation = 1;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// LSMR, for a matrix of any shape that offers its adjoint. It minimises
/// ‖b − Ax‖² + damping² ‖x‖², and ends with `Status::least_squares` where b is out of reach.
/// A preconditioner acts from the right, and is built from a P with A's number of columns.
struct Lsmr {
  Stop stop{};
  Method preconditioner{};
  Callback callback{};
  double damping = 0;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
