// ROWAN_BLAS_NAME is defined if the build has a BLAS. With ROWAN_BLAS_FOLDER it is loaded on first
// use, and without it is linked.
#include "omp/blas.hpp"

#include <omp.h>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <mutex>

#include "core/base/instantiate.hpp"
#include "core/base/shared_library.hpp"

// Fortran's interface, which every BLAS has. It ends with the lengths of the two strings.
extern "C" {
using FortranGemm = void(const char*, const char*, const void* m, const void* n, const void* k,
                         const void* alpha, const void* a, const void* lda, const void* b,
                         const void* ldb, const void* beta, void* c, const void* ldc, std::size_t,
                         std::size_t);
FortranGemm sgemm_, dgemm_, cgemm_, zgemm_;
}

namespace rowan::detail::omp {
namespace {

/// No BLAS gains from a second thread on fewer multiplications.
constexpr double min_threaded_terms = 32768;

struct Blas {
  const char* name = nullptr;
  FortranGemm* real[2]{};
  FortranGemm* complex[2]{};
  bool suits_tasks = true;
};

Blas load() {
#if defined(ROWAN_BLAS_FOLDER)
  const SharedLibrary library(ROWAN_BLAS_FOLDER, ROWAN_BLAS_NAME);
  Blas blas{ROWAN_BLAS_NAME};
  const bool found = library.find("sgemm_", blas.real[0]) && library.find("dgemm_", blas.real[1]) &&
                     library.find("cgemm_", blas.complex[0]) &&
                     library.find("zgemm_", blas.complex[1]);
  // OpenBLAS answers 2 if it is built on OpenMP. Its other builds lack locks, or have a pool of
  // threads that takes no notice of ours.
  int (*threading)() = nullptr;
  blas.suits_tasks = !library.find("openblas_get_parallel", threading) || threading() == 2;
  return found ? blas : Blas{};
#elif defined(ROWAN_BLAS_NAME)
  return {ROWAN_BLAS_NAME, {sgemm_, dgemm_}, {cgemm_, zgemm_}};
#else
  return {};
#endif
}

const Blas& loaded() {
  static const Blas blas = load();
  return blas;
}

/// Gives a BLAS that is built on OpenMP the executor's number of threads, for one call. Threaded
/// calls take turns, since OpenBLAS keeps that number, and buffers for it, in global variables.
class Team {
 public:
  explicit Team(int threads) : threads_(threads), before_(omp_get_max_threads()) {
    static std::mutex turns;
    if (threads_ > 1) turn_ = std::unique_lock(turns);
    if (threads_ != before_) omp_set_num_threads(threads_);
  }
  ~Team() {
    if (threads_ != before_) omp_set_num_threads(before_);
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

 private:
  int threads_;
  int before_;
  std::unique_lock<std::mutex> turn_;
};

/// An integer that also reads correctly as 64 bits on a little-endian machine. A program's link
/// line or environment can put such a BLAS behind the same names, as MKL_INTERFACE_LAYER does.
struct alignas(8) Integer {
  explicit Integer(Size size) : low(static_cast<int>(size)) {}

  int low;
  int high = 0;
};

template <class N>
char letter(const blas::Factor<N>& x) {
  return x.conjugated ? 'C' : x.transposed ? 'T' : 'N';
}

}  // namespace

const char* blas_name() { return loaded().name; }

bool blas_suits_tasks() { return loaded().name != nullptr && loaded().suits_tasks; }

template <class N>
bool multiply_by_blas(int threads, const blas::Gemm<N>& g) {
  // A BLAS rounds sizes up to its blocks in the same integers, so the limit leaves it room.
  if ((std::max)({g.m, g.n, g.k, g.a.stride, g.b.stride, g.c_stride}) > INT_MAX / 2) return false;
  FortranGemm* const call =
      (is_complex<N> ? loaded().complex : loaded().real)[is_single<N> ? 0 : 1];
  if (call == nullptr) return false;

  const Integer m(g.m), n(g.n), k(g.k), lda(g.a.stride), ldb(g.b.stride), ldc(g.c_stride);
  const char op_a = letter(g.a), op_b = letter(g.b);
  const double terms = static_cast<double>(g.m * g.n) * static_cast<double>(g.k);
  // OpenBLAS waits for ever for threads that the runtime does not grant.
  const bool alone =
      terms <= min_threaded_terms || omp_in_parallel() != 0 || omp_get_dynamic() != 0;
#if _OPENMP >= 200805
  threads = (std::min)(threads, omp_get_thread_limit());
#endif
  const Team team(alone ? 1 : threads);
  call(&op_a, &op_b, &m, &n, &k, &g.alpha, g.a.data, &lda, g.b.data, &ldb, &g.beta, g.c, &ldc, 1,
       1);
  return true;
}

#define ROWAN_INSTANTIATE(V) template bool multiply_by_blas(int, const blas::Gemm<Plain<V>>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::omp
