rowan_add_test(rowan-test-io SOURCES binary.cpp files.cpp harwell_boeing.cpp output.cpp read.cpp
  shared_data.cpp write.cpp)
# A shared library does not export the checksum, which tests need to make faulty files.
if(BUILD_SHARED_LIBS)
  target_sources(rowan-test-io PRIVATE "${PROJECT_SOURCE_DIR}/core/io/checksum.cpp")
endif()
target_link_libraries(rowan-test-io PRIVATE rowan_test_support Threads::Threads)
if(ROWAN_HAVE_ZLIB)
  # zlib's own file functions check Rowan's gzip streams.
  target_link_libraries(rowan-test-io PRIVATE ZLIB::ZLIB)
  target_compile_definitions(rowan-test-io PRIVATE ROWAN_TEST_ZLIB)
endif()
