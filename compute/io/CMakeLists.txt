pkg_check_modules(codecs REQUIRED IMPORTED_TARGET
                  libdeflate libjpeg libpng libtiff-4 libwebp libwebpdemux libwebpmux matio
                  OpenEXR pugixml zlib)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

warplight_library(io LAYERS core PRIVATE PkgConfig::codecs PkgConfig::stb)
target_include_directories(warplight_io SYSTEM PRIVATE "${FAST_FLOAT_INCLUDE_DIR}")
target_compile_definitions(warplight_io PRIVATE ZLIB_CONST)
