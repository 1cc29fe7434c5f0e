// An allocator that keeps count, and fails on request.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <utility>

#include "test/support.hpp"

namespace rowan::test {

struct Ledger {
  Size allocations = 0;
  /// The allocation with this number, from 0, fails.
  Size failing = -1;
  std::map<const void*, std::size_t> live{};
};

inline Allocator plain_allocator() {
  return {[](std::size_t bytes, Stream) { return ::operator new(bytes, std::align_val_t{16}); },
          [](void* data, std::size_t, Stream) { ::operator delete(data, std::align_val_t{16}); }};
}

/// `inner`, with every call entered in the ledger, which must outlive the executor.
inline Allocator recorded(Ledger& ledger, const Allocator& inner = plain_allocator()) {
  return {[&ledger, inner](std::size_t bytes, Stream stream) -> void* {
            if (ledger.allocations++ == ledger.failing) return nullptr;
            void* data = inner.allocate(bytes, stream);
            ledger.live[data] = bytes;
            return data;
          },
          [&ledger, inner](void* data, std::size_t bytes, Stream stream) {
            EXPECT_EQ(ledger.live[data], bytes);
            ledger.live.erase(data);
            inner.deallocate(data, bytes, stream);
          }};
}

/// The host executors that are built in, each with this allocator.
inline std::vector<Executor> host_executors(const Allocator& allocator) {
  std::vector<Executor> all{reference_executor({allocator})};
#if defined(ROWAN_HAVE_OMP)
  all.push_back(omp_executor({.allocator = allocator}));
#endif
  return all;
}

}  // namespace rowan::test
