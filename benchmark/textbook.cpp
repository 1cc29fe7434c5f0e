#include "benchmark/textbook.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "benchmark/results.hpp"

namespace rowan::bench {
namespace {

using Vector = Dense<double>;

void cg(VectorOps& ops, const LinearSystem& system, Vector* work, int iterations) {
  Vector &r = work[0], &z = work[1], &p = work[2], &q = work[3];
  ops.copy(system.b, r);
  double rho = 0;
  for (int k = 0; k < iterations; ++k) {
    ops.times(system.inverse_diagonal, r, z);
    const double before = std::exchange(rho, ops.dot(r, z));
    if (k > 0) ops.axpy(rho / before, p, z);
    std::swap(p, z);
    const double curvature = ops.multiply_and_dot(p, q);
    if (rho < 0 || curvature < 0) throw Skip("CG needs a positive definite matrix");
    ops.axpy(rho / curvature, p, system.x);
    ops.axpy(-rho / curvature, q, r);
    if (ops.dot(r, r) == 0) return;
  }
}

/// Preconditioned from the right, with b as the shadow residual.
void bicgstab(VectorOps& ops, const LinearSystem& system, Vector* work, int iterations) {
  Vector &r = work[0], &p = work[1], &v = work[2], &z = work[3], &t = work[4];
  ops.copy(system.b, r);
  ops.copy(system.b, p);
  double rho = 0, alpha = 0, omega = 0;
  for (int k = 0; k < iterations; ++k) {
    const double before = std::exchange(rho, ops.dot(system.b, r));
    if (k > 0) {
      ops.axpy(-omega, v, p);
      ops.xpby(r, rho / before * (alpha / omega), p);
    }
    ops.times(system.inverse_diagonal, p, z);
    ops.multiply(z, v);
    alpha = rho / ops.dot(system.b, v);
    ops.axpy(alpha, z, system.x);
    ops.axpy(-alpha, v, r);
    ops.times(system.inverse_diagonal, r, z);
    ops.multiply(z, t);
    omega = ops.dot(t, r) / ops.dot(t, t);
    ops.axpy(omega, z, system.x);
    ops.axpy(-omega, t, r);
    if (ops.dot(r, r) == 0) return;
  }
}

/// One cycle with modified Gram-Schmidt, from the residual in v[0].
void gmres_cycle(VectorOps& ops, const Vector& x, const Vector* v, int steps) {
  double h[gmres_restart][gmres_restart + 1];  // by columns
  double cosine[gmres_restart];
  double sine[gmres_restart];
  double g[gmres_restart + 1]{std::sqrt(ops.dot(v[0], v[0]))};
  double length = g[0];
  int j = 0;
  for (; j < steps && g[j] != 0; ++j) {
    ops.scale(1 / length, v[j]);
    ops.multiply(v[j], v[j + 1]);
    double* column = h[j];
    for (int i = 0; i <= j; ++i) {
      column[i] = ops.dot(v[i], v[j + 1]);
      ops.axpy(-column[i], v[i], v[j + 1]);
    }
    length = std::sqrt(ops.dot(v[j + 1], v[j + 1]));
    for (int i = 0; i < j; ++i) {
      const double upper = cosine[i] * column[i] + sine[i] * column[i + 1];
      column[i + 1] = cosine[i] * column[i + 1] - sine[i] * column[i];
      column[i] = upper;
    }
    const double pivot = std::hypot(column[j], length);
    cosine[j] = column[j] / pivot;
    sine[j] = length / pivot;
    column[j] = pivot;
    g[j + 1] = -sine[j] * g[j];
    g[j] *= cosine[j];
  }
  while (j-- > 0) {
    const double y = g[j] / h[j][j];
    for (int i = 0; i < j; ++i) g[i] -= h[j][i] * y;
    ops.axpy(y, v[j], x);
  }
}

void gmres(VectorOps& ops, const LinearSystem& system, Vector* basis, int iterations) {
  ops.copy(system.b, basis[0]);
  for (int done = 0; done < iterations; done += gmres_restart) {
    if (done > 0) {
      ops.multiply(system.x, basis[0]);
      ops.xpby(system.b, -1, basis[0]);
    }
    gmres_cycle(ops, system.x, basis, std::min(gmres_restart, iterations - done));
  }
}

}  // namespace

Launch textbook_solver(Krylov method, std::shared_ptr<VectorOps> ops, const LinearSystem& system,
                       int iterations) {
  const auto iterate = method == Krylov::gmres       ? gmres
                       : method == Krylov::jacobi_cg ? cg
                                                     : bicgstab;
  std::vector<Vector> work;
  for (int k = method == Krylov::gmres ? gmres_restart + 1 : 5; k > 0; --k) {
    work.push_back(Vector::uninitialized(system.x.executor(), system.x.rows(), 1));
  }
  return [=]() mutable {
    fill(0.0, system.x);
    iterate(*ops, system, work.data(), iterations);
  };
}

}  // namespace rowan::bench
