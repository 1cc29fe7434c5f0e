/* c-solver [executor]
 * Solves -u'' + c u = 1 on a line from C, for two values of c on one pattern. */
#include <inttypes.h>
#include <rowan/rowan.h>
#include <stdio.h>

enum { points = 100 };

static int32_t offsets[points + 1], cols[3 * points];
static double values[3 * points], b[points], x[points];

static void discretise(double c) {
  int32_t k = 0;
  for (int32_t row = 0; row < points; ++row) {
    for (int32_t col = row - 1; col <= row + 1; ++col) {
      if (col < 0 || col >= points) continue;
      cols[k] = col;
      values[k++] = col == row ? 2 + c : -1;
    }
    offsets[row + 1] = k;
    b[row] = 1;
  }
}

static int solve(rowan_solver* solver) {
  rowan_result result;
  const int code = rowan_solver_solve(solver, b, x, &result);
  if (code == ROWAN_SUCCESS) {
    printf("%.3f in the middle, after %" PRId64 " iterations\n", x[points / 2], result.iterations);
  }
  return code;
}

int main(int argc, char** argv) {
  const char* const method = "{\"type\": \"cg\", \"preconditioner\": \"jacobi\"}";
  rowan_executor* executor = NULL;
  rowan_matrix* a = NULL;
  rowan_solver* solver = NULL;

  discretise(0);
  int code = rowan_executor_create(argc > 1 ? argv[1] : NULL, &executor);
  if (!code) {
    code = rowan_matrix_create_csr(executor, ROWAN_FLOAT64, ROWAN_INT32, 0, points, points, offsets,
                                   cols, values, &a);
  }
  if (!code) code = rowan_solver_create(a, method, &solver);
  if (!code) code = solve(solver);

  discretise(0.5);
  if (!code) code = rowan_matrix_set_values(a, values);
  if (!code) code = rowan_solver_update(solver, a);
  if (!code) code = solve(solver);

  if (code) fprintf(stderr, "%s\n", rowan_message());
  rowan_solver_destroy(solver);
  rowan_matrix_destroy(a);
  rowan_executor_destroy(executor);
  return code > ROWAN_NOT_CONVERGED ? 2 : code;
}
