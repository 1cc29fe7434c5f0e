// The CUDA runtime's errors and current device.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::cuda {

/// Throws AllocationError or DeviceError, and takes the error off the runtime's record so that the
/// caller's own checks do not meet it again.
inline void check(cudaError_t status, std::string_view operation) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  const std::string text =
      message(operation, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
  if (status == cudaErrorMemoryAllocation) throw AllocationError(text);
  throw DeviceError(text);
}

/// Makes a device current, and afterwards the caller's again. It never throws: if the runtime has
/// failed, the call that it guards says so.
class DeviceGuard {
 public:
  explicit DeviceGuard(int device) {
    switched_ = cudaGetDevice(&previous_) == cudaSuccess && previous_ != device &&
                cudaSetDevice(device) == cudaSuccess;
  }
  ~DeviceGuard() {
    if (switched_) static_cast<void>(cudaSetDevice(previous_));
  }
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

 private:
  int previous_ = 0;
  bool switched_ = false;
};

}  // namespace rowan::detail::cuda
