#include "cuda/cusparse_spmv.hpp"

#include <cusparse.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <type_traits>

#include "core/base/instantiate.hpp"
#include "cuda/runtime.hpp"

namespace rowan::detail::cuda {
namespace {

void check_cusparse(cusparseStatus_t status, std::string_view operation) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const std::string text = message(operation, ": ", cusparseGetErrorString(status));
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw AllocationError(text);
  throw DeviceError(text);
}

template <auto Destroy>
struct Destroyer {
  template <class T>
  void operator()(T* object) const {
    static_cast<void>(Destroy(object));
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// Calls `create(&handle, arguments...)`.
template <class Owner, class Create, class... Arguments>
Owner create_with(std::string_view operation, Create create, Arguments... arguments) {
  typename Owner::pointer handle = nullptr;
  check_cusparse(create(&handle, arguments...), operation);
  return Owner(handle);
}

/// A product without its types, so that there is one copy of the calls.
struct Product {
  Size rows, cols, nonzeros;
  cusparseIndexType_t index_type;
  cudaDataType value_type;
  void *row_offsets, *col_indices, *values, *x, *y;
  const void *alpha, *beta;
};

bool is_aligned(const void* data) { return reinterpret_cast<std::uintptr_t>(data) % 16 == 0; }

}  // namespace

class CusparseSpmv {
 public:
  void multiply(Context& context, const Product& p) {
    // The descriptors are written to, so threads take turns. The stream orders the buffer's use.
    const std::lock_guard lock(mutex_);
    const DeviceGuard guard(context.device());
    if (!ready_) prepare(context, p);
    check_cusparse(cusparseDnVecSetValues(x_.get(), p.x), "cusparseDnVecSetValues");
    check_cusparse(cusparseDnVecSetValues(y_.get(), p.y), "cusparseDnVecSetValues");
    check_cusparse(call(cusparseSpMV, p, buffer_.get()), "cusparseSpMV");
  }

 private:
  using Library = Owned<cusparseHandle_t, cusparseDestroy>;
  using Matrix = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;
  using Vector = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

  template <class Function, class Last>
  cusparseStatus_t call(Function function, const Product& p, Last last) const {
    return function(library_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, p.alpha, matrix_.get(),
                    x_.get(), p.beta, y_.get(), p.value_type, CUSPARSE_SPMV_CSR_ALG1, last);
  }

  void prepare(Context& context, const Product& p) {
    library_ = create_with<Library>("cusparseCreate", cusparseCreate);
    check_cusparse(cusparseSetStream(library_.get(), context.stream()), "cusparseSetStream");
    matrix_ = create_with<Matrix>("cusparseCreateCsr", cusparseCreateCsr, p.rows, p.cols,
                                  p.nonzeros, p.row_offsets, p.col_indices, p.values, p.index_type,
                                  p.index_type, CUSPARSE_INDEX_BASE_ZERO, p.value_type);
    x_ = create_with<Vector>("cusparseCreateDnVec", cusparseCreateDnVec, p.cols, p.x, p.value_type);
    y_ = create_with<Vector>("cusparseCreateDnVec", cusparseCreateDnVec, p.rows, p.y, p.value_type);
    std::size_t bytes = 0;
    check_cusparse(call(cusparseSpMV_bufferSize, p, &bytes), "cusparseSpMV_bufferSize");
    buffer_ = context.allocate(bytes);
#if CUSPARSE_VERSION >= 12300  // CUDA 12.4
    check_cusparse(call(cusparseSpMV_preprocess, p, buffer_.get()), "cusparseSpMV_preprocess");
#endif
    ready_ = true;
  }

  std::mutex mutex_;
  bool ready_ = false;
  std::shared_ptr<void> buffer_;
  Library library_;
  Matrix matrix_;
  Vector x_;
  Vector y_;
};

std::shared_ptr<CusparseSpmv> make_cusparse_spmv(int device) {
  return {new CusparseSpmv, [device](const CusparseSpmv* state) {
            const DeviceGuard guard(device);
            delete state;
          }};
}

template <class N, class I>
bool multiply_by_cusparse(Context& context, CusparseSpmv& state, const csr::Spmv<N, N, I>& k) {
  // Releases of cuSPARSE have been wrong on empty matrices and on unaligned or strided vectors.
  if (k.a.nonzeros == 0 || k.vectors != 1 || k.x.stride != 1 || k.y.stride != 1 ||
      !is_aligned(k.x.data) || !is_aligned(k.y.data) || !is_aligned(k.values)) {
    return false;
  }
  constexpr cudaDataType value_type = is_complex<N> ? (is_single<N> ? CUDA_C_32F : CUDA_C_64F)
                                                    : (is_single<N> ? CUDA_R_32F : CUDA_R_64F);
  // cuSPARSE reads the scalars as its own complex types, which are aligned to their size.
  alignas(16) const N alpha = k.alpha;
  alignas(16) const N beta = k.beta;
  state.multiply(
      context,
      {k.a.rows, k.a.cols, k.a.nonzeros, sizeof(I) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I,
       value_type, const_cast<I*>(k.a.row_offsets), const_cast<I*>(k.a.col_indices),
       const_cast<N*>(k.values), const_cast<N*>(k.x.data), k.y.data, &alpha, &beta});
  return true;
}

#define ROWAN_INSTANTIATE(V, I)                               \
  template bool multiply_by_cusparse(Context&, CusparseSpmv&, \
                                     const csr::Spmv<Plain<V>, Plain<V>, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::cuda
