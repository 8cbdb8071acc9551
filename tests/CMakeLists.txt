find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)
# Tests write their own inputs with these.
pkg_check_modules(writers REQUIRED hdf5 lcms2 libtiff-4 matio)
list(REMOVE_ITEM writers_INCLUDE_DIRS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
include(GoogleTest)

# The test programs share this library's precompiled header, so all take the same options.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0;-fPIC>")
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(warplight_test_support STATIC ${support_sources})
target_link_libraries(warplight_test_support PUBLIC warplight_shared GTest::gtest GTest::gmock
                      PRIVATE rapidcheck ZLIB::ZLIB ${writers_LINK_LIBRARIES})
set_source_files_properties(support/fixtures.cpp PROPERTIES COMPILE_DEFINITIONS
                            WARPLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(module avif heic jxl)
  if(NOT TARGET warplight_${module}_module)
    string(APPEND unbuilt .${module})
  endif()
endforeach()
set_source_files_properties(support/modules.cpp PROPERTIES COMPILE_DEFINITIONS WARPLIGHT_UNBUILT="${unbuilt}")
warplight_precompile(warplight_test_support gmock/gmock.h)

add_library(warplight_test_main STATIC support/main/main.cpp)
target_link_libraries(warplight_test_main PRIVATE warplight_shared GTest::gtest)

# What a sanitizer must know of the system's libraries goes into every program of its build.
foreach(sanitizer address thread)
  add_library(warplight_for_${sanitizer} OBJECT support/sanitizers/${sanitizer}.cpp)
  if(WARPLIGHT_SANITIZE MATCHES ${sanitizer})
    target_link_libraries(warplight PRIVATE warplight_for_${sanitizer})
    link_libraries(warplight_for_${sanitizer})
  endif()
endforeach()

# One test program for each folder here. It tests the product's folder of that name, if there is one.
function(warplight_test folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  warplight_targets_of(tested ${name})
  target_link_libraries(${name}_tests PRIVATE $<TARGET_NAME_IF_EXISTS:${tested}>
                        warplight_test_support ${ARGN})
  target_precompile_headers(${name}_tests REUSE_FROM warplight_test_support)
  set(properties TIMEOUT 600)
  # Windows on one screen share its focus and clipboard, and each makes the others redraw when it
  # closes. So tests that open one take turns.
  if(name MATCHES "desktop|presenter")
    list(APPEND properties RESOURCE_LOCK screen)
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
endfunction()

# A camera behind the system calls of Video4Linux, for the programs that load this first.
add_library(camera_stand_in SHARED support/camera/stand_in.cpp)

warplight_test(compute/core warplight_test_main)
warplight_test(compute/cuda warplight_test_main)
warplight_test(compute/io warplight_test_main nlohmann_json::nlohmann_json)
set_source_files_properties(compute/io/matlab_test.cpp PROPERTIES INCLUDE_DIRECTORIES
                            "${writers_INCLUDE_DIRS}")
warplight_test(compute/user warplight_test_main)
warplight_test(compute/ops warplight_test_main)
warplight_test(compute/engine warplight_test_main)
warplight_test(app/session warplight_test_main)
warplight_test(app/cli warplight_test_main nlohmann_json::nlohmann_json)
warplight_test(app/api warplight_test_main)
warplight_test(app/watch warplight_test_main)
warplight_test(fuzz warplight_test_main nlohmann_json::nlohmann_json)
if(WARPLIGHT_DESKTOP)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  warplight_test(render warplight_test_main)
  warplight_test(app/desktop Qt6::Test camera_stand_in)
  warplight_test(app/instruments warplight_test_main nlohmann_json::nlohmann_json)
  warplight_test(app/presenter warplight_test_main nlohmann_json::nlohmann_json)
  add_dependencies(desktop_tests warplight)
endif()

# One test for each file of a folder, under the system's Python.
function(warplight_python_tests folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file ${files})
    cmake_path(GET file STEM name)
    add_test(NAME ${folder}.${name} COMMAND /usr/bin/python3 -B -m unittest ${name}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
    set_tests_properties(${folder}.${name} PROPERTIES TIMEOUT 600
                         ENVIRONMENT "WARPLIGHT_PROGRAM=$<TARGET_FILE:warplight>;${ARGN}")
  endforeach()
endfunction()

# These set the program beside Debian's SciPy, scikit-image, scikit-learn, tifffile, nibabel, pydicom
# and ffmpeg.
warplight_python_tests(peers "WARPLIGHT_CAMERA_STAND_IN=$<TARGET_FILE:camera_stand_in>")

# These run `watch` on small Python programs, which send it records that were made on a GPU.
if(TARGET warplight_injection AND NOT WARPLIGHT_SANITIZE)
  add_library(cupti_stand_in SHARED watching/cupti_stand_in.cuda.cpp)
  set_target_properties(cupti_stand_in PROPERTIES OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR}
                        LIBRARY_OUTPUT_DIRECTORY stand_in)
  target_include_directories(cupti_stand_in SYSTEM PRIVATE "${WARPLIGHT_CUPTI}" ${CUDAToolkit_INCLUDE_DIRS})
  set(stand_in "WARPLIGHT_STAND_IN=$<TARGET_FILE:cupti_stand_in>")
endif()
warplight_python_tests(watching ${stand_in})

if(TARGET warplight_python)
  file(GLOB module_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file ${module_tests})
    cmake_path(GET file STEM name)
    add_test(NAME python.${name} COMMAND "${WARPLIGHT_PYTHON}" -B -m unittest ${name}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/python")
    set_tests_properties(python.${name} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
  # The module's types are checked in the build tree, which has the stubs of the operations too.
  file(GLOB typed_scripts CONFIGURE_DEPENDS ../benchmarks/*.py ../scripts/lint_support/*.py ../python/generate.py)
  add_test(NAME python.mypy WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${WARPLIGHT_PYTHON}" -m mypy --cache-dir "${PROJECT_BINARY_DIR}/mypy"
                   "${PROJECT_BINARY_DIR}/python/warplight" ${typed_scripts})
  add_test(NAME python.ruff WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${WARPLIGHT_PYTHON}" -m ruff check --no-cache benchmarks examples python scripts tests)
  set_tests_properties(python.test_live python.test_worked_jobs PROPERTIES RESOURCE_LOCK screen
                       DISABLED $<NOT:$<BOOL:${WARPLIGHT_DESKTOP}>>)
endif()
