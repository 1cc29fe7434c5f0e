// The handle of a distributed matrix, and the ways to make one.
#include <memory>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "mpi/product.hpp"
#include "rowan/error.hpp"
#include "rowan/io.hpp"

namespace rowan::mpi {

using namespace detail;
using namespace detail::distributed;

template <class V>
Matrix<V> Matrix<V>::from_triplets(const Executor& exec, const Partition& partition,
                                   std::span<const Triplet<V>> entries,
                                   const MatrixOptions& options) {
  const std::shared_ptr<const Shares>& rows = Access::impl(partition);
  return rows->ranks().together([&] {
    check_entries(entries, rows->rows(), rows->rows());
    return Matrix(
        std::make_shared<Product<V>>(exec, rows, rows, to_owners(*rows, entries), options));
  });
}

template <class V>
const Executor& Matrix<V>::executor() const {
  return impl_->executor();
}

template <class V>
Partition Matrix<V>::partition() const {
  return Access::make<Partition>(impl_->shares());
}

template <class V>
Size Matrix<V>::nonzeros() const {
  return impl_->all_nonzeros();
}

template <class V>
void Matrix<V>::apply(V alpha, const Vector<const V>& x, V beta, const Vector<V>& y) const {
  impl_->shares()->ranks().together([&] {
    impl_->admit("apply", "x", x, "y", y);
    make_linop<V>(impl_).apply(alpha, x.local(), beta, y.local());
  });
}

template <class V>
Matrix<V> read_matrix(const Executor& exec, MPI_Comm comm, const std::string& path,
                      const MatrixOptions& options) {
  const MatrixFile file = Communicator(comm).together([&] {
    MatrixFile opened(path);
    if (const FileHeader& header = opened.header(); header.rows != header.cols) {
      throw DimensionError(message("read_matrix: ", path, " is ", Shape{header.rows, header.cols},
                                   ", but a distributed matrix is square"));
    }
    return opened;
  });
  const Partition partition = Partition::even(comm, file.header().rows);
  const std::shared_ptr<const Shares>& rows = Access::impl(partition);
  return rows->ranks().together([&] {
    return Access::make<Matrix<V>>(
        std::make_shared<Product<V>>(exec, rows, rows, read_rows<V>(file, rows->own()), options));
  });
}

#define ROWAN_INSTANTIATE(V)                                                       \
  template class Matrix<V>;                                                        \
  template Matrix<V> read_matrix<V>(const Executor&, MPI_Comm, const std::string&, \
                                    const MatrixOptions&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::mpi
