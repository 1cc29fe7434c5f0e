# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(PreconditionedSolver LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(preconditioned-solver preconditioned-solver.cpp)
target_link_libraries(preconditioned-solver PRIVATE rowan::rowan)
