pkg_check_modules(glfw REQUIRED IMPORTED_TARGET glfw3)
warplight_library(presenter LAYERS session render instruments
                  PRIVATE PkgConfig::epoxy PkgConfig::imgui PkgConfig::glfw nlohmann_json::nlohmann_json)
warplight_skip_optimisation(warplight_presenter)
target_compile_definitions(warplight_presenter PRIVATE GLFW_INCLUDE_NONE)
