// Solvers, and the slot that holds the method to build one from.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "rowan/dense.hpp"
#include "rowan/lifetime.hpp"
#include "rowan/linop.hpp"
#include "rowan/result.hpp"
#include "rowan/types.hpp"

namespace rowan {

class Method;

struct UpdateOptions {
  /// Keeps the old preconditioner whole, and replaces the matrix alone.
  bool keep_preconditioner = false;
};

/// A reference-counted handle to a method that is set up for a matrix. It serves one thread at a
/// time.
///
/// As a LinOp it approximates the inverse: it starts from zero, does not check the result, and
/// gives NaN where it met one, diverged, or could not take a single step.
template <class V>
class Solver : public LinOp<V> {
 public:
  /// Solves A x = b for each column, starting from x. Failure to converge is a status, not an
  /// exception. Throws DimensionError, MemorySpaceError, or ArgumentError if b and x overlap.
  ROWAN_API SolveResult solve(const Dense<const V>& b, const Dense<V>& x) const;

  /// Takes new values on the same pattern. A method that has analysed the pattern throws
  /// ArgumentError for another. The preconditioner is rebuilt from A, or from the
  /// current values of P if the solver was given one. Throws as `setup` does; a solver whose
  /// update failed keeps its matrix and stays usable.
  ROWAN_API void update(const LinOp<V>& a, const UpdateOptions& options = {});

  /// Likewise, with a new P to build the preconditioner from.
  ROWAN_API void update(const LinOp<V>& a, const LinOp<V>& p);

  /// The tree of methods, their options and what set-up found, for people. Its form may change.
  ROWAN_API std::string description() const;

  /// The method that runs. For `Auto` it is the latest choice, which can be saved and used again.
  ROWAN_API Method method() const;

 private:
  friend struct detail::Access;
  explicit Solver(std::shared_ptr<detail::Operator<V>> impl) : LinOp<V>(std::move(impl)) {}
};

struct Cg;
struct Fcg;
struct PipelinedCg;
struct Minres;
struct Bicg;
struct Cgs;
struct Bicgstab;
struct Idr;
struct Gcr;
struct Gmres;
struct Chebyshev;
struct Refinement;
struct Lsmr;
struct Jacobi;
struct BlockJacobi;
struct GaussSeidel;
struct Ssor;
struct Isai;
struct Ilu;
struct Ilut;
struct Ic;
struct ParIlu;
struct ParIc;
struct Triangular;
struct Amg;
struct Cholesky;
struct Lu;
struct Reordered;
struct Matched;
struct Equilibrated;
struct Precision;
struct NullSpace;
struct Schwarz;
struct Auto;

namespace detail {

struct MethodNode;

template <class A>
concept HasOwnSolver = requires { typename A::solver_type; };

template <class V>
ROWAN_API Method ready_method(const LinOp<V>& op);

template <class V>
ROWAN_API Solver<V> setup(const Method& method, const LinOp<V>& a,
                          const std::optional<LinOp<V>>& p);

}  // namespace detail

/// Any method: an option struct such as `Jacobi{}`, a ready operator, or `custom`.
class Method {
 public:
  /// No method: the identity.
  Method() = default;

  ROWAN_API Method(const Cg& options);
  ROWAN_API Method(const Fcg& options);
  ROWAN_API Method(const PipelinedCg& options);
  ROWAN_API Method(const Minres& options);
  ROWAN_API Method(const Bicg& options);
  ROWAN_API Method(const Cgs& options);
  ROWAN_API Method(const Bicgstab& options);
  ROWAN_API Method(const Idr& options);
  ROWAN_API Method(const Gcr& options);
  ROWAN_API Method(const Gmres& options);
  ROWAN_API Method(const Chebyshev& options);
  ROWAN_API Method(const Refinement& options);
  ROWAN_API Method(const Lsmr& options);
  ROWAN_API Method(const Jacobi& options);
  ROWAN_API Method(const BlockJacobi& options);
  ROWAN_API Method(const GaussSeidel& options);
  ROWAN_API Method(const Ssor& options);
  ROWAN_API Method(const Isai& options);
  ROWAN_API Method(const Ilu& options);
  ROWAN_API Method(const Ilut& options);
  ROWAN_API Method(const Ic& options);
  ROWAN_API Method(const ParIlu& options);
  ROWAN_API Method(const ParIc& options);
  ROWAN_API Method(const Triangular& options);
  ROWAN_API Method(const Amg& options);
  ROWAN_API Method(const Cholesky& options);
  ROWAN_API Method(const Lu& options);
  ROWAN_API Method(const Reordered& options);
  ROWAN_API Method(const Matched& options);
  ROWAN_API Method(const Equilibrated& options);
  ROWAN_API Method(const Precision& options);
  ROWAN_API Method(const NullSpace& options);
  ROWAN_API Method(const Schwarz& options);
  ROWAN_API Method(const Auto& options);

  /// An operator that is applied as it is, and that `update` leaves alone.
  template <class Op, class V = typename Op::value_type, class = std::enable_if_t<Value<V>>,
            class = std::enable_if_t<std::is_convertible_v<const Op&, LinOp<V>>>>
  Method(const Op& ready) : Method(detail::ready_method<V>(ready)) {}

  /// `setup(A)` or `setup(A, P)`: does the expensive work, and builds the preconditioner from P
  /// if there is one. The solver works on vectors of V, by default A's value type, and keeps a
  /// handle to A. Throws DimensionError unless A is square (but for `Lsmr` and `Auto`) and P of its
  /// size, ArgumentError for an invalid option, and NumericalError if the values rule the method
  /// out. A batch, or a distributed matrix, gives a solver of its own kind.
  template <class V = void, class A, class... P>
  auto setup(const A& a, const P&... p) const {
    static_assert(sizeof...(P) <= 1, "setup takes A, or A and P");
    using W = std::conditional_t<std::is_void_v<V>, typename A::value_type, V>;
    if constexpr (detail::HasOwnSolver<A>) {
      static_assert(sizeof...(P) == 0 && std::is_same_v<W, typename A::value_type>,
                    "a batch or a distributed matrix takes no P, and no other value type");
      return typename A::solver_type(*this, a);
    } else {
      return detail::setup<W>(*this, a, std::optional<LinOp<W>>(detail::As<LinOp<W>>(p)...));
    }
  }

 private:
  friend struct detail::Access;
  explicit Method(std::shared_ptr<const detail::MethodNode> impl) : impl_(std::move(impl)) {}

  detail::Shared<const detail::MethodNode> impl_;
};

/// The caller's own method. `setup` and each `update` call `build` with the matrix, and use the
/// operator that it returns. `name` stands for the method in error messages.
template <class V>
ROWAN_API Method custom(std::string name, std::function<LinOp<V>(const LinOp<V>&)> build);

}  // namespace rowan
