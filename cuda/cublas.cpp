// With ROWAN_CUBLAS_FOLDER, the library ROWAN_CUBLAS_NAME is loaded on first use, and without it
// is linked.
#include "cuda/cublas.hpp"

#include <cublas_v2.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>

#include "core/base/instantiate.hpp"
#include "core/base/shared_library.hpp"
#include "cuda/runtime.hpp"

namespace rowan::detail::cuda {
namespace {

/// What cuBLAS itself would allocate on Hopper. With less, it takes slower kernels for some shapes.
constexpr std::size_t workspace_bytes = std::size_t{32} << 20;
constexpr std::size_t workspace_alignment = 256;

template <class T>
using Gemm = cublasStatus_t CUBLASWINAPI(cublasHandle_t, cublasOperation_t, cublasOperation_t,
                                         std::int64_t, std::int64_t, std::int64_t, const T*,
                                         const T*, std::int64_t, const T*, std::int64_t, const T*,
                                         T*, std::int64_t);

/// cuBLAS's type with the layout of N.
template <class N>
using Native = std::conditional_t<is_complex<N>,
                                  std::conditional_t<is_single<N>, cuComplex, cuDoubleComplex>, N>;

struct Cublas {
  bool found = false;
  decltype(cublasCreate_v2)* create = nullptr;
  decltype(cublasSetStream_v2)* set_stream = nullptr;
  decltype(cublasSetWorkspace_v2)* set_workspace = nullptr;
  decltype(cublasGetStatusString)* status_string = nullptr;
  std::tuple<Gemm<float>*, Gemm<double>*, Gemm<cuComplex>*, Gemm<cuDoubleComplex>*> gemm{};
};

Cublas load() {
#if defined(ROWAN_CUBLAS_FOLDER)
  const SharedLibrary library(ROWAN_CUBLAS_FOLDER, ROWAN_CUBLAS_NAME);
#define ROWAN_FIND(symbol, pointer) \
  (static_cast<void>(sizeof(pointer == &symbol)), library.find(#symbol, pointer))
#else
#define ROWAN_FIND(symbol, pointer) (pointer = &symbol, true)
#endif
  Cublas cublas;
  cublas.found = ROWAN_FIND(cublasCreate_v2, cublas.create) &&
                 ROWAN_FIND(cublasSetStream_v2, cublas.set_stream) &&
                 ROWAN_FIND(cublasSetWorkspace_v2, cublas.set_workspace) &&
                 ROWAN_FIND(cublasGetStatusString, cublas.status_string) &&
                 ROWAN_FIND(cublasSgemm_v2_64, std::get<0>(cublas.gemm)) &&
                 ROWAN_FIND(cublasDgemm_v2_64, std::get<1>(cublas.gemm)) &&
                 ROWAN_FIND(cublasCgemm_v2_64, std::get<2>(cublas.gemm)) &&
                 ROWAN_FIND(cublasZgemm_v2_64, std::get<3>(cublas.gemm));
#undef ROWAN_FIND
  return cublas;
}

const Cublas& loaded() {
  static const Cublas cublas = load();
  return cublas;
}

void check_cublas(cublasStatus_t status, std::string_view operation) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string text = message(operation, ": ", loaded().status_string(status));
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw AllocationError(text);
  throw DeviceError(text);
}

/// A handle of the current device, on loan to one thread. Handles belong to the process and stay,
/// because destroying one synchronises the device. Their default math mode rules out TF32.
class Handle {
 public:
  explicit Handle(int device) {
    {
      const std::lock_guard lock(pool().mutex);
      std::list<Entry>& idle = pool().idle;
      const auto found = std::find_if(idle.begin(), idle.end(),
                                      [&](const Entry& entry) { return entry.device == device; });
      if (found != idle.end()) own_.splice(own_.end(), idle, found);
    }
    if (own_.empty()) {
      check_cublas(loaded().create(&own_.emplace_back(Entry{device, nullptr}).handle),
                   "cublasCreate");
    }
  }
  ~Handle() {
    const std::lock_guard lock(pool().mutex);
    pool().idle.splice(pool().idle.begin(), own_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  cublasHandle_t get() const { return own_.front().handle; }

 private:
  struct Entry {
    int device;
    cublasHandle_t handle;
  };
  struct Pool {
    std::mutex mutex;
    std::list<Entry> idle;
  };

  /// Never destroyed, so that a static object's destructor can still multiply.
  static Pool& pool() {
    static Pool* const instance = new Pool;
    return *instance;
  }

  /// One entry. Moving it between lists allocates nothing.
  std::list<Entry> own_;
};

template <class N>
cublasOperation_t operation(const blas::Factor<N>& x) {
  return x.conjugated ? CUBLAS_OP_C : x.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

}  // namespace

const char* cublas_name() { return loaded().found ? ROWAN_CUBLAS_NAME : nullptr; }

template <class N>
bool multiply_by_cublas(Context& context, const blas::Gemm<N>& g) {
  using T = Native<N>;
  // Its complex types are aligned to their size, and std::complex only to half of that.
  const auto aligned = [](const N* data) {
    return reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0;
  };
  if (!aligned(g.a.data) || !aligned(g.b.data) || !aligned(g.c) || !loaded().found) return false;

  const DeviceGuard guard(context.device());
  const Handle handle(context.device());
  std::size_t room = workspace_bytes + workspace_alignment;
  const Context::Scratch scratch(context, room);
  void* workspace = scratch.as<void>();
  std::align(workspace_alignment, workspace_bytes, workspace, room);
  // In this order, since setting the stream takes the workspace away.
  check_cublas(loaded().set_stream(handle.get(), context.stream()), "cublasSetStream");
  check_cublas(loaded().set_workspace(handle.get(), workspace, workspace_bytes),
               "cublasSetWorkspace");

  alignas(T) const N alpha = g.alpha;
  alignas(T) const N beta = g.beta;
  const auto native = [](const N* data) { return reinterpret_cast<const T*>(data); };
  check_cublas(std::get<Gemm<T>*>(loaded().gemm)(
                   handle.get(), operation(g.a), operation(g.b), g.m, g.n, g.k, native(&alpha),
                   native(g.a.data), g.a.stride, native(g.b.data), g.b.stride, native(&beta),
                   reinterpret_cast<T*>(g.c), g.c_stride),
               "gemm: cuBLAS");
  return true;
}

#define ROWAN_INSTANTIATE(V) \
  template bool multiply_by_cublas(Context&, const blas::Gemm<Plain<V>>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::cuda
