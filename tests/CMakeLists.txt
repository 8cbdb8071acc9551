find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(warplight_test_support STATIC ${support_sources})
target_link_libraries(warplight_test_support PUBLIC warplight_core GTest::gtest GTest::gmock)
target_compile_definitions(warplight_test_support PRIVATE WARPLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One test program for each folder of the product, made from the folder of the same name here.
function(warplight_test folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE warplight_${name} warplight_test_support ${ARGN})
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

warplight_test(compute/core GTest::gtest_main)
warplight_test(compute/io GTest::gtest_main nlohmann_json::nlohmann_json)
