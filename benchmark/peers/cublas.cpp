// cuBLAS, called directly: its dense product, and the vector operations of the solvers.
#include <cublas_v2.h>

#include <utility>

#include "benchmark/gemm.hpp"
#include "benchmark/peers/nvidia.hpp"
#include "benchmark/sweep.hpp"

namespace rowan::bench {
namespace {

using nvidia::BlasHandle;
using nvidia::check;

BlasHandle make_handle(const Executor& exec) {
  cublasHandle_t raw = nullptr;
  check(cublasCreate(&raw));
  BlasHandle handle(raw, cublasDestroy);
  check(cublasSetStream(raw, exec.stream()));
  return handle;
}

class CublasOps final : public VectorOps {
 public:
  CublasOps(const Executor& exec, nvidia::Multiply product)
      : handle_(make_handle(exec)), multiply_(std::move(product)) {}

  void multiply(In x, Out y) override { multiply_(x.data(), y.data()); }
  void times(In d, In x, Out y) override {
    for_each(y.executor(), y.rows(), Times{d.data(), x.data(), y.data()});
  }
  double dot(In x, In y) override {
    double sum = 0;
    check(cublasDdot(handle_.get(), size(y), x.data(), 1, y.data(), 1, &sum));
    return sum;
  }
  void copy(In x, Out y) override {
    check(cublasDcopy(handle_.get(), size(y), x.data(), 1, y.data(), 1));
  }
  void scale(double alpha, Out y) override {
    check(cublasDscal(handle_.get(), size(y), &alpha, y.data(), 1));
  }
  void axpy(double alpha, In x, Out y) override {
    check(cublasDaxpy(handle_.get(), size(y), &alpha, x.data(), 1, y.data(), 1));
  }
  void xpby(In x, double beta, Out y) override {
    scale(beta, y);
    axpy(1, x, y);
  }

 private:
  static int size(In x) { return static_cast<int>(x.rows()); }

  BlasHandle handle_;
  nvidia::Multiply multiply_;
};

/// Read by columns, a row-major C is its transpose, so the factors change places.
void multiply(const BlasHandle& handle, const GemmTask& task) {
  const auto op = [](bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
  const GemmShape& s = task.shape;
  check(cublasDgemm(handle.get(), op(s.transpose_b), op(s.transpose_a), s.n, s.m, s.k, &nvidia::one,
                    task.b.data(), static_cast<int>(task.b.stride()), task.a.data(),
                    static_cast<int>(task.a.stride()), &nvidia::zero, task.c.data(), s.n));
}

}  // namespace

void nvidia::check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw DeviceError(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

std::shared_ptr<VectorOps> nvidia::vector_ops(const Executor& exec, Multiply multiply) {
  return std::make_shared<CublasOps>(exec, std::move(multiply));
}

Peer cublas_peer(const Machine& machine) {
  if (machine.exec.is_host()) return {.absent = needs_device};
  const BlasHandle handle = make_handle(machine.exec);
  const auto prepare = [handle](const GemmTask& task) {
    return task.trial([handle, &task] { multiply(handle, task); });
  };
  return {.version = nvidia::version(cublasGetProperty),
          .gemm = {{"", prepare}},
          .batch = nvidia::batch_variants(handle, machine.clock)};
}

}  // namespace rowan::bench
