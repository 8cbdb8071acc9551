pkg_check_modules(codecs REQUIRED IMPORTED_TARGET
                  icu-uc libdeflate libjpeg libpng libtiff-4 libwebp libwebpdemux libwebpmux libzip
                  matio OpenEXR pugixml zlib)

warplight_library(io LAYERS core PRIVATE PkgConfig::codecs PkgConfig::stb
                  nlohmann_json::nlohmann_json WITHOUT modules)
target_compile_definitions(warplight_io PRIVATE ZLIB_CONST)

# The readers of rare formats are opened on first use, from lib/warplight beside or above the program.
target_link_libraries(warplight_io PRIVATE ${CMAKE_DL_LIBS})

function(warplight_module name)
  if(ARGN)
    pkg_check_modules(${name} IMPORTED_TARGET ${ARGN})
    if(NOT ${name}_FOUND)
      return()
    endif()
    set(libraries PkgConfig::${name})
  endif()
  add_library(warplight_${name}_module MODULE modules/${name}.cpp)
  set_target_properties(warplight_${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/warplight")
  target_include_directories(warplight_${name}_module PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
  target_link_libraries(warplight_${name}_module PRIVATE ${libraries})
  add_dependencies(warplight_io warplight_${name}_module)
endfunction()

warplight_module(avif libavif>=0.11)
warplight_module(jxl libjxl libjxl_threads)
warplight_module(raw REQUIRED libraw_r)
# Debian's libheif links x265, which is GPL, so nothing else may need this one.
warplight_module(heic libheif>=1.13)

# GDCM and the NIfTI library come with no pkg-config files.
find_path(GDCM_INCLUDE_DIR gdcmImageReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.2 REQUIRED)
warplight_module(dicom)
target_include_directories(warplight_dicom_module SYSTEM PRIVATE "${GDCM_INCLUDE_DIR}")
target_link_libraries(warplight_dicom_module PRIVATE gdcmMSFF gdcmDSED gdcmCommon)

find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
target_include_directories(warplight_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(warplight_io PRIVATE nifti2)

pkg_check_modules(hdf5 REQUIRED hdf5)
target_link_libraries(warplight_io PRIVATE ${hdf5_LINK_LIBRARIES})
set_source_files_properties(matrix/matlab_hdf5.cpp PROPERTIES INCLUDE_DIRECTORIES "${hdf5_INCLUDE_DIRS}")
