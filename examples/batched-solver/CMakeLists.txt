# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(BatchedSolver LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(batched-solver batched-solver.cpp)
target_link_libraries(batched-solver PRIVATE rowan::rowan)
