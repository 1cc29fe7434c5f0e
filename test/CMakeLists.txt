# One program for each layer, since each program carries every kernel.

add_library(rowan_test_support OBJECT support.cpp)
rowan_configure_target(rowan_test_support)
target_link_libraries(rowan_test_support PUBLIC rowan::rowan GTest::gtest)
target_compile_definitions(rowan_test_support PRIVATE
  "ROWAN_SHARED_DATA_DIR=\"${ROWAN_SHARED_DATA_DIR}\"")

add_subdirectory(io)
add_subdirectory(problems)
add_subdirectory(tools)
