// cuSPARSE's products, called directly, each after its preprocessing.
#include <vector>

#include "benchmark/peers/nvidia.hpp"
#include "benchmark/product.hpp"
#include "benchmark/solve.hpp"
#include "benchmark/structure.hpp"
#include "benchmark/sweep.hpp"
#include "rowan/convert.hpp"
#include "rowan/sell.hpp"

namespace rowan::bench {
namespace nvidia {
namespace {

constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

Handle make_handle(const Executor& exec) {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw), "cusparseCreate");
  Handle handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, exec.stream()), "cusparseSetStream");
  return handle;
}

std::shared_ptr<cusparseDnVecDescr> describe_vector(const Dense<const double>& x) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, x.rows(), const_cast<double*>(x.data()), CUDA_R_64F),
        "cusparseCreateDnVec");
  return {raw, cusparseDestroyDnVec};
}

std::shared_ptr<cusparseDnMatDescr> describe_block(const Dense<const double>& x,
                                                   bool column_major) {
  cusparseDnMatDescr_t raw = nullptr;
  check(cusparseCreateDnMat(&raw, x.rows(), x.cols(), column_major ? x.rows() : x.cols(),
                            const_cast<double*>(x.data()), CUDA_R_64F,
                            column_major ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW),
        "cusparseCreateDnMat");
  return {raw, cusparseDestroyDnMat};
}

/// A descriptor remembers one preprocessed buffer, so each algorithm needs its own of both.
Multiply plan_spmv(const Handle& handle, const Matrix& a, cusparseSpMVAlg_t algorithm,
                   const Dense<const double>& like_x, const Dense<double>& like_y) {
  const auto x = describe_vector(like_x);
  const auto y = describe_vector(like_y);
  // The three functions differ in their last argument only.
  const auto call = [=](auto function, auto* last) {
    return function(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F,
                    algorithm, last);
  };
  std::size_t bytes = 0;
  check(call(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
  const auto work = buffer(like_y.executor(), bytes);
#if CUSPARSE_VERSION >= 12300
  const cusparseStatus_t status = call(cusparseSpMV_preprocess, work.data());
  if (status != CUSPARSE_STATUS_NOT_SUPPORTED) check(status, "cusparseSpMV_preprocess");
#endif
  return [=](const double* in, double* out) {
    check(cusparseDnVecSetValues(x.get(), const_cast<double*>(in)), "cusparseDnVecSetValues");
    check(cusparseDnVecSetValues(y.get(), out), "cusparseDnVecSetValues");
    check(call(cusparseSpMV, work.data()), "cusparseSpMV");
  };
}

Trial spmv(const Handle& handle, const Matrix& a, cusparseSpMVAlg_t algorithm,
           const ProductTask& task, const ProductForm& form = {}) {
  return task.trial(
      [&task, multiply = plan_spmv(handle, a, algorithm, task.x, task.y)] {
        multiply(task.x.data(), task.y.data());
      },
      form);
}

Trial coo_spmv(const Handle& handle, cusparseSpMVAlg_t algorithm, const ProductTask& task) {
  const Csr<double>& a = task.a;
  const auto rows = Array<int>::uninitialized(a.executor(), a.nonzeros());
  check(cusparseXcsr2coo(handle.get(), a.row_offsets().data(), static_cast<int>(a.nonzeros()),
                         static_cast<int>(a.rows()), rows.data(), CUSPARSE_INDEX_BASE_ZERO),
        "cusparseXcsr2coo");
  cusparseConstSpMatDescr_t raw = nullptr;
  check(cusparseCreateConstCoo(&raw, a.rows(), a.cols(), a.nonzeros(), rows.data(),
                               a.col_indices().data(), a.values().data(), CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateConstCoo");
  const Matrix coo(raw, [rows](cusparseConstSpMatDescr_t done) { cusparseDestroySpMat(done); });
  return spmv(handle, coo, algorithm, task, {.matrix_bytes = 16 * a.nonzeros()});
}

struct Sliced {
  Matrix matrix;
  cusparseSpMVAlg_t algorithm;
  ProductForm form;
};

/// Sorted rows are in the order of Rowan's Sell. So is y, which cuSPARSE need not put back.
Sliced slice([[maybe_unused]] const Csr<double>& host_a, [[maybe_unused]] const Csr<double>& a,
             [[maybe_unused]] int height, [[maybe_unused]] bool sorted) {
#if CUSPARSE_VERSION >= 12100
  const Executor& exec = a.executor();
  const Array<const int> row_order =
      sorted ? convert<Sell<double>>(a).row_order() : Array<int>::uninitialized(exec, 0);
  const std::vector<int> order = row_order.to_vector();
  if (sorted && order.empty()) throw Skip("Rowan's Sell keeps the rows in order");
  ProductForm form{.order = sorted ? row_order.data() : nullptr};
  const Array<int> on_host = slice_offsets(host_a, height, sorted ? order.data() : nullptr);
  const Size slots = on_host.data()[on_host.size() - 1];
  form.matrix_bytes = 12 * slots + 4 * on_host.size();
  const Array<int> offsets = on_host.to(exec);
  const auto cols = Array<int>::uninitialized(exec, slots);
  const auto values = Array<double>::uninitialized(exec, slots);
  for_each(exec, height * (offsets.size() - 1),
           FillSlice{arrays_of(a), a.rows(), form.order, height, offsets.data(), cols.data(),
                     values.data()});
  cusparseConstSpMatDescr_t raw = nullptr;
  check(cusparseCreateConstSlicedEll(&raw, a.rows(), a.cols(), a.nonzeros(), slots, height,
                                     offsets.data(), cols.data(), values.data(), CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateConstSlicedEll");
  const Matrix sell(raw, [row_order, offsets, cols, values](cusparseConstSpMatDescr_t done) {
    cusparseDestroySpMat(done);
  });
  return {sell, CUSPARSE_SPMV_SELL_ALG1, form};
#else
  throw Skip("this cuSPARSE has no sliced ELL");
#endif
}

Trial solver(const Handle& handle, const Matrix& a, cusparseSpMVAlg_t algorithm,
             const SolveTask& task) {
  const LinearSystem& system = task.system();
  return task.trial(
      vector_ops(task.a.executor(), plan_spmv(handle, a, algorithm, system.b, system.x)));
}

Trial spmm(const Handle& handle, cusparseSpMMAlg_t algorithm, bool column_major,
           const ProductTask& task) {
  const Dense<const double> block = column_major ? task.column_major_x() : task.x;
  const auto call = [=, a = describe(task.a), x = describe_block(block, column_major),
                     y = describe_block(task.y, column_major)](auto function, auto* last) {
    return function(handle.get(), plain, plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F,
                    algorithm, last);
  };
  std::size_t bytes = 0;
  check(call(cusparseSpMM_bufferSize, &bytes), "cusparseSpMM_bufferSize");
  const auto work = buffer(task.a.executor(), bytes);
  check(call(cusparseSpMM_preprocess, work.data()), "cusparseSpMM_preprocess");
  return task.trial([call, work, block] { check(call(cusparseSpMM, work.data()), "cusparseSpMM"); },
                    {.column_major = column_major});
}

Peer make_peer(const Handle& handle) {
  Peer peer{.version = version(cusparseGetProperty), .spgemm = spgemm_variants(handle)};
  const auto add_spmv = [&](const char* name, cusparseSpMVAlg_t csr, cusparseSpMVAlg_t coo) {
    peer.spmv.push_back(
        {name, [=](const ProductTask& t) { return spmv(handle, describe(t.a), csr, t); }});
    peer.coo_spmv.push_back({name, [=](const ProductTask& t) { return coo_spmv(handle, coo, t); }});
    peer.solve.push_back(
        {name, [=](const SolveTask& t) { return solver(handle, describe(t.a), csr, t); }});
  };
  add_spmv("alg1", CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_COO_ALG1);
  add_spmv("alg2", CUSPARSE_SPMV_CSR_ALG2, CUSPARSE_SPMV_COO_ALG2);
  for (const bool sorted : {false, true}) {
    for (const int height : {32, 64, 128}) {
      peer.sell_spmv.push_back(
          {std::to_string(height) + (sorted ? " sorted" : ""), [=](const ProductTask& t) {
             const Sliced a = slice(t.host_a, t.a, height, sorted);
             return spmv(handle, a.matrix, a.algorithm, t, a.form);
           }});
    }
  }
  for (const int height : {32, 128}) {
    peer.solve.push_back({"sell " + std::to_string(height), [=](const SolveTask& t) {
                            const Sliced a = slice(t.host_a(), t.a, height, false);
                            return solver(handle, a.matrix, a.algorithm, t);
                          }});
  }
  const auto add_spmm = [&](const std::string& name, cusparseSpMMAlg_t algorithm) {
    for (const bool column_major : {false, true}) {
      peer.spmm.push_back(
          {name + (column_major ? " by columns" : " by rows"),
           [=](const ProductTask& t) { return spmm(handle, algorithm, column_major, t); }});
    }
  };
  add_spmm("alg1", CUSPARSE_SPMM_CSR_ALG1);
  add_spmm("alg2", CUSPARSE_SPMM_CSR_ALG2);
  add_spmm("alg3", CUSPARSE_SPMM_CSR_ALG3);
  peer.incomplete = incomplete_variants(handle);
  return peer;
}

}  // namespace

void check(cusparseStatus_t status, const char* call) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const std::string text = std::string(call) + ": " + cusparseGetErrorString(status);
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED || status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES)
    throw Skip(text);
  throw DeviceError(text);
}

Matrix describe(const Csr<double>& a) {
  cusparseConstSpMatDescr_t raw = nullptr;
  check(cusparseCreateConstCsr(&raw, a.rows(), a.cols(), a.nonzeros(), a.row_offsets().data(),
                               a.col_indices().data(), a.values().data(), CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateConstCsr");
  return {raw, cusparseDestroySpMat};
}

}  // namespace nvidia

Peer cusparse_peer(const Machine& machine) {
  if (machine.exec.is_host()) return {.absent = needs_device};
  return nvidia::make_peer(nvidia::make_handle(machine.exec));
}

}  // namespace rowan::bench
