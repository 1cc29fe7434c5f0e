#include "mpi/halo.hpp"

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "mpi/entries.hpp"
#include "rowan/error.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace rowan::detail::distributed {
namespace {

bool takes_device_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

bool is_staged(mpi::Transport transport, const Executor& exec) {
  switch (transport) {
    case mpi::Transport::automatic:
      return !exec.is_host() && !takes_device_memory();
    case mpi::Transport::direct:
      return false;
    case mpi::Transport::staged:
      return true;
  }
  throw ArgumentError("from_triplets: transport holds no valid enumerator");
}

}  // namespace

Halo::Side::Side(const std::vector<Size>& counts) {
  for (int rank = 0; rank < std::ssize(counts); ++rank) {
    const Size count = counts.data()[rank];
    if (count > 0) messages.push_back({rank, rows, count});
    rows += count;
  }
}

std::byte* Halo::Side::place(const Message& message, Size row_bytes) const {
  return static_cast<std::byte*>((staging ? staging : memory).get()) + message.first * row_bytes;
}

Halo::Halo(const Executor& exec, const Shares& shares, const std::vector<Size>& ghosts,
           mpi::Transport transport)
    : exec_(exec),
      ranks_(shares.ranks()),
      staged_(is_staged(transport, exec)),
      sent_rows_(Array<std::int32_t>::uninitialized(exec, 0)) {
  incoming_ = Side(counts_by_owner(shares, ghosts));
  std::vector<Size> counts;
  std::vector<std::int32_t> rows;
  for (const Size row : request(shares, ghosts, counts)) {
    rows.push_back(static_cast<std::int32_t>(row - shares.own().first));
  }
  outgoing_ = Side(counts);
  sent_rows_ = Array<std::int32_t>::from_host(exec, rows);
  requests_.reserve(incoming_.messages.size() + outgoing_.messages.size());
}

void Halo::reserve(Size row_bytes) {
  if (row_bytes <= reserved_) return;
  reserved_ = 0;
  Context& context = context_of(exec_);
  for (Side* side : {&outgoing_, &incoming_}) {
    for (const Message& message : side->messages) as_count(message.rows * row_bytes);
    const auto bytes = static_cast<std::size_t>(checked_product("apply", side->rows, row_bytes));
    side->memory = staged_ ? context.allocate(bytes) : context.allocate_exportable(bytes);
    if (staged_) side->staging = context.allocate_staging(bytes);
  }
  reserved_ = row_bytes;
}

void Halo::begin(Size row_bytes) {
  if (outgoing_.rows + incoming_.rows == 0) return;
  // The last product, too, has then read its ghosts.
  ranks_.attempt([&] {
    Context& context = context_of(exec_);
    if (!staged_) return context.synchronize();
    context.copy(Direction::to_host, outgoing(), outgoing_.staging.get(),
                 static_cast<std::size_t>(outgoing_.rows * row_bytes));
  });
  for (const Message& message : incoming_.messages) {
    check(MPI_Irecv(incoming_.place(message, row_bytes), static_cast<int>(message.rows * row_bytes),
                    MPI_BYTE, message.rank, 0, ranks_.comm(), &requests_.emplace_back()));
  }
  for (const Message& message : outgoing_.messages) {
    check(MPI_Isend(outgoing_.place(message, row_bytes), static_cast<int>(message.rows * row_bytes),
                    MPI_BYTE, message.rank, 0, ranks_.comm(), &requests_.emplace_back()));
  }
}

void Halo::finish(Size row_bytes) {
  if (requests_.empty()) return;
  const int status =
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  check(status);
  if (!staged_) return;
  ranks_.attempt([&] {
    context_of(exec_).copy(Direction::from_host, incoming_.staging.get(), incoming(),
                           static_cast<std::size_t>(incoming_.rows * row_bytes));
  });
}

}  // namespace rowan::detail::distributed
