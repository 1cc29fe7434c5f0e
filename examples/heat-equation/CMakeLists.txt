# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(HeatEquation LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(heat-equation heat-equation.cpp)
target_link_libraries(heat-equation PRIVATE rowan::rowan)
