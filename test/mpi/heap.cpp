#include <cstddef>
#include <cstdlib>
#include <new>

#include "test/mpi/world.hpp"

// The size lies before the memory. The tests that look at the count run on one thread.
void* operator new(std::size_t bytes) {
  using rowan::test::Heap;
  if (Heap::countdown > 0) {
    if (--Heap::countdown == 0) throw std::bad_alloc();
  }
  auto* const block = static_cast<std::max_align_t*>(std::malloc(sizeof(std::max_align_t) + bytes));
  if (block == nullptr) throw std::bad_alloc();
  *reinterpret_cast<std::size_t*>(block) = bytes;
  Heap::peak = std::max(Heap::peak, Heap::bytes += static_cast<rowan::Size>(bytes));
  return block + 1;
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept try {
  return operator new(bytes);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void operator delete(void* data) noexcept {
  if (data == nullptr) return;
  auto* const block = static_cast<std::max_align_t*>(data) - 1;
  rowan::test::Heap::bytes -= static_cast<rowan::Size>(*reinterpret_cast<std::size_t*>(block));
  std::free(block);
}

void operator delete(void* data, std::size_t /*bytes*/) noexcept { operator delete(data); }
