/* Rowan's interface for C99, and for whatever can call C. rowan.f90 declares it for Fortran.
 *
 * Every array lies in host memory, whatever the executor, and none is referred to after a call.
 * A function that fails changes none of its arguments, except that a new handle is set to NULL.
 * Handles may be destroyed in any order. Each serves one thread at a time. */
#ifndef ROWAN_ROWAN_H
#define ROWAN_ROWAN_H

#include <stdint.h>

#if defined(_WIN32) && defined(ROWAN_BUILDING_SHARED)
#define ROWAN_C_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ROWAN_C_API __attribute__((visibility("default")))
#else
#define ROWAN_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */

/** What a function returns. The errors are those of <rowan/error.hpp>. The list may grow. */
enum {
  ROWAN_SUCCESS = 0,
  /** The solve ran, and x is its best attempt. The result says why it ended. */
  ROWAN_NOT_CONVERGED = 1,
  /** Any error that is none of the following. */
  ROWAN_ERROR = 2,
  ROWAN_ARGUMENT_ERROR = 3,
  ROWAN_DIMENSION_ERROR = 4,
  ROWAN_MEMORY_SPACE_ERROR = 5,
  ROWAN_OVERFLOW_ERROR = 6,
  ROWAN_ALLOCATION_ERROR = 7,
  ROWAN_UNSUPPORTED_ERROR = 8,
  ROWAN_DEVICE_ERROR = 9,
  ROWAN_NUMERICAL_ERROR = 10,
  ROWAN_FILE_ERROR = 11
};

/** The types of values. A complex number is its real part and then its imaginary part. */
enum { ROWAN_FLOAT32 = 1, ROWAN_FLOAT64 = 2, ROWAN_COMPLEX64 = 3, ROWAN_COMPLEX128 = 4 };

/** The types of indices. */
enum { ROWAN_INT32 = 32, ROWAN_INT64 = 64 };

/** Why a solve ended, as rowan::Status. The list may grow. */
enum {
  ROWAN_STATUS_CONVERGED = 0,
  ROWAN_STATUS_MAX_ITERATIONS = 1,
  ROWAN_STATUS_TIME_LIMIT = 2,
  ROWAN_STATUS_STAGNATED = 3,
  ROWAN_STATUS_DIVERGED = 4,
  ROWAN_STATUS_INDEFINITE = 5,
  ROWAN_STATUS_BREAKDOWN = 6,
  ROWAN_STATUS_NOT_FINITE = 7,
  ROWAN_STATUS_CANCELLED = 8,
  ROWAN_STATUS_LEAST_SQUARES = 9
};

/** The outcome of a solve. The residuals are recomputed from the returned x. It will not grow. */
typedef struct rowan_result {
  int status;
  int64_t iterations;
  double residual;
  double relative_residual;
} rowan_result;

typedef struct rowan_executor rowan_executor;
typedef struct rowan_matrix rowan_matrix;
typedef struct rowan_solver rowan_solver;

/* NOLINTEND(modernize-use-using) */

/** Why this thread's last call did not succeed; empty if it did. It lasts until the next call that
 * returns a code. */
ROWAN_C_API const char* rowan_message(void);

/** `name` is "reference", "omp" or "cuda". NULL or "" takes the best one present. */
ROWAN_C_API int rowan_executor_create(const char* name, rowan_executor** executor);

/** Like the other two, it does nothing with NULL. */
ROWAN_C_API void rowan_executor_destroy(rowan_executor* executor);

/** A copy of a matrix in compressed sparse row form. Offsets and columns count from `base`, which
 * is 0 or 1. A row's columns may come in any order, and duplicates are summed. Its sizes and
 * entries must number fewer than 2^31. */
ROWAN_C_API int rowan_matrix_create_csr(const rowan_executor* executor, int value_type,
                                        int index_type, int base, int64_t rows, int64_t cols,
                                        const void* row_offsets, const void* col_indices,
                                        const void* values, rowan_matrix** matrix);

/** Reads any file that rowan::read_csr does. */
ROWAN_C_API int rowan_matrix_read(const rowan_executor* executor, int value_type, const char* path,
                                  rowan_matrix** matrix);

/** `entries` is the number of values that rowan_matrix_set_values takes. Any output may be NULL. */
ROWAN_C_API int rowan_matrix_sizes(const rowan_matrix* matrix, int64_t* rows, int64_t* cols,
                                   int64_t* entries);

/** Takes new values, in the order in which they were first given; for a file, row by row. Call
 * rowan_solver_update afterwards. */
ROWAN_C_API int rowan_matrix_set_values(rowan_matrix* matrix, const void* values);

/** y = A x. */
ROWAN_C_API int rowan_matrix_apply(const rowan_matrix* matrix, const void* x, void* y);

ROWAN_C_API void rowan_matrix_destroy(rowan_matrix* matrix);

/** Sets up the method that a JSON configuration describes, or a name such as "lu". With NULL or "",
 * Rowan chooses. */
ROWAN_C_API int rowan_solver_create(const rowan_matrix* matrix, const char* configuration,
                                    rowan_solver** solver);

/** Takes the matrix's new values, or another matrix of the same pattern and type. */
ROWAN_C_API int rowan_solver_update(rowan_solver* solver, const rowan_matrix* matrix);

/** Solves A x = b, starting from x. Returns ROWAN_SUCCESS only if it has converged, or has found
 * the least-squares solution for a matrix that is not square. `result` may be NULL, and is written
 * unless there is an error. */
ROWAN_C_API int rowan_solver_solve(rowan_solver* solver, const void* b, void* x,
                                   rowan_result* result);

ROWAN_C_API void rowan_solver_destroy(rowan_solver* solver);

#ifdef __cplusplus
}
#endif

#endif
