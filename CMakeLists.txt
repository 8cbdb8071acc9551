cmake_minimum_required(VERSION 3.25)
project(warplight VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Run CUDA kernels on images and matrices, and see what each one costs")

set(WARPLIGHT_CUDA AUTO CACHE STRING "Build the GPU variants: AUTO, ON or OFF")
set_property(CACHE WARPLIGHT_CUDA PROPERTY STRINGS AUTO ON OFF)
set(WARPLIGHT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
option(WARPLIGHT_WERROR "Treat warnings as errors" OFF)
option(WARPLIGHT_DESKTOP "Build the window; without it, only the command line" ON)
option(WARPLIGHT_TESTS "Build the tests" ON)

include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(compute/core)
add_subdirectory(compute/cuda)
add_subdirectory(compute/io)
add_subdirectory(compute/ops)
add_subdirectory(compute/engine)
add_subdirectory(app/session)
add_subdirectory(app/cli)

add_executable(warplight app/main.cpp)
target_link_libraries(warplight PRIVATE warplight_cli)

if(WARPLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
