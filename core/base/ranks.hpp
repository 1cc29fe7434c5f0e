// The processes that share a system's rows, as a solver sees them. mpi/ implements it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>

#include "rowan/types.hpp"

namespace rowan::detail {

/// A rank that threw between two exchanges would leave the others waiting. So it defers the
/// exception, goes on with whatever its vectors hold, and all ranks throw at the next sum.
class ROWAN_VISIBLE Ranks {
 public:
  /// What a block of sums starts with.
  struct alignas(16) Header {
    std::int64_t first_failed = INT64_MAX;
  };

  /// Adds the sums that fill `bytes` bytes. Neither pointer need be aligned.
  using Add = void (*)(std::byte* into, const std::byte* from, std::size_t bytes);

  Ranks() = default;
  virtual ~Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  /// Replaces the `bytes` bytes after a header, on the host, by their totals over all ranks. Every
  /// rank gets the same bits.
  virtual void add_up(Header* block, std::size_t bytes, Add add) = 0;

  virtual void defer(std::exception_ptr failure) noexcept = 0;

  /// Runs work that involves no other rank, and defers its failure.
  template <class Body>
  void attempt(const Body& body) noexcept {
    try {
      body();
    } catch (...) {
      defer(std::current_exception());
    }
  }

  /// Throws on every rank if any has failed.
  void agree() {
    Header block;
    add_up(&block, 0, nullptr);
  }

  template <class Sum>
  Sum total(const Sum& own) {
    struct {
      Header header;
      Sum sum;
    } block{{}, own};
    add_up(&block.header, sizeof(Sum), &add_all<Sum>);
    return block.sum;
  }

  template <class Sum>
  static void add_all(std::byte* into, const std::byte* from, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += sizeof(Sum)) {
      Sum a{}, b{};
      std::memcpy(static_cast<void*>(&a), into + at, sizeof(Sum));
      std::memcpy(static_cast<void*>(&b), from + at, sizeof(Sum));
      a = b + a;
      std::memcpy(into + at, &a, sizeof(Sum));
    }
  }
};

}  // namespace rowan::detail
