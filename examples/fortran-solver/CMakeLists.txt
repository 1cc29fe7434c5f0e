# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(FortranSolver LANGUAGES Fortran)

find_package(Rowan REQUIRED)

add_executable(fortran-solver "${Rowan_FORTRAN_MODULE}" fortran-solver.f90)
target_link_libraries(fortran-solver PRIVATE rowan::rowan)
