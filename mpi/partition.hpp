// What stands behind a Partition.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/base/access.hpp"
#include "mpi/communicator.hpp"
#include "rowan/mpi.hpp"

namespace rowan::detail::distributed {

class Shares {
 public:
  /// Collective.
  Shares(std::shared_ptr<Communicator> communicator, Size own_rows);

  /// Another division on the same communicator. Collective.
  std::shared_ptr<const Shares> with_own_rows(Size count) const {
    return std::make_shared<const Shares>(communicator_, count);
  }

  Communicator& ranks() const { return *communicator_; }
  Size rows() const { return starts_.back(); }
  IndexRange of(int rank) const;
  IndexRange own() const { return of(communicator_->rank()); }
  int owner(Size row) const;

  /// Throws DimensionError unless an operand's rows lie in the same way.
  void check_same(std::string_view operation, std::string_view operand, const Shares& other) const;

  /// Throws DimensionError, on every rank, unless all have this many columns.
  void check_columns(std::string_view operation, Size cols) const;

 private:
  std::shared_ptr<Communicator> communicator_;
  std::vector<Size> starts_;
};

inline const Shares& shares_of(const mpi::Partition& partition) { return *Access::impl(partition); }

}  // namespace rowan::detail::distributed
