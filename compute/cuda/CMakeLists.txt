if(WARPLIGHT_HAS_CUDA)
  set(runtime CUDA::cudart_static)
endif()
warplight_library(cuda LAYERS core PUBLIC ${runtime} PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(library.cpp PROPERTIES COMPILE_DEFINITIONS
                            WARPLIGHT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
