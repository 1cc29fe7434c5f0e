#include "mpi/partition.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail::distributed {

Shares::Shares(std::shared_ptr<Communicator> communicator, Size own_rows)
    : communicator_(std::move(communicator)), starts_{0} {
  if (own_rows < 0) throw ArgumentError(message("Partition: ", own_rows, " rows are negative"));
  if (own_rows >= INT32_MAX) {
    throw OverflowError(message("Partition: ", own_rows, " rows on one rank do not fit its 32-bit ",
                                "indices; use more ranks"));
  }
  for (const Size count : communicator_->gather(own_rows))
    starts_.push_back(starts_.back() + count);
}

IndexRange Shares::of(int rank) const {
  const auto k = static_cast<std::size_t>(rank);
  return {starts_[k], starts_[k + 1] - starts_[k]};
}

int Shares::owner(Size row) const {
  return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), row) - starts_.begin()) -
         1;
}

void Shares::check_same(std::string_view operation, std::string_view operand,
                        const Shares& other) const {
  if (&other == this) return;
  int relation = MPI_UNEQUAL;
  check(MPI_Comm_compare(ranks().comm(), other.ranks().comm(), &relation));
  if (starts_ != other.starts_ || (relation != MPI_IDENT && relation != MPI_CONGRUENT)) {
    throw DimensionError(message(operation, ": ", operand,
                                 " has another partition: ", other.own().count, " of its ",
                                 other.rows(), " rows lie here, not ", own().count, " of ", rows(),
                                 ", or other ranks' differ"));
  }
}

void Shares::check_columns(std::string_view operation, Size cols) const {
  if (!ranks().all_have(cols)) {
    throw DimensionError(
        message(operation, ": the ranks differ in their columns; this one has ", cols));
  }
}

}  // namespace detail::distributed

namespace mpi {

using detail::message;
using detail::distributed::Communicator;
using detail::distributed::Shares;

Partition Partition::even(MPI_Comm comm, Size rows) {
  const auto ranks = std::make_shared<Communicator>(comm);
  return ranks->together([&] {
    if (!ranks->all_have(rows) || rows < 0) {
      throw ArgumentError(message("Partition: all ranks must name the same rows, which are not ",
                                  "negative; this one names ", rows));
    }
    const Size own = rows / ranks->size() + (ranks->rank() < rows % ranks->size() ? 1 : 0);
    return Partition(std::make_shared<const Shares>(ranks, own));
  });
}

Partition Partition::from_local(MPI_Comm comm, Size local_rows) {
  const auto ranks = std::make_shared<Communicator>(comm);
  return ranks->together(
      [&] { return Partition(std::make_shared<const Shares>(ranks, local_rows)); });
}

int Partition::rank() const { return impl_->ranks().rank(); }
int Partition::ranks() const { return impl_->ranks().size(); }
Size Partition::rows() const { return impl_->rows(); }

IndexRange Partition::range(int rank) const {
  if (rank < 0 || rank >= ranks()) {
    throw ArgumentError(message("range: there is no rank ", rank, " among ", ranks()));
  }
  return impl_->of(rank);
}

int Partition::owner(Size row) const {
  if (row < 0 || row >= rows()) {
    throw ArgumentError(message("owner: there is no row ", row, " among ", rows()));
  }
  return impl_->owner(row);
}

}  // namespace mpi
}  // namespace rowan
