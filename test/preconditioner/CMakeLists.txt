rowan_add_layer(preconditioner methods.cpp multigrid.cpp profile.cpp rig.cpp toolbox.cpp)
if(BUILD_SHARED_LIBS)
  target_compile_definitions(rowan-test-preconditioner PRIVATE ROWAN_TEST_SHARED)
endif()
