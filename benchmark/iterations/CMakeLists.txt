if(ROWAN_HAVE_EIGEN)
  rowan_add_program(rowan-eigen-idrs SOURCES eigen_idrs.cpp)
  target_link_libraries(rowan-eigen-idrs PRIVATE Eigen3::Eigen)
  # gcc 12 crashes on Eigen's headers with that warning on.
  target_compile_options(rowan-eigen-idrs PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-tags>)
  # It is slow to compile, and only compare.py runs it.
  set_property(TARGET rowan-eigen-idrs PROPERTY EXCLUDE_FROM_ALL ON)
endif()
