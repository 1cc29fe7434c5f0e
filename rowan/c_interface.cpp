// The functions of <rowan/rowan.h>. Each turns every exception into a code and a message.
#include <array>
#include <cstddef>
#include <cstdio>
#include <new>
#include <string>

#include "rowan/c_matrix.hpp"
#include "rowan/config.hpp"
#include "rowan/solve.hpp"

struct rowan_executor {
  rowan::Executor exec;
};

struct rowan_matrix {
  rowan::detail::c::AnyMatrix any;
};

struct rowan_solver {
  rowan::detail::c::OfAnyValue<rowan::Solver> any;
};

namespace rowan::detail::c {
namespace {

static_assert(Status{ROWAN_STATUS_CONVERGED} == Status::converged);
static_assert(Status{ROWAN_STATUS_MAX_ITERATIONS} == Status::max_iterations);
static_assert(Status{ROWAN_STATUS_TIME_LIMIT} == Status::time_limit);
static_assert(Status{ROWAN_STATUS_STAGNATED} == Status::stagnated);
static_assert(Status{ROWAN_STATUS_DIVERGED} == Status::diverged);
static_assert(Status{ROWAN_STATUS_INDEFINITE} == Status::indefinite);
static_assert(Status{ROWAN_STATUS_BREAKDOWN} == Status::breakdown);
static_assert(Status{ROWAN_STATUS_NOT_FINITE} == Status::not_finite);
static_assert(Status{ROWAN_STATUS_CANCELLED} == Status::cancelled);
static_assert(Status{ROWAN_STATUS_LEAST_SQUARES} == Status::least_squares);

/// Of a fixed size, so that running out of memory can be reported.
thread_local std::array<char, 2048> last_message{};

int report(int code, const char* function, const char* cause) noexcept {
  std::snprintf(last_message.data(), last_message.size(), "%s: %s", function, cause);
  return code;
}

template <class E>
bool is(const std::exception& error) {
  return dynamic_cast<const E*>(&error) != nullptr;
}

int code_of(const std::exception& error) {
  if (is<ArgumentError>(error)) return ROWAN_ARGUMENT_ERROR;
  if (is<DimensionError>(error)) return ROWAN_DIMENSION_ERROR;
  if (is<MemorySpaceError>(error)) return ROWAN_MEMORY_SPACE_ERROR;
  if (is<OverflowError>(error)) return ROWAN_OVERFLOW_ERROR;
  if (is<AllocationError>(error) || is<std::bad_alloc>(error)) return ROWAN_ALLOCATION_ERROR;
  if (is<UnsupportedError>(error)) return ROWAN_UNSUPPORTED_ERROR;
  if (is<DeviceError>(error)) return ROWAN_DEVICE_ERROR;
  if (is<NumericalError>(error)) return ROWAN_NUMERICAL_ERROR;
  return is<FileError>(error) ? ROWAN_FILE_ERROR : ROWAN_ERROR;
}

template <class Body>
int guarded(const char* function, const Body& body) noexcept {
  last_message[0] = 0;
  try {
    body();
    return ROWAN_SUCCESS;
  } catch (const std::exception& error) {
    return report(code_of(error), function, error.what());
  } catch (...) {
    return report(ROWAN_ERROR, function, "an exception of an unknown type");
  }
}

template <class Handle, class Make>
int create(const char* function, Handle** handle, const Make& make) noexcept {
  return guarded(function, [&] {
    *required(handle, "the place for the new handle") = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded
  });
}

bool is_empty(const char* text) { return text == nullptr || *text == 0; }

Method method_in(const char* configuration) {
  if (is_empty(configuration)) return Auto{};
  const bool is_a_name = *configuration >= 'a' && *configuration <= 'z';
  return from_json(is_a_name ? '"' + std::string(configuration) + '"' : configuration);
}

/// Runs `body(input, output)` on the executor's copies of two arrays, and then writes the output.
/// The input may be the output.
template <class V, class Body>
void on_host_arrays(const LinOp<V>& op, const V* input, V* output, bool reads_output,
                    const Body& body) {
  const Executor& exec = op.executor();
  const auto from_host = [&](const V* data, Size rows) {
    return Dense<V>::from_host(exec, rows, 1, {data, static_cast<std::size_t>(rows)});
  };
  required(input, "the input vector", op.cols());
  required(output, "the output vector", op.rows());
  const Dense<V> result =
      reads_output ? from_host(output, op.rows()) : Dense<V>::uninitialized(exec, op.rows(), 1);
  body(exec.is_host() ? Dense<const V>::wrap(exec, op.cols(), 1, {input, op.cols()})
                      : Dense<const V>(from_host(input, op.cols())),
       result);
  copy_bytes(&exec, result.data(), nullptr, output,
             static_cast<std::size_t>(op.rows()) * sizeof(V));
}

}  // namespace
}  // namespace rowan::detail::c

using namespace rowan::detail::c;
using rowan::Dense;

const char* rowan_message(void) { return last_message.data(); }

int rowan_executor_create(const char* name, rowan_executor** executor) {
  return create(__func__, executor, [&] {
    return is_empty(name) ? rowan::best_executor() : rowan::executor_by_name(name);
  });
}

int rowan_matrix_create_csr(const rowan_executor* executor, int value_type, int index_type,
                            int base, int64_t rows, int64_t cols, const void* row_offsets,
                            const void* col_indices, const void* values, rowan_matrix** matrix) {
  return create(__func__, matrix, [&] {
    return copy_matrix(required(executor, "executor")->exec, value_type,
                       {index_type, base, rows, cols, row_offsets, col_indices, values});
  });
}

int rowan_matrix_read(const rowan_executor* executor, int value_type, const char* path,
                      rowan_matrix** matrix) {
  return create(__func__, matrix, [&] {
    return read_matrix(required(executor, "executor")->exec, value_type, required(path, "path"));
  });
}

int rowan_matrix_sizes(const rowan_matrix* matrix, int64_t* rows, int64_t* cols, int64_t* entries) {
  const auto tell = [&](const auto& a) {
    if (rows != nullptr) *rows = a.csr.rows();
    if (cols != nullptr) *cols = a.csr.cols();
    if (entries != nullptr) *entries = a.entries;
  };
  return guarded(__func__, [&] { std::visit(tell, required(matrix, "matrix")->any); });
}

int rowan_matrix_set_values(rowan_matrix* matrix, const void* values) {
  return guarded(__func__, [&] { set_values(required(matrix, "matrix")->any, values); });
}

int rowan_matrix_apply(const rowan_matrix* matrix, const void* x, void* y) {
  const auto apply = [&]<class V>(const Matrix<V>& a) {
    on_host_arrays<V>(a.csr, static_cast<const V*>(x), static_cast<V*>(y), false,
                      [&](const Dense<const V>& in, const Dense<V>& out) { a.csr.apply(in, out); });
  };
  return guarded(__func__, [&] { std::visit(apply, required(matrix, "matrix")->any); });
}

int rowan_solver_create(const rowan_matrix* matrix, const char* configuration,
                        rowan_solver** solver) {
  return create(__func__, solver, [&] {
    const rowan::Method method = method_in(configuration);
    const auto set_up = [&](const auto& a) -> OfAnyValue<rowan::Solver> {
      return method.setup(a.csr);
    };
    return std::visit(set_up, required(matrix, "matrix")->any);
  });
}

int rowan_solver_update(rowan_solver* solver, const rowan_matrix* matrix) {
  const auto update = [&]<class V>(rowan::Solver<V>& typed) {
    const auto* const a = std::get_if<Matrix<V>>(&required(matrix, "matrix")->any);
    if (a == nullptr)
      throw rowan::ArgumentError("the matrix has another value type than the solver");
    typed.update(a->csr);
  };
  return guarded(__func__, [&] { std::visit(update, required(solver, "solver")->any); });
}

int rowan_solver_solve(rowan_solver* solver, const void* b, void* x, rowan_result* result) {
  rowan::ColumnResult outcome;
  std::string status;
  bool is_square = true;
  const auto solve = [&]<class V>(const rowan::Solver<V>& typed) {
    is_square = typed.rows() == typed.cols();
    on_host_arrays<V>(typed, static_cast<const V*>(b), static_cast<V*>(x), true,
                      [&](const Dense<const V>& in, const Dense<V>& out) {
                        outcome = typed.solve(in, out).column(0);
                        status = to_string(outcome.status());
                      });
  };
  const int code = guarded(__func__, [&] { std::visit(solve, required(solver, "solver")->any); });
  if (code != ROWAN_SUCCESS) return code;
  if (result != nullptr) {
    *result = {static_cast<int>(outcome.status()), outcome.iterations(), outcome.residual(),
               outcome.relative_residual()};
  }
  if (outcome.converged() || (!is_square && outcome.status() == rowan::Status::least_squares)) {
    return ROWAN_SUCCESS;
  }
  std::snprintf(last_message.data(), last_message.size(),
                "%s: it ended as %s, with a relative residual of %.1e", __func__, status.c_str(),
                outcome.relative_residual());
  return ROWAN_NOT_CONVERGED;
}

void rowan_executor_destroy(rowan_executor* executor) { delete executor; }
void rowan_matrix_destroy(rowan_matrix* matrix) { delete matrix; }
void rowan_solver_destroy(rowan_solver* solver) { delete solver; }
