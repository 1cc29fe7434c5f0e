rowan_add_test(rowan-test-incomplete SOURCES factors.cpp rig.cpp)
target_link_libraries(rowan-test-incomplete PRIVATE rowan_test_support)
