rowan_add_program(rowan-time-read SOURCES time_read.cpp)
