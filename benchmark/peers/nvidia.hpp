// What the peers on cuSPARSE and cuBLAS share.
#pragma once

#include <cublas_v2.h>
#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

#include "benchmark/peers/peers.hpp"
#include "benchmark/textbook.hpp"
#include "rowan/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::bench::nvidia {

using Handle = std::shared_ptr<cusparseContext>;
using BlasHandle = std::shared_ptr<cublasContext>;
using Matrix = std::shared_ptr<const cusparseSpMatDescr>;
/// y = A x, on pointers to the device's memory.
using Multiply = std::function<void(const double* x, double* y)>;

inline constexpr double one = 1;
inline constexpr double zero = 0;

/// Throws Skip where an algorithm declines the operands, and DeviceError for any other failure.
void check(cusparseStatus_t status, const char* call);

void check(cublasStatus_t status);

Matrix describe(const Csr<double>& a);

/// From the pool that Rowan's arrays come from.
inline Array<std::byte> buffer(const Executor& exec, std::size_t bytes) {
  return Array<std::byte>::uninitialized(exec, std::max<Size>(static_cast<Size>(bytes), 16));
}

/// "12.6.3", from a library's GetProperty.
template <class Get>
std::string version(Get get_property) {
  std::string text;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    if (get_property(part, &number) != 0) throw DeviceError("a library does not tell its version");
    text += std::to_string(number) + (part == PATCH_LEVEL ? "" : ".");
  }
  return text;
}

Variants<SpgemmTask> spgemm_variants(const Handle& handle);
Variants<IncompleteTask> incomplete_variants(const Handle& handle);
Variants<BatchTask> batch_variants(const BlasHandle& handle, const Clock& clock);

/// cuBLAS on the executor's stream, around a product.
std::shared_ptr<VectorOps> vector_ops(const Executor& exec, Multiply multiply);

}  // namespace rowan::bench::nvidia
