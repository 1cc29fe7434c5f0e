! fortran-solver [executor]
! Solves -u'' + c u = 1 on a line from Fortran, for two values of c, with indices that count from 1.
program fortran_solver
  use, intrinsic :: iso_c_binding
  use rowan
  implicit none

  integer(c_int64_t), parameter :: points = 100
  integer(c_int32_t) :: offsets(points + 1), cols(3 * points)
  real(c_double) :: values(3 * points), b(points) = 1, x(points) = 0
  type(c_ptr) :: executor, a, solver
  character(32) :: name

  call get_command_argument(1, name)
  call check(rowan_executor_create(trim(name) // c_null_char, executor))
  call discretise(0d0)
  call check(rowan_matrix_create_csr(executor, ROWAN_FLOAT64, ROWAN_INT32, 1, points, points, &
                                     offsets, cols, values, a))
  call check(rowan_solver_create(a, '{"type": "cg", "preconditioner": "jacobi"}' // c_null_char, &
                                 solver))
  call solve()

  call discretise(0.5d0)
  call check(rowan_matrix_set_values(a, values))
  call check(rowan_solver_update(solver, a))
  call solve()

  call rowan_solver_destroy(solver)
  call rowan_matrix_destroy(a)
  call rowan_executor_destroy(executor)

contains

  subroutine discretise(c)
    real(c_double), intent(in) :: c
    integer :: row, col, k

    k = 1
    do row = 1, points
      offsets(row) = k
      do col = max(row - 1, 1), min(row + 1, int(points))
        cols(k) = col
        values(k) = merge(2 + c, -1d0, col == row)
        k = k + 1
      end do
    end do
    offsets(points + 1) = k
  end subroutine

  subroutine solve()
    type(rowan_result) :: result

    call check(rowan_solver_solve(solver, b, x, result))
    print '(f0.3, a, i0, a)', x(points / 2 + 1), " in the middle, after ", result%iterations, &
      " iterations"
  end subroutine

  subroutine check(code)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int), intent(in) :: code

    if (code == ROWAN_SUCCESS) return
    write (error_unit, '(a)') rowan_last_message()
    if (code == ROWAN_NOT_CONVERGED) stop 1
    stop 2
  end subroutine
end program
