# Debian's OpenCV modules come without CMake or pkg-config files unless all of them are installed.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(eigen REQUIRED eigen3)
find_library(XGBOOST xgboost REQUIRED)

warplight_library(ops LAYERS core cuda user PRIVATE ${OPENCV_CORE} ${OPENCV_IMGPROC} PkgConfig::openblas
                  ${XGBOOST} nlohmann_json::nlohmann_json PRECOMPILE opencv2/imgproc.hpp)
target_include_directories(warplight_ops SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
# Only these files need Eigen, whose templates take long to optimise. Eigen 3.4 loads a
# complex<float> as a double, which may be misaligned and is of another type.
set_source_files_properties(solver/direct/eigen.cpp sparse/matmul/eigen.cpp
                            sparse/reorder/minimum_degree.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "-O2;-fno-strict-aliasing;-fno-sanitize=alignment;-isystem;${eigen_INCLUDE_DIRS}")
# This one shows what fusing a multiplication with an addition changes.
set_source_files_properties(hardware/roundoff/roundoff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -ffp-contract=off)
# A layout is chaotic, so the CPU and the GPU must round alike to draw the same one.
set_source_files_properties(graph/layout/layout.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -ffp-contract=off)
# A fused chain must round as its steps do, and nvcc would merge other products in each kernel.
set_source_files_properties(graph/layout/kernels.cu tone/pointwise/kernels.cu PROPERTIES
                            COMPILE_OPTIONS --fmad=false)
# Nothing reads the floating-point flags, and keeping them right stops GCC from vectorising any
# loop that rounds and saturates.
target_compile_options(warplight_ops PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>")
