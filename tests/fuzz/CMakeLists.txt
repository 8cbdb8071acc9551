# The fuzzer, as a project of its own: libFuzzer needs Clang, and the parsers need little of the
# product. scripts/fuzz builds it.

cmake_minimum_required(VERSION 3.25)
project(warplight_fuzzer LANGUAGES C CXX)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")

set(WARPLIGHT_SANITIZE address,undefined)
include("${root}/cmake/Targets.cmake")
include("${root}/cmake/Dependencies.cmake")
# GCC defines this macro by itself, and it stops the reuse of memory from hiding overruns.
add_compile_definitions(__SANITIZE_ADDRESS__ _GLIBCXX_ASSERTIONS)
add_compile_options(-fsanitize=fuzzer-no-link,float-cast-overflow -fno-sanitize-recover=all)
include_directories("${root}")

add_subdirectory("${root}/compute/core" core)
add_subdirectory("${root}/compute/io" io)

set(parsers app/session/flag_values app/session/json_document app/session/session_json
    app/session/source_options app/session/talk_json
    compute/ops/table/column_names compute/ops/table/words
    compute/ops/table/rows/clause compute/user/address_checks
    compute/user/diagnostics compute/user/program compute/user/ptx compute/user/tokens
    tests/support/file_builders)
list(TRANSFORM parsers REPLACE ".+" "${root}\\0.cpp")
file(GLOB harness CONFIGURE_DEPENDS *.cpp)
list(FILTER harness EXCLUDE REGEX "_test\\.cpp$")

find_package(ZLIB REQUIRED)
add_executable(fuzzer ${harness} ${parsers})
target_link_libraries(fuzzer PRIVATE warplight_io nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
warplight_precompile(fuzzer)
