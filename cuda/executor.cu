#include "core/base/executor.hpp"

#include <memory>

#include "core/kernels/families.hpp"
#include "core/kernels/team.hpp"
#include "core/kernels/trace.hpp"
#include "cuda/context.hpp"
#include "cuda/runtime.hpp"

namespace rowan {
namespace detail::cuda {
namespace {

/// Built for the same architectures as every other kernel.
__global__ void probe() {}

int choose_device(int wanted) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  check(status, status == cudaErrorInsufficientDriver
                    ? "cuda_executor: there is no NVIDIA driver, or it is too old"
                    : "cuda_executor: no device answers");
  if (wanted < -1 || wanted >= count) {
    throw DeviceError(message("cuda_executor: there is no device ", wanted, " among ", count,
                              ", which count from 0"));
  }
  if (wanted == -1) check(cudaGetDevice(&wanted), "cudaGetDevice");
  return wanted;
}

void check_architecture(int device) {
  const DeviceGuard guard(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction &&
      status != cudaErrorUnsupportedPtxVersion) {
    return check(status, "cuda_executor");
  }
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, device), "cudaGetDeviceProperties");
  check(status,
        message("cuda_executor: this build has no code for the ", gpu.name,
                "; configure Rowan with -DCMAKE_CUDA_ARCHITECTURES=", gpu.major, gpu.minor));
}

}  // namespace
}  // namespace detail::cuda

Executor cuda_executor(const CudaOptions& options) {
  using Backend = detail::cuda::Context;
  using Families =
      detail::Join<detail::Families, detail::List<detail::TeamKernels, detail::TraceKernels>>;
  // An executor's scratch memory relies on all of its work being in one order.
  if (options.stream == cudaStreamPerThread) {
    throw ArgumentError(
        "cuda_executor: cudaStreamPerThread is another stream on each thread; pass one stream");
  }
  CudaOptions resolved = options;
  resolved.device = detail::cuda::choose_device(options.device);
  detail::cuda::check_architecture(resolved.device);
  return detail::make_executor(std::make_shared<Backend>(resolved),
                               detail::make_table<Backend>(Families{}));
}

}  // namespace rowan
