# Libraries that several folders use. One that a single folder uses is found in that folder.
# scripts/packages.txt names their Debian packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(WARPLIGHT_DESKTOP)
  find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGL)
  pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
endif()
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
