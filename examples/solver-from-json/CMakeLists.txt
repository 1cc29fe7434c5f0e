# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(SolverFromJson LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(solver-from-json solver-from-json.cpp)
target_link_libraries(solver-from-json PRIVATE rowan::rowan)
