// CHOLMOD. It is loaded on first use where it can be, since it brings a BLAS and its threads, and
// would take MKL's routines if it were linked beside them.
#include <cholmod.h>
#include <omp.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "benchmark/cholesky.hpp"
#include "core/base/shared_library.hpp"

namespace rowan::bench {
namespace {

#ifdef ROWAN_CHOLMOD_FOLDER
template <class Function>
Function* find_in_cholmod(const char* name) {
  static const detail::SharedLibrary library(ROWAN_CHOLMOD_FOLDER, ROWAN_CHOLMOD_NAME);
  Function* function = nullptr;
  library.find(name, function);
  return function;
}
#define ROWAN_CHOLMOD(name) find_in_cholmod<decltype(cholmod_##name)>("cholmod_" #name)
#else
#define ROWAN_CHOLMOD(name) cholmod_##name
#endif

/// The threads of a BLAS that is built on OpenMP, while this lives.
class BlasThreads {
 public:
  explicit BlasThreads(int threads) { omp_set_num_threads(threads); }
  ~BlasThreads() { omp_set_num_threads(before_); }
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

class Cholmod final : public CholeskyFactor {
 public:
  Cholmod(bool only_metis, int threads) : threads_(threads) {
    ROWAN_CHOLMOD(start)(&common_);
    common_.print = 0;
    common_.supernodal = CHOLMOD_SUPERNODAL;
    if (only_metis) {
      common_.nmethods = 1;
      common_.method[0].ordering = CHOLMOD_METIS;
    }
  }
  ~Cholmod() override {
    for (cholmod_dense*& dense : work_) ROWAN_CHOLMOD(free_dense)(&dense, &common_);
    ROWAN_CHOLMOD(free_factor)(&factor_, &common_);
    ROWAN_CHOLMOD(finish)(&common_);
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  /// The first call analyses.
  void update(const Csr<double>& a) override {
    cholmod_sparse upper{};
    upper.nrow = upper.ncol = static_cast<std::size_t>(a.rows());
    upper.nzmax = static_cast<std::size_t>(a.nonzeros());
    upper.p = const_cast<std::int32_t*>(a.row_offsets().data());
    upper.i = const_cast<std::int32_t*>(a.col_indices().data());
    upper.x = const_cast<double*>(a.values().data());
    upper.stype = upper.sorted = upper.packed = 1;
    upper.itype = CHOLMOD_INT;
    upper.xtype = CHOLMOD_REAL;
    upper.dtype = CHOLMOD_DOUBLE;
    const BlasThreads threads(threads_);
    if (factor_ == nullptr) factor_ = ROWAN_CHOLMOD(analyze)(&upper, &common_);
    check();
    ROWAN_CHOLMOD(factorize)(&upper, factor_, &common_);
    check();
  }

  void apply(const Dense<double>& b, const Dense<double>& x) override {
    cholmod_dense rhs{};
    rhs.nrow = rhs.nzmax = rhs.d = static_cast<std::size_t>(b.rows());
    rhs.ncol = 1;
    rhs.x = b.data();
    rhs.xtype = CHOLMOD_REAL;
    rhs.dtype = CHOLMOD_DOUBLE;
    const BlasThreads threads(threads_);
    solve_(CHOLMOD_A, factor_, &rhs, nullptr, &work_[0], nullptr, &work_[1], &work_[2], &common_);
    check();
    std::copy_n(static_cast<const double*>(work_[0]->x), x.rows(), x.data());
  }

 private:
  void check() const {
    if (common_.status == CHOLMOD_NOT_POSDEF) throw Skip("the matrix is not positive definite");
    if (common_.status == CHOLMOD_NOT_INSTALLED) throw Skip("it is built without METIS");
    if (common_.status != CHOLMOD_OK) {
      throw std::runtime_error("CHOLMOD's status is " + std::to_string(common_.status));
    }
  }

  int threads_;
  decltype(&cholmod_solve2) solve_ = ROWAN_CHOLMOD(solve2);
  cholmod_common common_{};
  cholmod_factor* factor_ = nullptr;
  cholmod_dense* work_[3]{};
};

Variant<CholeskyTask> cholmod_variant(bool only_metis, int threads) {
  const auto setup = [=](const Csr<double>& a) {
    const auto factor = std::make_shared<Cholmod>(only_metis, threads);
    factor->update(a);
    return std::shared_ptr<CholeskyFactor>(factor);
  };
  const std::string name = (only_metis ? "metis-" : "default-") + std::to_string(threads);
  return {name, [=](const CholeskyTask& task) { return task.trial(name, setup); }};
}

}  // namespace

Contender<CholeskyTask> cholmod_contender(const Machine& machine) {
  if (!machine.exec.is_host()) return {{"cholmod", "", "it needs a host executor"}};
  std::string version =
      std::to_string(CHOLMOD_MAIN_VERSION) + '.' + std::to_string(CHOLMOD_SUB_VERSION);
#ifdef ROWAN_CHOLMOD_FOLDER
  if (ROWAN_CHOLMOD(start) == nullptr) return {{"cholmod", "", "it does not load"}};
  if (const auto blas = find_in_cholmod<const char*()>("openblas_get_config")) {
    version += std::string(" on ") + blas();
  }
#endif
  Variants<CholeskyTask> variants{cholmod_variant(false, machine.threads),
                                  cholmod_variant(true, machine.threads)};
  // Its own loops ask for four threads, and GNU's runtime restarts threads for a team of another
  // size.
  if (machine.threads > 4) variants.push_back(cholmod_variant(true, 4));
  return {{"cholmod", version}, variants};
}

}  // namespace rowan::bench
