#include "python/solver.hpp"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "rowan/config.hpp"
#include "rowan/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::python {
namespace {

namespace nb = nanobind;

/// Named or not, an executor for a device's array is on that device.
Executor executor_for(const Input& array, const std::optional<std::string>& name) {
  if (array.device_type() == nb::device::cuda::value && name.value_or("cuda") == "cuda") {
#if defined(ROWAN_HAVE_CUDA)
    return cuda_executor({.device = array.device_id()});
#else
    return executor_by_name("cuda");
#endif
  }
  if (name) return executor_by_name(*name);
#if defined(ROWAN_HAVE_OMP)
  return omp_executor();
#else
  return reference_executor();
#endif
}

/// Where an array can be wrapped: on `exec` if possible.
Executor home_of(const Input& array, const Executor& exec) {
  const bool on_host = array.device_type() == nb::device::cpu::value;
  if (!on_host && array.device_type() != nb::device::cuda::value) {
    throw MemorySpaceError("an array lies neither on the host nor on a CUDA device");
  }
  if (on_host == exec.is_host()) return exec;
  return on_host ? reference_executor() : executor_for(array, std::nullopt);
}

template <class T>
detail::Wrapped<const T> elements_of(const Input& array) {
  if (array.dtype() != nb::dtype<T>() || array.ndim() != 1 ||
      (array.size() > 1 && array.stride(0) != 1)) {
    throw ArgumentError("the matrix's arrays must be contiguous, and have the solver's types");
  }
  return {static_cast<const T*>(array.data()), array.size()};
}

template <class V, class I>
LinOp<V> indexed_matrix(const Executor& exec, const CsrArrays& a) {
  const Executor home = home_of(a.values, exec);
  for (const Input* indices : {&a.row_offsets, &a.col_indices}) {
    if (indices->device_type() != a.values.device_type()) {
      throw MemorySpaceError("the matrix's arrays lie on different devices");
    }
  }
  const auto csr = Csr<V, I>::wrap(home, a.rows, a.cols, elements_of<I>(a.row_offsets),
                                   elements_of<I>(a.col_indices), elements_of<V>(a.values),
                                   {std::make_shared<CsrArrays>(a)});
  return home.shares_memory_with(exec) ? csr : csr.to(exec);
}

template <class V>
LinOp<V> matrix_of(const Executor& exec, const CsrArrays& a) {
  return a.col_indices.dtype() == nb::dtype<std::int64_t>()
             ? indexed_matrix<V, std::int64_t>(exec, a)
             : indexed_matrix<V, std::int32_t>(exec, a);
}

/// A vector, or a matrix whose rows have no gaps.
template <class V>
Dense<V> block_of(const Executor& exec, const Input& array) {
  if (array.dtype() != nb::dtype<V>() || array.ndim() < 1 || array.ndim() > 2) {
    throw ArgumentError("a vector must have one or two dimensions, and the solver's type");
  }
  const auto rows = static_cast<Size>(array.shape(0));
  const auto cols = static_cast<Size>(array.ndim() == 2 ? array.shape(1) : 1);
  const bool is_empty = array.size() == 0;
  const Size stride = rows > 1 && !is_empty ? array.stride(0) : cols;
  if (stride < cols || (cols > 1 && !is_empty && array.stride(1) != 1)) {
    throw ArgumentError("a vector's strides must be those of a row-major array");
  }
  // Only an Output's Dense is written to.
  auto* const data = static_cast<V*>(const_cast<void*>(array.data()));
  return Dense<V>::wrap(home_of(array, exec), rows, cols,
                        {data, is_empty ? 0 : (rows - 1) * stride + cols}, {stride});
}

/// Calls `work(b, x)` in the memory of `exec`, and returns once x is written. x has no gaps.
template <class V, class Work>
void with_vectors(const Executor& exec, const Input& b, const Output& x, const Work& work) {
  const Dense<V> input = block_of<V>(exec, b), output = block_of<V>(exec, Input(x));
  if (output.rows() > 1 && output.stride() != output.cols())
    throw ArgumentError("x must be contiguous");
  const nb::gil_scoped_release released;
  const auto here = [&](const Dense<V>& v) {
    return v.executor().shares_memory_with(exec) ? v : v.to(exec);
  };
  const Dense<V> result = here(output);
  work(here(input), result);
  if (result.data() != output.data()) {
    detail::copy_bytes(&exec, result.data(), &output.executor(), output.data(),
                       static_cast<std::size_t>(output.rows() * output.cols()) * sizeof(V));
  }
  exec.synchronize();
  output.executor().synchronize();
}

/// Ends a solve when a signal's handler has raised, and leaves that exception set. Taking the GIL
/// may take as long as another thread's turn, so it does that seldom.
Callback answering_signals() {
  using Clock = std::chrono::steady_clock;
  return [last = Clock::now()](const Progress& /*progress*/) mutable {
    if (Clock::now() - last < std::chrono::milliseconds(100)) return true;
    const nb::gil_scoped_acquire held;
    last = Clock::now();
    return PyErr_Occurred() == nullptr && PyErr_CheckSignals() == 0;
  };
}

void raise_if_interrupted() {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
}

}  // namespace

AnySolver::AnySolver(const CsrArrays& a, const std::string& configuration,
                     const std::optional<std::string>& executor)
    : exec_(executor_for(a.values, executor)), solver_(set_up(exec_, a, configuration)) {}

AnySolver::Any AnySolver::set_up(const Executor& exec, const CsrArrays& a,
                                 const std::string& configuration) {
  const Method method = with_callback(from_json(configuration), answering_signals());
  const auto as = [&]<class V>(V /*any*/) -> Any {
    const LinOp<V> matrix = matrix_of<V>(exec, a);
    const nb::gil_scoped_release released;
    return method.setup(matrix);
  };
  const auto has = [&]<class V>(V /*any*/) { return a.values.dtype() == nb::dtype<V>(); };
  if (has(float{})) return as(float{});
  if (has(std::complex<float>{})) return as(std::complex<float>{});
  if (has(std::complex<double>{})) return as(std::complex<double>{});
  return as(double{});
}

void AnySolver::update(const CsrArrays& a, bool keep_preconditioner) {
  const auto typed = [&]<class V>(Solver<V>& solver) {
    const LinOp<V> matrix = matrix_of<V>(exec_, a);
    const nb::gil_scoped_release released;
    solver.update(matrix, {keep_preconditioner});
  };
  std::visit(typed, solver_);
}

SolveResult AnySolver::solve(const Input& b, const Output& x) const {
  std::optional<SolveResult> result;
  const auto typed = [&]<class V>(const Solver<V>& solver) {
    with_vectors<V>(exec_, b, x, [&](const Dense<V>& in, const Dense<V>& out) {
      result = solver.solve(in, out);
    });
  };
  std::visit(typed, solver_);
  raise_if_interrupted();
  return *result;
}

void AnySolver::apply(const Input& b, const Output& x, bool adjoint) const {
  const auto typed = [&]<class V>(const Solver<V>& solver) {
    with_vectors<V>(exec_, b, x, [&](const Dense<V>& in, const Dense<V>& out) {
      const std::optional<LinOp<V>> op = adjoint ? solver.adjoint() : solver;
      if (!op) throw UnsupportedError("this method offers no adjoint");
      op->apply(in, out);
    });
  };
  std::visit(typed, solver_);
  raise_if_interrupted();
}

std::string AnySolver::description() const {
  return std::visit([](const auto& solver) { return solver.description(); }, solver_);
}

std::string AnySolver::configuration() const {
  return std::visit([](const auto& solver) { return to_json(solver.method()); }, solver_);
}

}  // namespace rowan::python
