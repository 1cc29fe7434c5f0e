#include "mpi/communicator.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <utility>

#include "core/base/message.hpp"
#include "mpi/failure.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::distributed {
namespace {

/// Sums up to this size all travel in a message of this size, so that any two such steps match.
constexpr std::size_t small_sum_bytes = 48;

/// A handle may outlive MPI, and must then leave its objects alone.
bool is_running() {
  int started = 0, finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

struct Extremes {
  Size least = 0;
  Size most = 0;

  friend Extremes operator+(Extremes a, Extremes b) {
    return {(std::min)(a.least, b.least), (std::max)(a.most, b.most)};
  }
};

}  // namespace

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(message("MPI: ", text.data()));
}

int as_count(Size count) {
  if (count > INT_MAX) {
    throw OverflowError(
        message("MPI: one rank cannot exchange ", count, " elements; use more ranks"));
  }
  return static_cast<int>(count);
}

Element::Element(std::size_t bytes) {
  check(MPI_Type_contiguous(as_count(static_cast<Size>(bytes)), MPI_BYTE, &type_));
  check(MPI_Type_commit(&type_));
}

Element::~Element() {
  if (is_running()) MPI_Type_free(&type_);
}

Communicator::Communicator(MPI_Comm original) {
  if (!is_running()) throw ArgumentError("Partition: MPI is not running; call MPI_Init first");
  int joins_two_groups = 0;
  if (original != MPI_COMM_NULL) check(MPI_Comm_test_inter(original, &joins_two_groups));
  if (original == MPI_COMM_NULL || joins_two_groups != 0) {
    throw ArgumentError("Partition: the communicator is null, or an inter-communicator");
  }
  check(MPI_Comm_dup(original, &comm_));
  check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(comm_, &rank_));
  check(MPI_Comm_size(comm_, &size_));
  // Not commutative, so that the order of the additions depends on the number of ranks alone.
  check(MPI_Op_create(&reduce, 0, &operation_));
}

Communicator::~Communicator() {
  if (!is_running()) return;
  MPI_Op_free(&operation_);
  MPI_Comm_free(&comm_);
}

int Communicator::key() {
  static const int created = [] {
    int key = MPI_KEYVAL_INVALID;
    check(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &key, nullptr));
    return key;
  }();
  return created;
}

Communicator::Reduction::Reduction(std::size_t sum_bytes, Add its_add)
    : bytes(sum_bytes), add(its_add), element(sizeof(Header) + (std::max)(bytes, small_sum_bytes)) {
  check(MPI_Type_set_attr(element.type(), key(), this));
}

void Communicator::reduce(void* from, void* into, int* /*count*/, MPI_Datatype* type) {
  Header earlier, later;
  std::memcpy(static_cast<void*>(&earlier), from, sizeof(Header));
  std::memcpy(static_cast<void*>(&later), into, sizeof(Header));
  later.first_failed = (std::min)(earlier.first_failed, later.first_failed);
  std::memcpy(into, &later, sizeof(Header));
  const Reduction* reduction = nullptr;
  int found = 0;
  MPI_Type_get_attr(*type, key(), &reduction, &found);
  if (found == 0 || reduction->add == nullptr || later.first_failed != Header{}.first_failed)
    return;
  reduction->add(static_cast<std::byte*>(into) + sizeof(Header),
                 static_cast<const std::byte*>(from) + sizeof(Header), reduction->bytes);
}

MPI_Datatype Communicator::type_for(std::size_t bytes, Add add) {
  for (const std::optional<Reduction>& known : reductions_) {
    if (known && known->bytes == bytes && known->add == add) return known->element.type();
  }
  return reductions_[oldest_++ % reductions_.size()].emplace(bytes, add).element.type();
}

void Communicator::add_up(Header* block, std::size_t bytes, Add add) {
  std::array<Header, 1 + small_sum_bytes / sizeof(Header)> padded{};
  const bool is_small = bytes < small_sum_bytes;
  Header* const sent = is_small ? padded.data() : block;
  if (is_small) std::memcpy(static_cast<void*>(sent + 1), block + 1, bytes);
  *sent = failure_ ? Header{rank_} : Header{};
  check(MPI_Allreduce(MPI_IN_PLACE, sent, 1, type_for(bytes, add), operation_, comm_));
  if (sent->first_failed < size_) raise(static_cast<int>(sent->first_failed));
  if (is_small) std::memcpy(static_cast<void*>(block + 1), sent + 1, bytes);
}

void Communicator::defer(std::exception_ptr failure) noexcept {
  if (!failure_) failure_ = std::move(failure);
}

void Communicator::raise(int origin) {
  const std::exception_ptr own = std::exchange(failure_, nullptr);
  has_thrown_ = true;
  Failure failure = own ? Failure::of(own) : Failure{};
  check(MPI_Bcast(&failure, sizeof(failure), MPI_BYTE, origin, comm_));
  if (own && rank_ == origin && failure.kind == Failure::foreign) std::rethrow_exception(own);
  failure.raise(origin);
}

bool Communicator::all_have(Size number) {
  const Extremes found = total(Extremes{number, number});
  return found.least == found.most;
}

std::vector<Size> Communicator::gather(Size number) {
  std::vector<Size> all(static_cast<std::size_t>(size_));
  agree();
  check(MPI_Allgather(&number, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, comm_));
  return all;
}

Communicator::Routes Communicator::plan(std::vector<Size>& counts) {
  const auto narrow = [&](std::vector<int>& each, std::vector<int>& starts) {
    starts.push_back(0);
    for (const Size count : counts) {
      each.push_back(as_count(count));
      starts.push_back(as_count(starts.back() + count));
    }
  };
  Routes routes;
  narrow(routes.counts_out, routes.starts_out);
  agree();
  check(MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, counts.data(), 1, MPI_INT64_T, comm_));
  narrow(routes.counts_in, routes.starts_in);
  return routes;
}

}  // namespace rowan::detail::distributed
