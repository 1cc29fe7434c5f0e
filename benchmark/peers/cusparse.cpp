// cuSPARSE's CSR algorithms, called directly, each after its preprocessing.
#include "benchmark/contender.hpp"

#ifdef ROWAN_BENCH_CUSPARSE

#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

using Handle = std::shared_ptr<cusparseContext>;

constexpr double one = 1;
constexpr double zero = 0;

void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw DeviceError(std::string(call) + ": " + cusparseGetErrorString(status));
  }
}

Handle make_handle(const Executor& exec) {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw), "cusparseCreate");
  Handle handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, exec.stream()), "cusparseSetStream");
  return handle;
}

std::string version() {
  std::string text;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(cusparseGetProperty(part, &number), "cusparseGetProperty");
    if (!text.empty()) text += '.';
    text += std::to_string(number);
  }
  return text;
}

std::shared_ptr<const cusparseSpMatDescr> describe(const Csr<double>& a) {
  cusparseConstSpMatDescr_t raw = nullptr;
  check(cusparseCreateConstCsr(&raw, a.rows(), a.cols(), a.nonzeros(), a.row_offsets().data(),
                               a.col_indices().data(), a.values().data(), CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateConstCsr");
  return {raw, cusparseDestroySpMat};
}

std::shared_ptr<cusparseDnVecDescr> describe(const Dense<const double>& vector) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, vector.rows(), const_cast<double*>(vector.data()), CUDA_R_64F),
        "cusparseCreateDnVec");
  return {raw, cusparseDestroyDnVec};
}

/// A descriptor remembers one preprocessed buffer, so each algorithm gets its own of both.
Launch prepare(const Handle& handle, cusparseSpMVAlg_t algorithm, const Operands& operands) {
  // The three functions differ in their last argument only.
  const auto call = [handle, algorithm, a = describe(operands.a), x = describe(operands.x),
                     y = describe(operands.y)](auto function, auto* last) {
    return function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.get(), x.get(), &zero,
                    y.get(), CUDA_R_64F, algorithm, last);
  };
  std::size_t bytes = 0;
  check(call(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
  const auto buffer = Array<std::byte>::uninitialized(operands.a.executor(),
                                                      std::max<Size>(static_cast<Size>(bytes), 16));
#if CUSPARSE_VERSION >= 12300
  check(call(cusparseSpMV_preprocess, buffer.data()), "cusparseSpMV_preprocess");
#endif
  return [call, buffer, operands] { check(call(cusparseSpMV, buffer.data()), "cusparseSpMV"); };
}

}  // namespace

Contender cusparse_contender(const Machine& machine) {
  if (machine.exec.is_host()) return {.name = "cusparse", .absent = "it needs the executor cuda"};
  const Handle handle = make_handle(machine.exec);
  const auto variant = [&](const char* name, cusparseSpMVAlg_t algorithm) {
    return Variant{name, [handle, algorithm](const Operands& operands) {
                     return prepare(handle, algorithm, operands);
                   }};
  };
  return {.name = "cusparse",
          .version = version(),
          .variants = {variant("alg1", CUSPARSE_SPMV_CSR_ALG1),
                       variant("alg2", CUSPARSE_SPMV_CSR_ALG2)}};
}

}  // namespace rowan::bench

#else

rowan::bench::Contender rowan::bench::cusparse_contender(const Machine& /*machine*/) {
  return {.name = "cusparse", .absent = "it is not built in"};
}

#endif
