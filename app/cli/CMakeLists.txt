find_package(CLI11 REQUIRED)
warplight_library(cli LAYERS session PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
                  PRECOMPILE nlohmann/json.hpp)
warplight_skip_optimisation(warplight_cli)
set_source_files_properties(options.cpp help/manual.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPLIGHT_VERSION="${PROJECT_VERSION}")
