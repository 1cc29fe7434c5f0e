// The exchange of the rows of x that a rank's product needs from the others: its ghosts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "mpi/partition.hpp"

namespace rowan::detail::distributed {

/// It moves bytes, whatever the type of the values. Its steps defer a failure of the executor, and
/// send what the buffer holds all the same.
class Halo {
 public:
  /// Collective. `ghosts` are sorted.
  Halo(const Executor& exec, const Shares& shares, const std::vector<Size>& ghosts,
       mpi::Transport transport);

  /// The rank's own rows that it sends, in the order of the messages.
  const Array<std::int32_t>& sent_rows() const { return sent_rows_; }

  /// Makes the buffers fit rows of that size.
  void reserve(Size row_bytes);

  /// In the executor's memory.
  void* outgoing() const { return outgoing_.memory.get(); }
  void* incoming() const { return incoming_.memory.get(); }

  /// Sends what the work that is queued so far puts in `outgoing`.
  void begin(Size row_bytes);

  /// Work that is queued afterwards finds the ghosts in `incoming`.
  void finish(Size row_bytes);

 private:
  struct Message {
    int rank;
    Size first;
    Size rows;
  };

  struct Side {
    explicit Side(const std::vector<Size>& counts);
    Side() = default;

    /// Where MPI finds a message.
    std::byte* place(const Message& message, Size row_bytes) const;

    std::vector<Message> messages;
    Size rows = 0;
    std::shared_ptr<void> memory, staging;
  };

  Executor exec_;
  Communicator& ranks_;
  bool staged_;
  Array<std::int32_t> sent_rows_;
  Side outgoing_, incoming_;
  Size reserved_ = 0;
  std::vector<MPI_Request> requests_;
};

}  // namespace rowan::detail::distributed
