#include "benchmark/cuda.hpp"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "rowan/array.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) {
    throw DeviceError(std::string(call) + ": " + cudaGetErrorString(status));
  }
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "cudaEventCreate");
  return {event, cudaEventDestroy};
}

Clock event_clock(cudaStream_t stream) {
  return [stream, start = make_event(), stop = make_event()](const Launch& launch, int count) {
    check(cudaEventRecord(start.get(), stream), "cudaEventRecord");
    for (int k = 0; k < count; ++k) launch();
    check(cudaEventRecord(stop.get(), stream), "cudaEventRecord");
    check(cudaEventSynchronize(stop.get()), "cudaEventSynchronize");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "cudaEventElapsedTime");
    return 1e-3 * milliseconds;
  };
}

/// Memory that this process frees stays in its pool, so that no contender is timed on the driver's
/// mapping of pages.
void keep_freed_memory(int device) {
  int pooled = 0;
  check(cudaDeviceGetAttribute(&pooled, cudaDevAttrMemoryPoolsSupported, device),
        "cudaDeviceGetAttribute");
  if (pooled == 0) return;
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, device), "cudaDeviceGetDefaultMemPool");
  std::uint64_t threshold = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold),
        "cudaMemPoolSetAttribute");
}

/// The bytes a second that a copy reads and writes.
double copy_bandwidth(const Machine& machine, const Options& options) {
  // Whole pages, so that the copy has no slow, unaligned end.
  const Size size = (bytes_per_nonzero * benchmark_nonzeros(machine, options.scale) | 4095) + 1;
  const auto bytes = static_cast<std::size_t>(size);
  const auto source = Array<std::byte>::uninitialized(machine.exec, size);
  const auto target = Array<std::byte>::uninitialized(machine.exec, size);
  cudaStream_t stream = machine.exec.stream();
  check(cudaMemsetAsync(source.data(), 1, bytes, stream), "cudaMemsetAsync");
  const Launch copy = [&] {
    check(cudaMemcpyAsync(target.data(), source.data(), bytes, cudaMemcpyDeviceToDevice, stream),
          "cudaMemcpyAsync");
  };
  copy();
  return 2 * static_cast<double>(size) / settled_seconds(machine.clock, copy, options);
}

}  // namespace

void check_launch() { check(cudaGetLastError(), "a kernel of the benchmark"); }

Machine inspect_device(const Executor& exec, const Options& options) {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  keep_freed_memory(device);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  Machine machine{.exec = exec,
                  .hardware = properties.name,
                  .cache_bytes = properties.l2CacheSize,
                  .clock = event_clock(exec.stream()),
                  .bandwidth_method = "copying"};
  machine.bandwidth = copy_bandwidth(machine, options);
  return machine;
}

}  // namespace rowan::bench
