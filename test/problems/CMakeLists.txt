rowan_add_test(rowan-test-problems SOURCES diffusion.cpp elasticity.cpp)
target_link_libraries(rowan-test-problems PRIVATE rowan_test_support)
