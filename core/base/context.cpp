#include "core/base/context.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include "core/base/host_memory.hpp"
#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

constexpr std::size_t required_alignment = 16;

/// Rounds up to one of eight sizes for each doubling, so that growing requests leave few blocks.
std::size_t block_size(std::size_t bytes) {
  const std::size_t step = (std::max)(std::bit_floor(bytes) / 8, std::size_t{4096});
  return (bytes + step - 1) / step * step;
}

struct Route {
  const Context* context;
  Stream stream;
  Context::Pool* pool;
};

thread_local Route detour{};

}  // namespace

Context::Context(Allocator allocator, MemorySpace space, Stream stream)
    : allocator_(std::move(allocator)), space_(space), stream_(stream) {
  if (!allocator_.allocate && !allocator_.deallocate) allocator_ = host_allocator();
  if (!allocator_.allocate || !allocator_.deallocate) {
    throw ArgumentError("Allocator: set both allocate and deallocate, or neither");
  }
}

Context::~Context() = default;

Stream Context::stream() const { return detour.context == this ? detour.stream : stream_; }

Size Context::capacity() const { return machine_memory(); }

void* Context::allocate_raw(std::size_t bytes) {
  void* data = nullptr;
  try {
    data = allocator_.allocate(bytes, stream_);
  } catch (const std::bad_alloc&) {
    data = nullptr;
  }
  if (data == nullptr) {
    throw AllocationError(message("the ", name(), " executor cannot allocate ", bytes, " bytes"));
  }
  if (reinterpret_cast<std::uintptr_t>(data) % required_alignment != 0) {
    allocator_.deallocate(data, bytes, stream_);
    throw ArgumentError(
        message("Allocator: allocate must align memory to ", required_alignment, " bytes"));
  }
  return data;
}

std::shared_ptr<void> Context::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  // A replay would use the memory after it has been freed. The recorder gives up instead.
  if (detour.context == this) throw DeviceError("a capturable operator allocated memory");
  auto release = [self = shared_from_this(), bytes](void* data) {
    self->allocator_.deallocate(data, bytes, self->stream_);
  };
  return {allocate_raw(bytes), std::move(release)};
}

std::shared_ptr<void> Context::allocate_staging(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* const data = ::operator new(bytes, std::nothrow);
  if (data == nullptr) throw AllocationError(message("cannot allocate ", bytes, " bytes"));
  return {data, [](void* done) { ::operator delete(done); }};
}

void Context::copy(Direction direction, const void* source, void* target, std::size_t bytes) {
  if (bytes == 0) return;
  if (direction == Direction::to_host && !space_.is_host()) {
    bytes_to_host_ += static_cast<Size>(bytes);
  }
  transfer(direction, source, target, bytes);
}

void Context::transfer(Direction /*direction*/, const void* source, void* target,
                       std::size_t bytes) {
  std::memcpy(target, source, bytes);
}

Context::Pool::~Pool() {
  for (const Block& block : blocks_) {
    context_.allocator_.deallocate(block.data, block.bytes, context_.stream_);
  }
}

Context::Detour::Detour(const Context& context, Stream stream, Pool& pool) {
  detour = {&context, stream, &pool};
}

Context::Detour::~Detour() { detour = {}; }

bool Context::Detour::taken() { return detour.context != nullptr; }

Context::Scratch::Scratch(Context& context, std::size_t bytes)
    : pool_(detour.context == &context ? *detour.pool : context.pool_) {
  if (bytes == 0) return;
  const std::lock_guard lock(pool_.mutex_);
  std::vector<Pool::Block>& blocks = pool_.blocks_;
  // The smallest block that fits, so that the same series of loans never needs a new one.
  block_ = blocks.size();
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    if (blocks[k].lent || blocks[k].bytes < bytes) continue;
    if (block_ == blocks.size() || blocks[k].bytes < blocks[block_].bytes) block_ = k;
  }
  if (block_ == blocks.size()) {
    blocks.reserve(blocks.size() + 1);
    blocks.push_back({context.allocate_raw(block_size(bytes)), block_size(bytes), false});
  }
  blocks[block_].lent = true;
  data_ = blocks[block_].data;
}

Context::Scratch::~Scratch() {
  if (data_ == nullptr) return;
  const std::lock_guard lock(pool_.mutex_);
  pool_.blocks_[block_].lent = false;
}

}  // namespace rowan::detail
