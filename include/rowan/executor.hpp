// Executors: where data lives and kernels run.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rowan/lifetime.hpp"
#include "rowan/types.hpp"

struct CUstream_st;  // cudaStream_t points to this

namespace rowan {

namespace detail {
struct ExecutorState;
}

/// A CUDA stream: the same type as `cudaStream_t`. Null is the default stream.
using Stream = CUstream_st*;

/// The caller's own memory management. Set both functions or neither.
///
/// `allocate` returns memory aligned to 16 bytes or more, and returns null or throws when it has
/// none. `deallocate` must not throw. On CUDA both are ordered on the stream that they are given,
/// as `cudaMallocAsync` and `cudaFreeAsync` are; host executors pass null.
struct Allocator {
  std::function<void*(std::size_t bytes, Stream stream)> allocate{};
  std::function<void(void* data, std::size_t bytes, Stream stream)> deallocate{};
};

/// A reference-counted handle to a memory space, a stream and a set of kernels.
class Executor {
 public:
  /// "reference", "omp" or "cuda".
  ROWAN_API std::string name() const;

  /// The hardware and settings behind the executor, for people.
  ROWAN_API std::string description() const;

  /// Whether the program can dereference this executor's pointers.
  ROWAN_API bool is_host() const;

  /// Whether data made on `other` can be an operand here.
  ROWAN_API bool shares_memory_with(const Executor& other) const;

  /// The stream that work is queued on; null on the host.
  ROWAN_API Stream stream() const;

  /// Waits for the work queued on this executor's stream. Throws DeviceError if it failed.
  ROWAN_API void synchronize() const;

  /// An executor with the same memory and stream that runs `body` in place of one kernel.
  /// Defined in <rowan/extension.hpp>, which lists the kernels.
  template <class Kernel>
  Executor with_kernel(std::function<void(const Kernel&)> body) const;

 private:
  friend struct detail::Access;
  explicit Executor(std::shared_ptr<const detail::ExecutorState> impl) : impl_(std::move(impl)) {}

  detail::Shared<const detail::ExecutorState> impl_;
};

struct ReferenceOptions {
  Allocator allocator{};
};

/// Sequential, plain kernels: the definition of what every other executor computes.
ROWAN_API Executor reference_executor(const ReferenceOptions& options = {});

/// The vector instructions that the OpenMP executor uses.
enum class Simd { best, none, avx2, avx512 };

struct OmpOptions {
  /// 0 takes OpenMP's setting, such as OMP_NUM_THREADS. Results do not depend on it.
  int threads = 0;
  Simd simd = Simd::best;
  Allocator allocator{};
};

/// Threaded, vectorised kernels. Defined in the library rowan_omp.
/// Throws UnsupportedError if the processor lacks the instructions in `options.simd`.
ROWAN_API Executor omp_executor(const OmpOptions& options = {});

struct CudaOptions {
  /// -1 takes the calling thread's current device.
  int device = -1;
  /// Must outlive the executor and everything made on it.
  Stream stream = nullptr;
  Allocator allocator{};
};

/// Kernels on an NVIDIA GPU. Defined in the library rowan_cuda.
/// Throws DeviceError if there is no driver or device, or none that this build has code for.
ROWAN_API Executor cuda_executor(const CudaOptions& options = {});

/// CUDA if a device answers, else OpenMP, else the reference executor.
ROWAN_API Executor best_executor();

/// The executor "reference", "omp" or "cuda", with default options. Throws ArgumentError for
/// another name, UnsupportedError if it is not built in, and whatever its own factory throws.
ROWAN_API Executor executor_by_name(std::string_view name);

/// Every name that `executor_by_name` knows, built in or not, from the slowest to the fastest.
ROWAN_API std::vector<std::string> executor_names();

}  // namespace rowan
