# rowan_add_example(<name> [<argument>...]): builds <name>/<name>.cpp, which CTest then runs.
function(rowan_add_example name)
  rowan_add_program(${name} SOURCES ${name}/${name}.cpp)
  add_test(NAME example.${name} COMMAND ${name} ${ARGN})
  set_tests_properties(example.${name} PROPERTIES LABELS example)
endfunction()

rowan_add_example(custom-executor)
