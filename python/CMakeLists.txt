# The extension module, for `pip install .`
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(rowan_python NB_SUPPRESS_WARNINGS module.cpp solver.cpp)
rowan_configure_target(rowan_python)
target_link_libraries(rowan_python PRIVATE rowan::rowan)
foreach(backend OMP CUDA)
  if(ROWAN_HAVE_${backend})
    target_compile_definitions(rowan_python PRIVATE ROWAN_HAVE_${backend})
  endif()
endforeach()
set_property(TARGET rowan_python PROPERTY OUTPUT_NAME _core)
install(TARGETS rowan_python LIBRARY DESTINATION rowan COMPONENT python)
