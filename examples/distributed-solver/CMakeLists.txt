# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(DistributedSolver LANGUAGES CXX)

find_package(Rowan REQUIRED COMPONENTS rowan mpi)

add_executable(distributed-solver distributed-solver.cpp)
target_link_libraries(distributed-solver PRIVATE rowan::rowan rowan::mpi)
