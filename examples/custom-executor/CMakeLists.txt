# A project of its own, which builds against an installed Rowan.
cmake_minimum_required(VERSION 3.22)
project(CustomExecutor LANGUAGES CXX)

find_package(Rowan REQUIRED COMPONENTS reference)

add_executable(custom-executor custom-executor.cpp)
target_link_libraries(custom-executor PRIVATE rowan::reference)
