#include "cuda/context.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <type_traits>

#include "cuda/runtime.hpp"

namespace rowan::detail::cuda {
namespace {

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
  return value;
}

using Pool = std::shared_ptr<std::remove_pointer_t<cudaMemPool_t>>;

/// The device's default pool hands its free memory back at every synchronisation, and mapping it
/// again takes longer than most kernels. That pool is the program's, so Rowan makes its own.
Pool make_pool(int device) {
  const DeviceGuard guard(device);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties), "cudaMemPoolCreate");
  // The runtime puts this off until the frees that are still queued have run.
  Pool pool(handle, [](cudaMemPool_t done) { static_cast<void>(cudaMemPoolDestroy(done)); });

  // While the pool is larger than this, used memory included, it keeps nothing that is free.
  std::size_t unused = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&unused, &total), "cudaMemGetInfo");
  std::uint64_t threshold = total / 4;
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &threshold),
        "cudaMemPoolSetAttribute");
  return pool;
}

/// One for all of a device's executors. With a pool each, every one of them would reserve memory
/// and address space, and four could sit on the whole device.
Pool shared_pool(int device) {
  struct Pools {
    std::mutex mutex;
    std::map<int, Pool::weak_type> by_device;
  };
  // Never destroyed, so that a static object's destructor can still make an executor.
  static auto* const pools = new Pools;
  const std::lock_guard lock(pools->mutex);
  Pool pool = pools->by_device[device].lock();
  if (pool == nullptr) pools->by_device[device] = pool = make_pool(device);
  return pool;
}

cudaError_t allocate_from(cudaMemPool_t pool, void** data, std::size_t bytes, Stream stream) {
  const cudaError_t status = cudaMallocFromPoolAsync(data, bytes, pool, stream);
  if (status != cudaErrorMemoryAllocation) return status;
  // The pool's free memory may be in pieces, or wait for the stream.
  static_cast<void>(cudaGetLastError());
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  check(cudaMemPoolTrimTo(pool, 0), "cudaMemPoolTrimTo");
  return cudaMallocFromPoolAsync(data, bytes, pool, stream);
}

/// A stream-ordered pool, or plain allocations where the device has none.
Allocator default_allocator(int device) {
  const bool pooled = attribute(cudaDevAttrMemoryPoolsSupported, device) != 0;
  return {[pool = pooled ? shared_pool(device) : nullptr](std::size_t bytes, Stream stream) {
            void* data = nullptr;
            check(pool ? allocate_from(pool.get(), &data, bytes, stream) : cudaMalloc(&data, bytes),
                  message("the cuda executor cannot allocate ", bytes, " bytes"));
            return data;
          },
          // This fails only after an earlier error, or once the runtime is gone at exit.
          [pooled](void* data, std::size_t /*bytes*/, Stream stream) {
            static_cast<void>(pooled ? cudaFreeAsync(data, stream) : cudaFree(data));
          }};
}

/// The caller's allocator or the default one, called with the executor's device current.
Allocator allocator_for(const CudaOptions& options) {
  const int device = options.device;
  Allocator inner = options.allocator;
  if (!inner.allocate && !inner.deallocate) inner = default_allocator(device);
  if (!inner.allocate || !inner.deallocate) return inner;  // the base class refuses it
  return {[device, allocate = inner.allocate](std::size_t bytes, Stream stream) {
            const DeviceGuard guard(device);
            return allocate(bytes, stream);
          },
          [device, deallocate = inner.deallocate](void* data, std::size_t bytes, Stream stream) {
            const DeviceGuard guard(device);
            deallocate(data, bytes, stream);
          }};
}

}  // namespace

Context::Context(const CudaOptions& options)
    : detail::Context(allocator_for(options), {"cuda", options.device}, options.stream),
      multiprocessors_(attribute(cudaDevAttrMultiProcessorCount, options.device)),
      counter_(*this, sizeof(unsigned)) {
  const DeviceGuard guard(device());
  Context::check_reachable(block_counter());  // the caller's allocator may give host memory
  check(cudaMemsetAsync(block_counter(), 0, sizeof(unsigned), stream()), "cuda_executor");
}

std::string Context::description() const {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device()), "cudaGetDeviceProperties");
  return message(properties.name, " (device ", device(), ", sm_", properties.major,
                 properties.minor, ", ", properties.totalGlobalMem >> 30, " GiB)");
}

std::shared_ptr<void> Context::allocate_staging(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const DeviceGuard guard(device());
  void* data = nullptr;
  check(cudaMallocHost(&data, bytes), message("the cuda executor cannot pin ", bytes, " bytes"));
  return {data, [](void* done) { static_cast<void>(cudaFreeHost(done)); }};
}

// MPI shares a buffer through cudaIpcGetMemHandle, which refuses a pool's memory.
std::shared_ptr<void> Context::allocate_exportable(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const DeviceGuard guard(device());
  void* data = nullptr;
  check(cudaMalloc(&data, bytes), message("the cuda executor cannot allocate ", bytes, " bytes"));
  return {data, [](void* done) { static_cast<void>(cudaFree(done)); }};
}

Size Context::capacity() const {
  const DeviceGuard guard(device());
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return static_cast<Size>(total);
}

void Context::synchronize() {
  const DeviceGuard guard(device());
  check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
}

void Context::wait_for(detail::Context& other) {
  // The other stream would join the recording, and with it the work of other threads.
  if (Detour::taken()) throw DeviceError("a capturable operator used another executor");
  const DeviceGuard guard(device());
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreate");
  const std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, void (*)(cudaEvent_t)> owner(
      event, [](cudaEvent_t done) { static_cast<void>(cudaEventDestroy(done)); });
  check(cudaEventRecord(event, other.stream()), "cudaEventRecord");
  check(cudaStreamWaitEvent(stream(), event, 0), "cudaStreamWaitEvent");
}

void Context::check_reachable(const void* data) const {
  const DeviceGuard guard(device());
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, data), "cudaPointerGetAttributes");
  if (found.type == cudaMemoryTypeUnregistered) {
    throw MemorySpaceError(
        "the cuda executor was given a pointer to plain host memory; wrap it on a host executor "
        "and copy it with .to(exec)");
  }
  if (found.type == cudaMemoryTypeDevice && found.device != device()) {
    throw MemorySpaceError(message("the cuda executor of device ", device(),
                                   " was given a pointer to the memory of device ", found.device));
  }
}

void Context::transfer(Direction direction, const void* source, void* target, std::size_t bytes) {
  const DeviceGuard guard(device());
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream()), "cudaMemcpyAsync");
  if (direction != Direction::within) synchronize();
}

}  // namespace rowan::detail::cuda
