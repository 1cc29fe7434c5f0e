set(sources
  binary_header.cpp
  binary_read.cpp
  binary_write.cpp
  checksum.cpp
  fortran.cpp
  gzip.cpp
  harwell_boeing.cpp
  input.cpp
  matrix_market_header.cpp
  matrix_market_read.cpp
  matrix_market_write.cpp
  number.cpp
  output.cpp
  read.cpp
  system.cpp
  text.cpp)
target_sources(rowan_core PRIVATE ${sources})

# gcc 12 sees an overlap that is not there in `":" + std::string`, in FileError's constructor.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  set_source_files_properties(${sources} TARGET_DIRECTORY rowan_core
    PROPERTIES COMPILE_OPTIONS -Wno-restrict)
endif()
