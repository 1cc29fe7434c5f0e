// MKL's inspector-executor interface, with its BLAS for the vectors of the solvers.
#include <mkl.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "benchmark/parallel.hpp"
#include "benchmark/peers/peers.hpp"
#include "benchmark/product.hpp"
#include "benchmark/solve.hpp"
#include "benchmark/spgemm.hpp"
#include "benchmark/structure.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

using Matrix = std::shared_ptr<std::remove_pointer_t<sparse_matrix_t>>;

constexpr sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;
constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                               SPARSE_DIAG_NON_UNIT};
/// So many that MKL spares no effort.
constexpr int expected_calls = 1'000'000;

void check(sparse_status_t status, const char* call) {
  if (status == SPARSE_STATUS_SUCCESS) return;
  if (status == SPARSE_STATUS_NOT_SUPPORTED) throw Skip(std::string(call) + ": not supported");
  throw Error(std::string(call) + ": status " + std::to_string(status));
}

Matrix describe(const Csr<double>& a) {
  auto* offsets = const_cast<int*>(a.row_offsets().data());
  sparse_matrix_t raw = nullptr;
  check(mkl_sparse_d_create_csr(&raw, SPARSE_INDEX_BASE_ZERO, static_cast<int>(a.rows()),
                                static_cast<int>(a.cols()), offsets, offsets + 1,
                                const_cast<int*>(a.col_indices().data()),
                                const_cast<double*>(a.values().data())),
        "mkl_sparse_d_create_csr");
  return {raw, mkl_sparse_destroy};
}

/// MKL's number of threads on the calling one, for as long as it lives.
class Threads {
 public:
  explicit Threads(int threads) : before_(mkl_set_num_threads_local(threads)) {}
  ~Threads() { mkl_set_num_threads_local(before_); }
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

 private:
  int before_;
};

/// What MKL is told about a matrix. With `dotmv`, a product also takes (x, A x).
enum class Hints { none, general, symmetric, dotmv };

struct Way {
  Hints hints;
  Crew crew;

  std::string name() const {
    constexpr const char* names[]{"plain", "optimized", "symmetric", "dotmv"};
    return names[static_cast<int>(hints)] + (crew.name.empty() ? "" : ", " + crew.name);
  }
};

/// A matrix, prepared for products with `columns` row-major columns.
class Product {
 public:
  Product(const Csr<double>& a, const Way& way, Size columns) : way_(way), stored_(a) {
    way.crew.require_for(a.nonzeros());
    if (way.hints == Hints::symmetric) {
      if (!is_symmetric(a)) throw Skip("the matrix is not symmetric");
      stored_ = upper_triangle(a);
      kind_ = {SPARSE_MATRIX_TYPE_SYMMETRIC, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT};
    }
    const Threads threads(way.crew.threads);
    matrix_ = describe(stored_);
    if (way.hints == Hints::none) return;
    sparse_matrix_t raw = matrix_.get();
    check(columns > 1   ? mkl_sparse_set_mm_hint(raw, plain, kind_, SPARSE_LAYOUT_ROW_MAJOR,
                                                 static_cast<int>(columns), expected_calls)
          : takes_dot() ? mkl_sparse_set_dotmv_hint(raw, plain, kind_, expected_calls)
                        : mkl_sparse_set_mv_hint(raw, plain, kind_, expected_calls),
          "setting a hint");
    check(mkl_sparse_set_memory_hint(raw, SPARSE_MEMORY_AGGRESSIVE), "mkl_sparse_set_memory_hint");
    check(mkl_sparse_optimize(raw), "mkl_sparse_optimize");
  }

  bool takes_dot() const { return way_.hints == Hints::dotmv; }
  int threads() const { return way_.crew.threads; }
  Size bytes() const { return csr_bytes(stored_.rows(), stored_.nonzeros()); }

  /// y = A x. Returns (x, y) if it `takes_dot`.
  double operator()(const Dense<const double>& x, const Dense<double>& y) const {
    const Threads setting(threads());
    const auto columns = static_cast<int>(y.cols());
    sparse_matrix_t raw = matrix_.get();
    double dot = 0;
    check(columns > 1   ? mkl_sparse_d_mm(plain, 1, raw, kind_, SPARSE_LAYOUT_ROW_MAJOR, x.data(),
                                          columns, columns, 0, y.data(), columns)
          : takes_dot() ? mkl_sparse_d_dotmv(plain, 1, raw, kind_, x.data(), 0, y.data(), &dot)
                        : mkl_sparse_d_mv(plain, 1, raw, kind_, x.data(), 0, y.data()),
          "a product");
    return dot;
  }

 private:
  Way way_;
  Csr<double> stored_;
  matrix_descr kind_ = general;
  Matrix matrix_;
};

Variant<ProductTask> product(const Way& way) {
  return {way.name(), [way](const ProductTask& task) {
            const Product a(task.a, way, task.y.cols());
            return task.trial([&task, a] { a(task.x, task.y); }, {a.bytes()});
          }};
}

Trial spgemm(const SpgemmTask& task) {
  return task.trial([a = describe(task.a), b = describe(task.b)]() -> SparseResult {
    sparse_matrix_t raw = nullptr;
    check(mkl_sparse_spmm(plain, a.get(), b.get(), &raw), "mkl_sparse_spmm");
    const Matrix c(raw, mkl_sparse_destroy);
    check(mkl_sparse_order(raw), "mkl_sparse_order");
    sparse_index_base_t base{};
    int rows = 0, width = 0;
    int *starts = nullptr, *ends = nullptr, *cols = nullptr;
    double* values = nullptr;
    check(mkl_sparse_d_export_csr(raw, &base, &rows, &width, &starts, &ends, &cols, &values),
          "mkl_sparse_d_export_csr");
    if (ends != starts + 1) throw Error("MKL's product does not have one array of offsets");
    return {{starts, cols, values}, starts[rows], c};
  });
}

/// For a short vector MKL's BLAS starts fewer threads than its product does, and GNU's OpenMP ends
/// and restarts threads whenever the size of a team changes. With `split`, each of the product's
/// threads makes a sequential call on its own part instead.
class MklOps final : public VectorOps {
 public:
  MklOps(Product a, bool split)
      : a_(std::move(a)), sums_(split ? static_cast<std::size_t>(a_.threads()) : 1) {}

  void multiply(In x, Out y) override { a_(x, y); }
  double multiply_and_dot(In x, Out y) override {
    const double taken = a_(x, y);
    return a_.takes_dot() ? taken : dot(x, y);
  }
  void times(In d, In x, Out y) override {
    update(y, [d = d.data(), x = x.data()](int at, int n, double* to) {
      vdMul(n, d + at, x + at, to);
    });
  }
  double dot(In x, In y) override {
    in_parts(y.rows(), [x = x.data(), y = y.data(), sums = sums_.data()](int part, int at, int n) {
      sums[part].value = cblas_ddot(n, x + at, 1, y + at, 1);
    });
    return std::accumulate(sums_.begin(), sums_.end(), 0.0,
                           [](double total, const Sum& part) { return total + part.value; });
  }
  void copy(In x, Out y) override {
    update(y, [x = x.data()](int at, int n, double* to) { cblas_dcopy(n, x + at, 1, to, 1); });
  }
  void scale(double alpha, Out y) override {
    update(y, [alpha](int /*at*/, int n, double* to) { cblas_dscal(n, alpha, to, 1); });
  }
  void axpy(double alpha, In x, Out y) override {
    update(y, [alpha, x = x.data()](int at, int n, double* to) {
      cblas_daxpy(n, alpha, x + at, 1, to, 1);
    });
  }
  void xpby(In x, double beta, Out y) override {
    update(y, [beta, x = x.data()](int at, int n, double* to) {
      cblas_daxpby(n, 1, x + at, 1, beta, to, 1);
    });
  }

 private:
  struct alignas(128) Sum {
    double value;
  };

  /// Calls `call(part, first row, number of rows)` for each part.
  template <class Call>
  void in_parts(Size rows, Call call) const {
    const int parts = a_.threads();
    if (sums_.size() == 1) {
      const Threads setting(parts);
      return call(0, 0, static_cast<int>(rows));
    }
#pragma omp parallel for schedule(static, 1) num_threads(parts) firstprivate(call)
    for (int part = 0; part < parts; ++part) {
      const auto start = [&](int k) {
        return static_cast<int>(std::min((rows + 7) / 8 * k / parts * 8, rows));
      };
      const Threads alone(1);
      call(part, start(part), start(part + 1) - start(part));
    }
  }

  template <class Call>
  void update(Out y, const Call& call) const {
    in_parts(y.rows(), [call, y = y.data()](int /*part*/, int at, int n) { call(at, n, y + at); });
  }

  Product a_;
  std::vector<Sum> sums_;
};

Variant<SolveTask> solver(const Way& way, bool split) {
  return {way.name() + (split ? ", split" : ""), [=](const SolveTask& task) {
            if (way.hints == Hints::dotmv && task.method != Krylov::jacobi_cg) {
              throw Skip("only CG has a use for dotmv");
            }
            if (split && way.hints != Hints::general && !is_small(task.a.nonzeros())) {
              throw Skip("one split variant is enough for long vectors");
            }
            return task.trial(std::make_shared<MklOps>(Product(task.a, way, 1), split));
          }};
}

}  // namespace

Peer mkl_peer(const Machine& machine) {
  if (!machine.exec.is_host()) return {.absent = needs_host};
  // Left to itself, MKL takes no more threads than there are physical cores.
  mkl_set_dynamic(0);
  mkl_set_num_threads(machine.threads);
  MKLVersion version{};
  mkl_get_version(&version);
  Peer mkl{.version = std::to_string(version.MajorVersion) + "." +
                      std::to_string(version.UpdateVersion) + ", for " + version.Processor,
           .spgemm = {{"", spgemm}}};
  for (const Crew& crew : crews(machine.threads)) {
    mkl.plain_spmv.push_back(product({Hints::none, crew}));
    for (const Hints hints : {Hints::general, Hints::symmetric}) {
      mkl.spmv.push_back(product({hints, crew}));
    }
    for (const Hints hints : {Hints::general, Hints::none}) {
      mkl.spmm.push_back(product({hints, crew}));
    }
    for (const Hints hints : {Hints::general, Hints::none, Hints::symmetric, Hints::dotmv}) {
      mkl.solve.push_back(solver({hints, crew}, false));
      if (crew.threads > 1) mkl.solve.push_back(solver({hints, crew}, true));
    }
  }
  return mkl;
}

}  // namespace rowan::bench
