# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(MixedPrecisionRefinement LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(mixed-precision-refinement mixed-precision-refinement.cpp)
target_link_libraries(mixed-precision-refinement PRIVATE rowan::rowan)
