// A rank's rows of a matrix of any shape, as an operator on its parts of x and y.
#pragma once

#include <cstdint>
#include <memory>

#include "core/base/linop.hpp"
#include "mpi/entries.hpp"
#include "mpi/halo.hpp"
#include "mpi/room.hpp"

namespace rowan::detail::distributed {

/// The block has the columns of the rank's own part of x. The border has the rest, for just the
/// rows that have any. A product defers the executor's failures, so the caller has to end with
/// `agree`.
template <class V>
class Product final : public Operator<V> {
 public:
  /// Collective. `own` are this rank's entries.
  Product(const Executor& exec, std::shared_ptr<const Shares> rows,
          std::shared_ptr<const Shares> cols, const Entries<V>& own,
          const mpi::MatrixOptions& options);

  /// Comes before a product with that many columns.
  void reserve(Size cols);

  void apply(const Dense<const V>& x, const Dense<V>& y) override { apply_scaled(V{1}, x, V{}, y); }
  void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override;

  Ranks* ranks() const override { return &rows_->ranks(); }
  Size all_rows() const override { return rows_->rows(); }
  Size first_row() const override { return rows_->own().first; }
  Size all_nonzeros() const { return all_nonzeros_; }

  const std::shared_ptr<const Shares>& shares() const { return rows_; }
  const mpi::MatrixOptions& options() const { return options_; }
  const Csr<V>& block() const { return block_; }

  /// This rank's, row by row.
  Entries<V> entries() const;

  /// Collective. Checks the operands of a public operation on a square matrix, and reserves.
  void admit(std::string_view operation, std::string_view in_name, const mpi::Vector<const V>& in,
             std::string_view out_name, const mpi::Vector<const V>& out);

 private:
  std::shared_ptr<const Shares> rows_, cols_;
  mpi::MatrixOptions options_;
  Numbering ghosts_, border_rows_;
  Csr<V> block_, border_;
  LinOp<V> fast_block_;
  Array<std::int32_t> border_places_;
  Halo halo_;
  Room<V> terms_;
  Size all_nonzeros_;
};

}  // namespace rowan::detail::distributed
