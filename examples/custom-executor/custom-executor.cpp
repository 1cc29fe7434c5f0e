// Replaces one kernel, CSR SpMV, with the program's own. The solver is unchanged, and every other
// kernel is inherited.
#include <cstdio>
#include <rowan/extension.hpp>
#include <rowan/rowan.hpp>

namespace {

using rowan::Size;
using Spmv = rowan::kernel::CsrSpmv<double>;

void multiply(const Spmv& k) {
  for (Size row = 0; row < k.rows; ++row) {
    for (Size j = 0; j < k.vectors; ++j) {
      double sum = 0;
      for (Size entry = k.row_offsets[row]; entry < k.row_offsets[row + 1]; ++entry) {
        sum += k.values[entry] * k.x[k.col_indices[entry] * k.x_stride + j];
      }
      double& y = k.y[row * k.y_stride + j];
      y = k.alpha * sum + (k.beta == 0 ? 0 : k.beta * y);
    }
  }
}

}  // namespace

int main() try {
  int calls = 0;
  const rowan::Executor exec = rowan::reference_executor().with_kernel<Spmv>([&](const Spmv& k) {
    ++calls;
    multiply(k);
  });

  const auto a = rowan::poisson2d<double>(exec, 30);
  const auto b = rowan::Dense<double>::filled(exec, a.rows(), 1, 1.0);
  const auto x = rowan::Dense<double>::zeros(exec, a.cols(), 1);
  const auto solver = rowan::Cg{.preconditioner = rowan::Jacobi{}}.setup(a);
  const rowan::SolveResult result = solver.solve(b, x);

  const int iterations = static_cast<int>(result.iterations());
  std::printf("%s after %d iterations, with %d calls of the custom kernel\n",
              to_string(result.status()).c_str(), iterations, calls);
  // One product for each iteration, one for the first residual, and three to check the last.
  return result.converged() && calls == iterations + 4 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
