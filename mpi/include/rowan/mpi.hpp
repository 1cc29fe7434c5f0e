// One large system on several processes: the library rowan::mpi.
//
// Every function here but the plain accessors is collective: all ranks of the communicator call it,
// in the same order. If it fails on one rank it throws on all. They get the same type of exception,
// with a message that names the rank; one that is not Rowan's reaches the others as an Error.
#pragma once

#include <mpi.h>

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "rowan/algebra.hpp"
#include "rowan/csr.hpp"
#include "rowan/dense.hpp"
#include "rowan/executor.hpp"
#include "rowan/result.hpp"
#include "rowan/solver.hpp"
#include "rowan/types.hpp"

namespace rowan {

namespace detail::distributed {

class Shares;
template <class V>
class Product;
template <class V>
struct SolverData;

}  // namespace detail::distributed

namespace mpi {

/// A reference-counted handle to a division of rows among ranks: each has one run, in the order of
/// the ranks, and a run may be empty. It talks on a duplicate of the communicator, and what is made
/// from it serves one thread at a time.
class Partition {
 public:
  /// Runs whose lengths differ by at most 1. Throws ArgumentError if MPI is not running, or if
  /// `rows` is negative or differs between the ranks, and OverflowError if a run has 2³¹ rows.
  ROWAN_API static Partition even(MPI_Comm comm, Size rows);

  /// Each rank names the length of its own run. Throws likewise.
  ROWAN_API static Partition from_local(MPI_Comm comm, Size local_rows);

  ROWAN_API int rank() const;
  ROWAN_API int ranks() const;

  /// Of all ranks.
  ROWAN_API Size rows() const;

  /// This rank's rows.
  IndexRange local() const { return range(rank()); }

  /// Throws ArgumentError, on this rank alone, if there is no such rank.
  ROWAN_API IndexRange range(int rank) const;

  /// The rank that has a row. Throws likewise if there is no such row.
  ROWAN_API int owner(Size row) const;

 private:
  friend struct detail::Access;
  explicit Partition(std::shared_ptr<const detail::distributed::Shares> impl)
      : impl_(std::move(impl)) {}

  detail::Shared<const detail::distributed::Shares> impl_;
};

template <class V>
class Vector;

/// A handle to one or more distributed columns that it cannot change: the type of inputs.
template <class V>
class Vector<const V> {
 public:
  using value_type = V;

  /// Refers to this rank's rows, without a copy. Throws DimensionError unless they are as many as
  /// the partition says, with the same columns on every rank.
  ROWAN_API Vector(const Partition& partition, const Dense<const V>& local);

  const Partition& partition() const { return partition_; }
  Size rows() const { return partition_.rows(); }
  Size cols() const { return local_.cols(); }

  /// This rank's rows, for what needs no other rank's, such as `axpby` and `copy`.
  const Dense<const V>& local() const { return local_; }

 private:
  Partition partition_;
  Dense<const V> local_;
};

/// A handle that can change its entries: the type of outputs.
template <class V>
class Vector : public Vector<const V> {
 public:
  Vector(const Partition& partition, const Dense<V>& local)
      : Vector<const V>(partition, local), writable_(local) {}

  ROWAN_API static Vector filled(const Executor& exec, const Partition& partition, Size cols,
                                 V value);
  static Vector zeros(const Executor& exec, const Partition& partition, Size cols) {
    return filled(exec, partition, cols, V{});
  }

  /// The sum of all ranks' entries, as for a matrix; zero elsewhere.
  ROWAN_API static Vector from_triplets(const Executor& exec, const Partition& partition, Size cols,
                                        std::span<const Triplet<V>> entries);

  const Dense<V>& local() const { return writable_; }

 private:
  Dense<V> writable_;
};

/// The sum of conj(x) y over all entries, the same on every rank.
template <class V>
ROWAN_API V dot(const Vector<const V>& x, const Vector<const V>& y);

/// The 2-norm of a vector, or the Frobenius norm of several, likewise.
template <class V>
ROWAN_API Real<V> norm(const Vector<const V>& x);

/// How the entries of x reach the neighbouring ranks.
enum class Transport {
  /// `direct` on the host, and with an MPI that says that it takes a device's memory.
  automatic,
  /// MPI is given buffers in the executor's memory.
  direct,
  /// They go through host memory, which is pinned for a device.
  staged
};

struct MatrixOptions {
  Transport transport = Transport::automatic;
  /// Multiplies with a faster copy of the rank's block (see `rowan::optimize`), which takes up to
  /// as much memory again.
  bool optimize = true;
};

template <class V>
class Solver;

/// A reference-counted handle to a square sparse matrix, of which each rank has its own rows.
template <class V>
class Matrix {
  static_assert(Value<V>, "a distributed matrix holds float, double or their std::complex");

 public:
  using value_type = V;
  using solver_type = Solver<V>;

  /// Any rank may give any entries, which lie on the host and have global indices. Duplicates are
  /// summed, rank by rank in the order given. Throws ArgumentError for an entry outside the matrix,
  /// and OverflowError if one rank's entries do not fit 32-bit indices.
  ROWAN_API static Matrix from_triplets(const Executor& exec, const Partition& partition,
                                        std::span<const Triplet<V>> entries,
                                        const MatrixOptions& options = {});

  ROWAN_API const Executor& executor() const;
  ROWAN_API Partition partition() const;
  Size rows() const { return partition().rows(); }

  /// Of all ranks.
  ROWAN_API Size nonzeros() const;

  /// y = A x. Throws DimensionError if a vector has another partition, and as `LinOp::apply` does.
  void apply(const Vector<const V>& x, const Vector<V>& y) const { apply(V{1}, x, V{}, y); }

  /// y = alpha A x + beta y, likewise. With beta = 0, y is not read.
  ROWAN_API void apply(V alpha, const Vector<const V>& x, V beta, const Vector<V>& y) const;

 private:
  friend struct detail::Access;
  explicit Matrix(std::shared_ptr<detail::distributed::Product<V>> impl) : impl_(std::move(impl)) {}

  detail::Shared<detail::distributed::Product<V>> impl_;
};

/// Reads a square matrix onto an even partition. Each rank goes through the file, and keeps its own
/// rows alone. Throws as `read_csr` does.
template <class V>
ROWAN_API Matrix<V> read_matrix(const Executor& exec, MPI_Comm comm, const std::string& path,
                                const MatrixOptions& options = {});

/// Likewise for a vector or several, which have the partition's rows.
template <class V>
ROWAN_API Vector<V> read_vector(const Executor& exec, const Partition& partition,
                                const std::string& path);

/// What `setup` makes of a Krylov method and a distributed matrix. Its preconditioner is `Schwarz`,
/// or else any method, which then sees the rank's own rows and columns alone.
template <class V>
class Solver {
 public:
  /// Throws UnsupportedError for a method that needs more than products with A and inner products,
  /// ArgumentError if its options differ between the ranks, and as `Method::setup` does.
  ROWAN_API Solver(const Method& method, const Matrix<V>& a);

  /// As `rowan::Solver::solve`, with the same result on every rank. Any rank's callback or clock
  /// can end it.
  ROWAN_API SolveResult solve(const Vector<const V>& b, const Vector<V>& x) const;

 private:
  detail::Shared<detail::distributed::SolverData<V>> impl_;
};

}  // namespace mpi
}  // namespace rowan
