// csrilu02 and csric02, with SpSV. Their buffers come from the warm pool.
#include <optional>
#include <vector>

#include "benchmark/incomplete.hpp"
#include "benchmark/peers/nvidia.hpp"
#include "rowan/algebra.hpp"

namespace rowan::bench::nvidia {
namespace {

/// A pattern on the device, and for a part of another one, where its entries lie in that.
struct Excerpt {
  Array<const int> offsets;
  Array<const int> cols;
  std::optional<Array<const int>> source{};
};

/// One triangle of a matrix on the host, whose values are the positions of its entries.
Csr<double> triangle_of(const Csr<double>& positions, bool upper) {
  const int* offsets = positions.row_offsets().data();
  const int* cols = positions.col_indices().data();
  const double* values = positions.values().data();
  std::vector<int> kept_offsets{0}, kept_cols;
  std::vector<double> kept_values;
  kept_cols.reserve(static_cast<std::size_t>(positions.nonzeros()));
  kept_values.reserve(kept_cols.capacity());
  for (int row = 0, rows = static_cast<int>(positions.rows()); row < rows; ++row) {
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (upper ? cols[k] < row : cols[k] > row) continue;
      kept_cols.push_back(cols[k]);
      kept_values.push_back(values[k]);
    }
    kept_offsets.push_back(static_cast<int>(kept_cols.size()));
  }
  return Csr<double>::wrap(positions.executor(), positions.rows(), positions.cols(), kept_offsets,
                           kept_cols, kept_values)
      .clone();
}

Csr<double> numbered(const Csr<double>& a) {
  Csr<double> positions = a.clone();
  double* values = positions.mutable_values().data();
  for (Size k = 0, count = a.nonzeros(); k < count; ++k) values[k] = static_cast<double>(k);
  return positions;
}

Excerpt excerpt_of(const Csr<double>& positions, const Executor& exec) {
  const double* values = positions.values().data();
  std::vector<int> source(static_cast<std::size_t>(positions.nonzeros()));
  std::transform(values, values + source.size(), source.begin(),
                 [](double position) { return static_cast<int>(position); });
  return {positions.row_offsets().to(exec), positions.col_indices().to(exec),
          Array<int>::from_host(exec, source)};
}

/// What is factored, as a part of A, and what the two solves run on, as parts of that.
struct Excerpts {
  Excerpt factored;
  Excerpt lower;
  Excerpt upper;
};

Excerpts triangles_of(const IncompleteTask& task, const Excerpt& whole) {
  const Executor& exec = task.a.executor();
  const Csr<double> positions = numbered(task.host_a);
  const Csr<double> lower = triangle_of(positions, false);
  const Excerpt l = excerpt_of(lower, exec);
  if (task.factorization == Factorization::ilu) {
    return {whole, l, excerpt_of(triangle_of(positions, true), exec)};
  }
  const Csr<double> mirrored = transpose(numbered(lower).to(exec)).to(task.host_a.executor());
  return {l, {l.offsets, l.cols}, excerpt_of(mirrored, exec)};
}

/// The work of cutting out triangles is not charged to cuSPARSE.
Excerpts excerpts_for(const IncompleteTask& task, bool triangles) {
  const Excerpt whole{task.a.row_offsets(), task.a.col_indices()};
  if (!triangles) return {whole, whole, whole};
  if (!task.peer_data) task.peer_data = std::make_shared<Excerpts>(triangles_of(task, whole));
  return *static_cast<const Excerpts*>(task.peer_data.get());
}

using DenseVector = std::shared_ptr<cusparseDnVecDescr>;

DenseVector vector_at(const double* data, Size size) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, size, const_cast<double*>(data), CUDA_R_64F),
        "cusparseCreateDnVec");
  return {raw, cusparseDestroyDnVec};
}

void take(const Handle& handle, const Excerpt& part, const Array<const double>& from,
          const Array<double>& to) {
  if (!part.source) {
    if (from.data() == to.data()) return;
    return copy(Dense<const double>::wrap(to.executor(), to.size(), 1, {from.data(), from.size()}),
                Dense<double>::wrap(to.executor(), to.size(), 1, {to.data(), to.size()}));
  }
  cusparseSpVecDescr_t raw = nullptr;
  check(cusparseCreateSpVec(&raw, from.size(), to.size(), const_cast<int*>(part.source->data()),
                            to.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
        "cusparseCreateSpVec");
  const std::shared_ptr<cusparseSpVecDescr> keep(raw, cusparseDestroySpVec);
  check(cusparseGather(handle.get(), vector_at(from.data(), from.size()).get(), raw),
        "cusparseGather");
}

class Spsv {
 public:
  Spsv(Handle handle, const Excerpt& part, const Array<double>& factors, cusparseFillMode_t side,
       cusparseDiagType_t diagonal, cusparseOperation_t operation, const Dense<double>& any)
      : handle_(std::move(handle)),
        part_(part),
        values_(part.source ? Array<double>::uninitialized(any.executor(), part.cols.size())
                            : factors),
        operation_(operation),
        b_(vector_at(any.data(), any.rows())),
        x_(vector_at(any.data(), any.rows())) {
    take(handle_, part_, factors, values_);
    cusparseSpMatDescr_t matrix = nullptr;
    check(cusparseCreateCsr(&matrix, any.rows(), any.rows(), values_.size(),
                            const_cast<int*>(part.offsets.data()),
                            const_cast<int*>(part.cols.data()), values_.data(), CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
          "cusparseCreateCsr");
    matrix_.reset(matrix, cusparseDestroySpMat);
    check(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &side, sizeof side),
          "fill mode");
    check(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal),
          "diagonal type");
    cusparseSpSVDescr_t state = nullptr;
    check(cusparseSpSV_createDescr(&state), "cusparseSpSV_createDescr");
    state_.reset(state, cusparseSpSV_destroyDescr);
    std::size_t bytes = 0;
    call("cusparseSpSV_bufferSize", cusparseSpSV_bufferSize, &bytes);
    buffer_ = buffer(any.executor(), bytes);
    call("cusparseSpSV_analysis", cusparseSpSV_analysis, buffer_->data());
  }

  void update(const Array<double>& factors) const {
    take(handle_, part_, factors, values_);
    check(cusparseSpSV_updateMatrix(handle_.get(), state_.get(), values_.data(),
                                    CUSPARSE_SPSV_UPDATE_GENERAL),
          "cusparseSpSV_updateMatrix");
  }

  void solve(const double* b, double* x) const {
    check(cusparseDnVecSetValues(b_.get(), const_cast<double*>(b)), "cusparseDnVecSetValues");
    check(cusparseDnVecSetValues(x_.get(), x), "cusparseDnVecSetValues");
    call("cusparseSpSV_solve", cusparseSpSV_solve);
  }

 private:
  template <class Function, class... Last>
  void call(const char* name, Function function, Last... last) const {
    check(function(handle_.get(), operation_, &one, matrix_.get(), b_.get(), x_.get(), CUDA_R_64F,
                   CUSPARSE_SPSV_ALG_DEFAULT, state_.get(), last...),
          name);
  }

  Handle handle_;
  Excerpt part_;
  Array<double> values_;
  cusparseOperation_t operation_;
  DenseVector b_, x_;
  Matrix matrix_;
  std::optional<Array<std::byte>> buffer_;
  std::shared_ptr<cusparseSpSVDescr> state_;
};

class CusparsePreconditioner final : public Preconditioner {
 public:
  CusparsePreconditioner(Handle handle, const IncompleteTask& task, const Excerpts& parts,
                         cusparseSolvePolicy_t policy)
      : handle_(std::move(handle)),
        part_(parts.factored),
        policy_(policy),
        values_(Array<double>::uninitialized(task.a.executor(), part_.cols.size())),
        between_(Dense<double>::uninitialized(task.a.executor(), task.a.rows(), 1)) {
    const bool is_ic = task.factorization == Factorization::ic;
    analyse(is_ic);
    factor(task.a);
    const bool transposes = is_ic && !parts.upper.source;
    lower_.emplace(handle_, parts.lower, values_, CUSPARSE_FILL_MODE_LOWER,
                   is_ic ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT,
                   CUSPARSE_OPERATION_NON_TRANSPOSE, between_);
    upper_.emplace(handle_, parts.upper, values_,
                   transposes ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER,
                   CUSPARSE_DIAG_TYPE_NON_UNIT,
                   transposes ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
                   between_);
  }

  void update(const Csr<double>& a) override {
    factor(a);
    lower_->update(values_);
    upper_->update(values_);
  }

  void apply(const Dense<const double>& b, const Dense<double>& x) override {
    lower_->solve(b.data(), between_.data());
    upper_->solve(between_.data(), x.data());
  }

 private:
  template <class Function, class... Last>
  void call(const char* name, Function function, Last... last) const {
    check(
        function(handle_.get(), static_cast<int>(between_.rows()), static_cast<int>(values_.size()),
                 kind_.get(), values_.data(), part_.offsets.data(), part_.cols.data(), last...),
        name);
  }

  void analyse(bool is_ic) {
    cusparseMatDescr_t kind = nullptr;
    check(cusparseCreateMatDescr(&kind), "cusparseCreateMatDescr");
    kind_.reset(kind, cusparseDestroyMatDescr);
    int bytes = 0;
    if (is_ic) {
      csric02Info_t info = nullptr;
      check(cusparseCreateCsric02Info(&info), "cusparseCreateCsric02Info");
      ic_.reset(info, cusparseDestroyCsric02Info);
      call("csric02_bufferSize", cusparseDcsric02_bufferSize, info, &bytes);
    } else {
      csrilu02Info_t info = nullptr;
      check(cusparseCreateCsrilu02Info(&info), "cusparseCreateCsrilu02Info");
      ilu_.reset(info, cusparseDestroyCsrilu02Info);
      call("csrilu02_bufferSize", cusparseDcsrilu02_bufferSize, info, &bytes);
    }
    buffer_ = buffer(values_.executor(), static_cast<std::size_t>(bytes));
    if (ic_)
      call("csric02_analysis", cusparseDcsric02_analysis, ic_.get(), policy_, buffer_->data());
    if (ilu_)
      call("csrilu02_analysis", cusparseDcsrilu02_analysis, ilu_.get(), policy_, buffer_->data());
  }

  void factor(const Csr<double>& a) const {
    take(handle_, part_, a.values(), values_);
    if (ic_) call("csric02", cusparseDcsric02, ic_.get(), policy_, buffer_->data());
    if (ilu_) call("csrilu02", cusparseDcsrilu02, ilu_.get(), policy_, buffer_->data());
    int row = 0;
    check(ic_ ? cusparseXcsric02_zeroPivot(handle_.get(), ic_.get(), &row)
              : cusparseXcsrilu02_zeroPivot(handle_.get(), ilu_.get(), &row),
          "zeroPivot");
  }

  Handle handle_;
  Excerpt part_;
  cusparseSolvePolicy_t policy_;
  Array<double> values_;
  Dense<double> between_;
  std::shared_ptr<cusparseMatDescr> kind_;
  std::shared_ptr<csric02Info> ic_;
  std::shared_ptr<csrilu02Info> ilu_;
  std::optional<Array<std::byte>> buffer_;
  std::optional<Spsv> lower_, upper_;
};

}  // namespace

Variants<IncompleteTask> incomplete_variants(const Handle& handle) {
  const auto variant = [&](const char* name, bool triangles, cusparseSolvePolicy_t policy) {
    const auto prepare = [=](const IncompleteTask& task) {
      if (policy == CUSPARSE_SOLVE_POLICY_NO_LEVEL && task.phase == Phase::apply) {
        throw Skip("the policy does not affect SpSV");
      }
      return task.trial(
          [=, &task, parts = excerpts_for(task, triangles)] {
            return std::make_shared<CusparsePreconditioner>(handle, task, parts, policy);
          },
          true);
    };
    return Variant<IncompleteTask>{name, prepare};
  };
  return {variant("levels", false, CUSPARSE_SOLVE_POLICY_USE_LEVEL),
          variant("no levels", false, CUSPARSE_SOLVE_POLICY_NO_LEVEL),
          variant("triangles", true, CUSPARSE_SOLVE_POLICY_USE_LEVEL)};
}

}  // namespace rowan::bench::nvidia
