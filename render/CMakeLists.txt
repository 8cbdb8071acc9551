pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
warplight_library(render LAYERS core cuda assets PRIVATE PkgConfig::epoxy PkgConfig::imgui)
