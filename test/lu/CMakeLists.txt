rowan_add_layer(lu ../cholesky/cases.cpp lu.cpp matching.cpp)
