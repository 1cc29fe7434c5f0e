# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(Multigrid LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(multigrid multigrid.cpp)
target_link_libraries(multigrid PRIVATE rowan::rowan)
