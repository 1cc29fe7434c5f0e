# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(CSolver LANGUAGES C)

find_package(Rowan REQUIRED)

add_executable(c-solver c-solver.c)
target_link_libraries(c-solver PRIVATE rowan::rowan)
