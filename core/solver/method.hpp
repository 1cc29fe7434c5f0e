// From a tree of options to a tree of operators.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/base/instantiate.hpp"
#include "core/base/linop.hpp"
#include "core/solver/description.hpp"
#include "rowan/krylov.hpp"

namespace rowan::detail {

/// A method that the caller builds. A ready operator is one whose `build` always returns it.
template <class V>
struct Custom {
  std::string name;
  std::function<LinOp<V>(const LinOp<V>&)> build;
};

/// What a method is set up for. Both lie in one memory space. They are square and of one size,
/// but for `Lsmr` and `Auto`.
template <class V>
struct System {
  LinOp<V> a;
  /// The matrix to build a preconditioner from.
  LinOp<V> p;
  /// Where the whole tree of methods runs: the executor of the A that the caller set it up with.
  Executor exec;
  /// Whether the method is a preconditioner.
  bool is_inner = false;

  /// What this system's preconditioner is set up for.
  System inner() const { return {p, p, exec, true}; }
};

/// A method that is set up. As an operator it approximates the inverse of the system's A. What
/// its `adjoint` returns serves until the next `update`.
template <class V>
class Prepared : public Operator<V>, public Described {
 public:
  explicit Prepared(const System<V>& system)
      : Operator<V>(system.exec, system.a.cols(), system.a.rows()) {}

  /// Takes new values. If it throws, the method stays as it was.
  virtual void update(const System<V>& system, const UpdateOptions& options) = 0;

  /// If the method multiplies each row by a factor, and does nothing else: the factors, which stay
  /// at this address. A Krylov method then applies them in passing.
  virtual const V* row_factors() const { return nullptr; }

  /// Whether it leaves so few products to a Krylov method that a copy of the matrix would not pay.
  virtual bool outweighs_products() const { return false; }
};

/// A method with an iteration of its own.
template <class V>
class Iterative : public Prepared<V> {
 public:
  using Prepared<V>::Prepared;

  /// The operands are checked, as for `apply`, but may be empty.
  virtual SolveResult solve(const Dense<const V>& b, const Dense<V>& x) = 0;
};

/// Sets up any method; null for none. `parent` is the path of the slot that holds it, such as
/// "gmres.preconditioner", or empty at the root.
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Method& method, const System<V>& system,
                                     const std::string& parent);

// Each built-in method defines its own overload, for the four value types. `path` names the method
// in error messages.
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cg& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Fcg& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const PipelinedCg& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Minres& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Bicg& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cgs& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Bicgstab& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Idr& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gcr& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gmres& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Chebyshev& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Refinement& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Lsmr& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Jacobi& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const BlockJacobi& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const GaussSeidel& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ssor& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Isai& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilu& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilut& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ic& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIlu& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIc& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Triangular& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Amg& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cholesky& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Lu& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Reordered& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Matched& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Equilibrated& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Precision& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const NullSpace& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Schwarz& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Auto& options, const System<V>& system,
                                     const std::string& path);
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Custom<V>& options, const System<V>& system,
                                     const std::string& path);

/// Instantiates a method's `prepare`.
#define ROWAN_INSTANTIATE_METHOD(Options) \
  ROWAN_FOR_EACH_VALUE_WITH(ROWAN_INSTANTIATE_PREPARE, Options)
#define ROWAN_INSTANTIATE_PREPARE(V, Options)                                        \
  template std::unique_ptr<Prepared<V>> prepare<V>(const Options&, const System<V>&, \
                                                   const std::string&);

/// Gives a method without an iteration, or none at all, a `solve`: x += M (b − A x), repeated.
/// Its `apply`, description and adjoint are the method's own.
template <class V>
std::unique_ptr<Iterative<V>> refinement(std::unique_ptr<Prepared<V>> method,
                                         const System<V>& system, const Stop& stop = {},
                                         const std::string& path = {});

}  // namespace rowan::detail
