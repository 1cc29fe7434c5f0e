rowan_add_layer(krylov failing.cpp harness.cpp solving.cpp)
