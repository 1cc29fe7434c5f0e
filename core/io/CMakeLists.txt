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
