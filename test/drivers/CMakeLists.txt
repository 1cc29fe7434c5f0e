rowan_add_layer(drivers adjoint_methods.cpp executors.cpp polynomial.cpp rig.cpp wrappers.cpp)
