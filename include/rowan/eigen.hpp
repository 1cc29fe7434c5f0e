// Eigen's matrices in Rowan and Rowan's in Eigen, and a solver in the shape of Eigen's. It needs
// Eigen 3.4 or newer; Rowan's libraries do not.
#pragma once

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "rowan/csr.hpp"
#include "rowan/dense.hpp"
#include "rowan/error.hpp"
#include "rowan/incomplete.hpp"
#include "rowan/krylov.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan {

namespace detail {

template <class M>
concept EigenSparse = requires(M& a) { a.outerIndexPtr(); };

template <class M>
concept EigenDense = requires(M& x) {
  x.rowStride();
  x.data();
};

/// Such a Ref holds the result of the expression that it was made from.
template <class M>
inline constexpr bool may_own = false;
template <class T, int Options, class Stride>
inline constexpr bool may_own<Eigen::Ref<const T, Options, Stride>> = true;

/// Whether an Eigen object's memory can outlive the expression that names it.
template <class M, class Bare = std::remove_cvref_t<M>>
inline constexpr bool outlives =
    std::is_lvalue_reference_v<M> ||
    !(std::is_same_v<Bare, typename Bare::PlainObject> || may_own<Bare>);

inline void require_host(const Executor& exec) {
  if (!exec.is_host()) {
    throw MemorySpaceError(
        "eigen: Eigen's matrices lie on the host; use a host executor, and .to(exec)");
  }
}

template <class V>
Method method_like(const Eigen::DiagonalPreconditioner<V>* /*kind*/) {
  return Jacobi{};
}
inline Method method_like(const Eigen::IdentityPreconditioner* /*kind*/) { return {}; }
template <class V, int UpLo, class Order>
Method method_like(const Eigen::IncompleteCholesky<V, UpLo, Order>* /*kind*/) {
  return Ic{};
}

}  // namespace detail

namespace eigen {

/// A Csr on the arrays of a compressed row-major matrix, without a copy. The matrix must outlive it
/// and keep its pattern. Throws MemorySpaceError unless `exec` is on the host, ArgumentError if the
/// matrix is not compressed, and as `Csr::wrap` does.
template <detail::EigenSparse M>
auto wrap(const Executor& exec, M&& a) {
  using Bare = std::remove_cvref_t<M>;
  static_assert(Bare::IsRowMajor,
                "only a row-major matrix can be wrapped; use rowan::eigen::to_csr");
  static_assert(detail::outlives<M>,
                "a temporary matrix would be gone before the Csr that wraps it");
  detail::require_host(exec);
  if (!a.isCompressed())
    throw ArgumentError("eigen::wrap: call makeCompressed() on the matrix first");
  const auto entries = static_cast<std::size_t>(a.nonZeros());
  return Csr<typename Bare::Scalar, typename Bare::StorageIndex>::wrap(
      exec, a.rows(), a.cols(), {a.outerIndexPtr(), a.rows() + 1}, {a.innerIndexPtr(), entries},
      std::span(a.valuePtr(), entries));
}

/// Likewise a Dense on a vector, or on a matrix whose rows have no gaps; else ArgumentError.
template <detail::EigenDense M>
auto wrap(const Executor& exec, M&& x) {
  static_assert(detail::outlives<M>,
                "a temporary matrix would be gone before the Dense that wraps it");
  detail::require_host(exec);
  const Size rows = x.rows(), cols = x.cols(), stride = rows > 1 ? x.rowStride() : cols;
  if (x.size() > 0 && ((cols > 1 && x.colStride() != 1) || stride < cols)) {
    throw ArgumentError("eigen::wrap: a matrix with several columns must be row-major");
  }
  const Size length = x.size() > 0 ? (rows - 1) * stride + cols : 0;
  return Dense<std::remove_pointer_t<decltype(x.data())>>::wrap(
      exec, rows, cols, {x.data(), length}, {.stride = length > 0 ? stride : 0});
}

/// A copy of any sparse matrix or expression, on any executor.
template <class M>
auto to_csr(const Executor& exec, const Eigen::EigenBase<M>& a) {
  using V = typename M::Scalar;
  using I = std::conditional_t<sizeof(typename M::StorageIndex) <= 4, std::int32_t, std::int64_t>;
  Eigen::SparseMatrix<V, Eigen::RowMajor, I> rows;
  rows = a.derived();
  rows.makeCompressed();
  const auto count = static_cast<std::size_t>(rows.nonZeros());
  const auto offsets =
      Array<I>::from_host(exec, {rows.outerIndexPtr(), static_cast<std::size_t>(rows.rows() + 1)});
  const auto cols = Array<I>::from_host(exec, {rows.innerIndexPtr(), count});
  const auto values = Array<V>::from_host(exec, {rows.valuePtr(), count});
  // Some of Eigen's expressions leave a row's columns out of order.
  return Csr<V, I>::from_unsorted(exec, rows.rows(), rows.cols(),
                                  {offsets.data(), static_cast<std::size_t>(offsets.size())},
                                  {cols.data(), count}, {values.data(), count});
}

/// Eigen's view of a Csr on the host, which must outlive it. Throws MemorySpaceError.
template <class V, class I>
Eigen::Map<const Eigen::SparseMatrix<V, Eigen::RowMajor, I>> map(const Csr<V, I>& a) {
  detail::require_host(a.executor());
  return {a.rows(),         a.cols(), a.nonzeros(), a.row_offsets().data(), a.col_indices().data(),
          a.values().data()};
}

/// Likewise of a Dense. It can change the entries if the Dense can.
template <class T>
auto map(const Dense<T>& x) {
  using Plain =
      Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Target = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
  detail::require_host(x.executor());
  return Eigen::Map<Target, 0, Eigen::OuterStride<>>(x.data(), x.rows(), x.cols(),
                                                     Eigen::OuterStride<>(x.stride()));
}

/// Stands in for `Eigen::ConjugateGradient`, with its template parameters and members, on the best
/// executor. It copies the matrix, so new values need another `compute`. `error()` is the true
/// relative residual, and `info()` goes by that.
template <class Matrix, int UpLo = Eigen::Lower,
          class Preconditioner = Eigen::DiagonalPreconditioner<typename Matrix::Scalar>>
class ConjugateGradient
    : public Eigen::SparseSolverBase<ConjugateGradient<Matrix, UpLo, Preconditioner>> {
  using Base = Eigen::SparseSolverBase<ConjugateGradient>;

 public:
  using MatrixType = Matrix;
  using Scalar = typename Matrix::Scalar;
  using RealScalar = typename Matrix::RealScalar;
  using StorageIndex = typename Matrix::StorageIndex;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

  ConjugateGradient() = default;

  template <class M>
  explicit ConjugateGradient(const Eigen::EigenBase<M>& a) {
    compute(a);
  }

  template <class M>
  ConjugateGradient& analyzePattern(const Eigen::EigenBase<M>& /*a*/) {
    return *this;
  }

  template <class M>
  ConjugateGradient& factorize(const Eigen::EigenBase<M>& a) {
    return compute(a);
  }

  /// Where the values rule the preconditioner out, `info()` is NumericalIssue and solves give NaN.
  template <class M>
  ConjugateGradient& compute(const Eigen::EigenBase<M>& a) {
    if (a.rows() != a.cols())
      throw DimensionError("eigen::ConjugateGradient: the matrix is not square");
    if (!exec_) exec_ = best_executor();
    if constexpr (UpLo == (Eigen::Lower | Eigen::Upper)) {
      a_ = to_csr(*exec_, a);
    } else {
      a_ = to_csr(*exec_, a.derived().template selfadjointView<UpLo>());
    }
    this->m_isInitialized = true;
    set_up();
    return *this;
  }

  /// Not in Eigen. It holds from the next `compute` on.
  ConjugateGradient& setExecutor(const Executor& exec) {
    exec_ = exec;
    return *this;
  }

  /// Not in Eigen: any of Rowan's methods, such as `Amg{}`, in place of the template's.
  ConjugateGradient& setPreconditioner(const Method& method) {
    return change(options_.preconditioner, method);
  }

  /// Unset, it iterates as far as rounding allows, and succeeds if that is within Rowan's default.
  ConjugateGradient& setTolerance(RealScalar tolerance) {
    return change(options_.stop.rtol, tolerance);
  }
  RealScalar tolerance() const {
    return static_cast<RealScalar>(options_.stop.rtol.value_or(epsilon));
  }

  /// Unset or negative: twice the rows.
  ConjugateGradient& setMaxIterations(Eigen::Index most) {
    return change(options_.stop.max_iterations,
                  most < 0 ? std::nullopt : std::optional<Size>(most));
  }
  Eigen::Index maxIterations() const { return options_.stop.max_iterations.value_or(2 * cols()); }

  Eigen::Index rows() const { return a_ ? a_->rows() : 0; }
  Eigen::Index cols() const { return rows(); }
  Eigen::Index iterations() const { return result_.iterations(); }
  RealScalar error() const { return static_cast<RealScalar>(result_.relative_residual()); }
  Eigen::ComputationInfo info() const { return info_; }

  template <class Rhs, class Guess>
  Eigen::SolveWithGuess<ConjugateGradient, Rhs, Guess> solveWithGuess(
      const Eigen::MatrixBase<Rhs>& b, const Guess& guess) const {
    return {*this, b.derived(), guess};
  }

  /// \cond
  // What Eigen's expressions call.
  template <class Rhs, class Dest>
  void _solve_impl(const Eigen::SparseMatrixBase<Rhs>& b, Eigen::SparseMatrixBase<Dest>& x) const {
    const Eigen::SparseMatrix<Scalar> columns = b;
    Eigen::SparseMatrix<Scalar> found(cols(), b.cols());
    Eigen::ComputationInfo worst_info = Eigen::Success;
    ColumnResult worst;
    for (Eigen::Index j = 0; j < b.cols(); ++j) {
      Eigen::VectorX<Scalar> one = columns.col(j);
      run(one, Rows::Zero(cols(), 1), one);
      found.col(j) = one.sparseView(0, 0);
      const bool is_alike = (info_ == Eigen::Success) == (worst_info == Eigen::Success);
      if (is_alike ? result_.relative_residual() <= worst.relative_residual()
                   : info_ == Eigen::Success)
        continue;
      worst = result_;
      worst_info = info_;
    }
    result_ = worst;
    info_ = worst_info;
    x.derived() = found;
  }

  template <class Rhs, class Dest>
  void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Dest>& x) const {
    run(b, Rows::Zero(cols(), b.cols()), x);
  }

  template <class Rhs, class Dest>
  void _solve_with_guess_impl(const Rhs& b, Dest& x) const {
    run(b, x, x);
  }
  /// \endcond

 private:
  using Rows = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  static constexpr double epsilon = std::numeric_limits<RealScalar>::epsilon();
  static constexpr double usual_tolerance = std::is_same_v<RealScalar, float> ? 1e-5 : 1e-8;

  template <class Option, class Given>
  ConjugateGradient& change(Option& option, const Given& given) {
    if constexpr (!std::is_same_v<Option, Method>) {
      if (option == given) return *this;
    }
    option = given;
    solver_.reset();
    return *this;
  }

  void set_up() const {
    Cg method = options_;
    method.stop = {.rtol = tolerance(), .max_iterations = maxIterations()};
    solver_.reset();
    result_ = {};
    info_ = Eigen::NumericalIssue;
    try {
      solver_ = method.setup(*a_);
      info_ = Eigen::Success;
    } catch (const NumericalError&) {  // NOLINT(bugprone-empty-catch): info() tells
    }
  }

  template <class Dest>
  void run(const Rows& b, Rows guess, Dest& x) const {
    if (!a_) throw ArgumentError("eigen::ConjugateGradient: call compute first");
    if (!solver_) set_up();
    if (!solver_) {
      x = Rows::Constant(cols(), b.cols(), std::numeric_limits<RealScalar>::quiet_NaN());
      return;
    }
    const Executor& exec = a_->executor();
    const auto copy_of = [&](const Rows& m) {
      return Dense<Scalar>::from_host(exec, m.rows(), m.cols(),
                                      {m.data(), static_cast<std::size_t>(m.size())});
    };
    const Dense<Scalar> solution = copy_of(guess);
    result_ = solver_->solve(copy_of(b), solution);
    detail::copy_bytes(&exec, solution.data(), nullptr, guess.data(),
                       static_cast<std::size_t>(guess.size()) * sizeof(Scalar));
    x = guess;
    const bool is_enough = !options_.stop.rtol && result_.relative_residual() <= usual_tolerance;
    info_ = result_.converged() || is_enough ? Eigen::Success : Eigen::NoConvergence;
  }

  Cg options_{.preconditioner = detail::method_like(static_cast<const Preconditioner*>(nullptr))};
  std::optional<Executor> exec_;
  std::optional<LinOp<Scalar>> a_;
  mutable std::optional<Solver<Scalar>> solver_;
  mutable ColumnResult result_;
  mutable Eigen::ComputationInfo info_ = Eigen::Success;
};

}  // namespace eigen
}  // namespace rowan
