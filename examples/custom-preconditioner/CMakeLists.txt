# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(CustomPreconditioner LANGUAGES CXX)

find_package(Rowan REQUIRED)

add_executable(custom-preconditioner custom-preconditioner.cpp)
target_link_libraries(custom-preconditioner PRIVATE rowan::rowan)
