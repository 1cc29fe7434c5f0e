// The ranks of one communicator, and the rule that keeps them in step when one of them fails.
//
// Every collective step begins with the same small all-reduce, which carries the first rank that
// has failed. A rank that throws anywhere in between makes that all-reduce from its handler, in
// `together`. It thereby meets the others at whichever step they have reached, and all of them
// throw.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <exception>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/base/ranks.hpp"

namespace rowan::detail::distributed {

/// Throws Error unless an MPI call has succeeded.
void check(int status);

/// Throws OverflowError for a count that MPI cannot take.
int as_count(Size count);

/// A run of bytes as one element, which MPI never splits.
class Element {
 public:
  explicit Element(std::size_t bytes);
  ~Element();
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  MPI_Datatype type() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

class Communicator final : public Ranks {
 public:
  explicit Communicator(MPI_Comm original);
  ~Communicator() override;

  MPI_Comm comm() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  void add_up(Header* block, std::size_t bytes, Add add) override;
  void defer(std::exception_ptr failure) noexcept override;

  /// Runs a collective operation, which then has succeeded on every rank or throws on every rank.
  template <class Body>
  auto together(const Body& body) {
    has_thrown_ = false;
    try {
      if constexpr (std::is_void_v<decltype(body())>) {
        body();
        agree();
      } else {
        auto result = body();
        agree();
        return result;
      }
    } catch (...) {
      if (has_thrown_) throw;
      defer(std::current_exception());
      agree();
      throw;
    }
  }

  /// Whether every rank has this number.
  bool all_have(Size number);

  /// Each rank's number.
  std::vector<Size> gather(Size number);

  /// Sends the first `counts[0]` elements to rank 0, and so on. Returns what has come, rank by
  /// rank, and leaves its counts in `counts`.
  template <class T>
  std::vector<T> exchange(const std::vector<T>& elements, std::vector<Size>& counts) {
    const Element element(sizeof(T));
    const Routes routes = plan(counts);
    std::vector<T> received(static_cast<std::size_t>(routes.starts_in.back()));
    agree();
    check(MPI_Alltoallv(elements.data(), routes.counts_out.data(), routes.starts_out.data(),
                        element.type(), received.data(), routes.counts_in.data(),
                        routes.starts_in.data(), element.type(), comm_));
    return received;
  }

 private:
  struct Routes {
    std::vector<int> counts_out, starts_out, counts_in, starts_in;
  };

  /// What MPI's one reduction is to do with a datatype.
  struct Reduction {
    Reduction(std::size_t sum_bytes, Add its_add);

    std::size_t bytes;
    Add add;
    Element element;
  };

  static void reduce(void* from, void* into, int* count, MPI_Datatype* type);
  static int key();

  Routes plan(std::vector<Size>& counts);
  MPI_Datatype type_for(std::size_t bytes, Add add);
  [[noreturn]] void raise(int origin);

  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Op operation_ = MPI_OP_NULL;
  int rank_ = 0;
  int size_ = 1;
  /// The latest ones. Making room for one must not fail, in the middle of a solve or in a handler.
  std::array<std::optional<Reduction>, 32> reductions_;
  std::size_t oldest_ = 0;
  std::exception_ptr failure_;
  /// Whether the exception under way has been thrown on all ranks.
  bool has_thrown_ = false;
};

}  // namespace rowan::detail::distributed
