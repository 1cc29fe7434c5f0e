! Rowan's C interface for Fortran 2018. rowan.h describes it. Compile this file with the program.
!
! Handles are type(c_ptr), and a string ends with c_null_char.
module rowan
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_pointer, c_int, c_int64_t, &
    c_null_char, c_ptr
  implicit none
  private :: c_char, c_double, c_f_pointer, c_int, c_int64_t, c_null_char, c_ptr

  integer(c_int), parameter :: ROWAN_SUCCESS = 0, ROWAN_NOT_CONVERGED = 1, ROWAN_ERROR = 2, &
    ROWAN_ARGUMENT_ERROR = 3, ROWAN_DIMENSION_ERROR = 4, ROWAN_MEMORY_SPACE_ERROR = 5, &
    ROWAN_OVERFLOW_ERROR = 6, ROWAN_ALLOCATION_ERROR = 7, ROWAN_UNSUPPORTED_ERROR = 8, &
    ROWAN_DEVICE_ERROR = 9, ROWAN_NUMERICAL_ERROR = 10, ROWAN_FILE_ERROR = 11
  integer(c_int), parameter :: ROWAN_FLOAT32 = 1, ROWAN_FLOAT64 = 2, ROWAN_COMPLEX64 = 3, &
    ROWAN_COMPLEX128 = 4
  integer(c_int), parameter :: ROWAN_INT32 = 32, ROWAN_INT64 = 64
  integer(c_int), parameter :: ROWAN_STATUS_CONVERGED = 0, ROWAN_STATUS_MAX_ITERATIONS = 1, &
    ROWAN_STATUS_TIME_LIMIT = 2, ROWAN_STATUS_STAGNATED = 3, ROWAN_STATUS_DIVERGED = 4, &
    ROWAN_STATUS_INDEFINITE = 5, ROWAN_STATUS_BREAKDOWN = 6, ROWAN_STATUS_NOT_FINITE = 7, &
    ROWAN_STATUS_CANCELLED = 8, ROWAN_STATUS_LEAST_SQUARES = 9

  type, bind(c) :: rowan_result
    integer(c_int) :: status
    integer(c_int64_t) :: iterations
    real(c_double) :: residual, relative_residual
  end type

  interface
    integer(c_int) function rowan_executor_create(name, executor) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: executor
    end function

    subroutine rowan_executor_destroy(executor) bind(c)
      import
      type(c_ptr), value :: executor
    end subroutine

    integer(c_int) function rowan_matrix_create_csr(executor, value_type, index_type, base, rows, &
        cols, row_offsets, col_indices, values, matrix) bind(c)
      import
      type(c_ptr), value :: executor
      integer(c_int), value :: value_type, index_type, base
      integer(c_int64_t), value :: rows, cols
      type(*), intent(in) :: row_offsets(*), col_indices(*), values(*)
      type(c_ptr), intent(out) :: matrix
    end function

    integer(c_int) function rowan_matrix_read(executor, value_type, path, matrix) bind(c)
      import
      type(c_ptr), value :: executor
      integer(c_int), value :: value_type
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: matrix
    end function

    integer(c_int) function rowan_matrix_sizes(matrix, rows, cols, entries) bind(c)
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t), intent(out), optional :: rows, cols, entries
    end function

    integer(c_int) function rowan_matrix_set_values(matrix, values) bind(c)
      import
      type(c_ptr), value :: matrix
      type(*), intent(in) :: values(*)
    end function

    integer(c_int) function rowan_matrix_apply(matrix, x, y) bind(c)
      import
      type(c_ptr), value :: matrix
      type(*), intent(in) :: x(*)
      type(*) :: y(*)
    end function

    subroutine rowan_matrix_destroy(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine

    integer(c_int) function rowan_solver_create(matrix, configuration, solver) bind(c)
      import
      type(c_ptr), value :: matrix
      character(kind=c_char), intent(in) :: configuration(*)
      type(c_ptr), intent(out) :: solver
    end function

    integer(c_int) function rowan_solver_update(solver, matrix) bind(c)
      import
      type(c_ptr), value :: solver, matrix
    end function

    integer(c_int) function rowan_solver_solve(solver, b, x, result) bind(c)
      import
      type(c_ptr), value :: solver
      type(*), intent(in) :: b(*)
      type(*) :: x(*)
      type(rowan_result), intent(inout), optional :: result
    end function

    subroutine rowan_solver_destroy(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
  end interface

contains

  ! rowan_message, as a Fortran string.
  function rowan_last_message() result(text)
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      type(c_ptr) function rowan_message() bind(c)
        import
      end function
    end interface

    call c_f_pointer(rowan_message(), letters, [huge(0)])
    text = ""
    do while (letters(len(text) + 1) /= c_null_char)
      text = text // letters(len(text) + 1)
    end do
  end function
end module
