rowan_add_layer(drivers adjoint_methods.cpp polynomial.cpp rig.cpp wrappers.cpp)
