if(WARPLIGHT_HAS_CUDA)
  set(runtime CUDA::cudart_static)
endif()
warplight_library(cuda LAYERS core PUBLIC ${runtime} PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(libraries/library.cpp PROPERTIES COMPILE_DEFINITIONS
                            WARPLIGHT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
if(WARPLIGHT_HAS_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
  set_source_files_properties(machine/inventory.cuda.cpp PROPERTIES COMPILE_DEFINITIONS
                              WARPLIGHT_ARCHITECTURES="${architectures}")
  find_path(WARPLIGHT_NVDEC ffnvcodec/dynlink_nvcuvid.h REQUIRED)
  # scripts/run fetches nvJPEG for a toolkit that lacks it. Without it, libjpeg does all the work.
  find_path(WARPLIGHT_NVJPEG nvjpeg.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
            "${PROJECT_SOURCE_DIR}/build/nvjpeg/nvidia/cu${CUDAToolkit_VERSION_MAJOR}/include"
            "${PROJECT_SOURCE_DIR}/build/nvjpeg/nvidia/nvjpeg/include")
  if(WARPLIGHT_NVJPEG)
    target_include_directories(warplight_cuda SYSTEM PRIVATE "${WARPLIGHT_NVJPEG}")
    set_property(SOURCE libraries/library.cpp APPEND PROPERTY COMPILE_DEFINITIONS
                 WARPLIGHT_NVJPEG_DIR="${WARPLIGHT_NVJPEG}/../lib")
  endif()
  # Some toolkits keep CUPTI apart, and some leave it out.
  find_path(WARPLIGHT_CUPTI cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
            "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include")
  if(WARPLIGHT_CUPTI)
    target_include_directories(warplight_cuda SYSTEM PRIVATE "${WARPLIGHT_CUPTI}")
  endif()
endif()
