# Everything but main(), so that the tests can run the command in process.
add_library(rowan_cli_parts STATIC
  command.cpp
  convert.cpp
  executors.cpp
  format.cpp
  generate.cpp
  info.cpp
  inspect.cpp
  methods.cpp
  parse.cpp
  progress.cpp
  solve.cpp
  solve_files.cpp
  solve_report.cpp
  svg.cpp
  system.cpp)
rowan_configure_target(rowan_cli_parts)
rowan_unite(rowan_cli_parts)
target_link_libraries(rowan_cli_parts PUBLIC rowan::rowan
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_property(SOURCE command.cpp PROPERTY COMPILE_DEFINITIONS "ROWAN_VERSION=\"${PROJECT_VERSION}\"")

# Optimising the flags and the JSON would take longer than all the rest, and gain nothing.
set_source_files_properties(command.cpp info.cpp methods.cpp solve_report.cpp PROPERTIES
  COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/Od,-O0>")

rowan_optimize_less(rowan_cli_parts 1 "^(convert|executors|format|generate|parse|solve|solve_files|svg|system)\\.")

rowan_add_program(rowan_cli INSTALL OUTPUT_NAME rowan SOURCES main.cpp)
target_link_libraries(rowan_cli PRIVATE rowan_cli_parts)
