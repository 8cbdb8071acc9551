# Compiler settings, and the function that declares each folder's target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# CMake 3.25 cannot ask nvcc for C++20, and would pass the C++ standard on to it.
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA17_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA17_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)

find_program(WARPLIGHT_CCACHE ccache)
if(WARPLIGHT_CCACHE)
  # ccache works with precompiled headers only when told to overlook what it cannot see in them.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${WARPLIGHT_CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${WARPLIGHT_CCACHE}")
endif()

set(cxx_options -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wnon-virtual-dtor -Wno-missing-field-initializers -fno-math-errno -ffunction-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC reports these, wrongly, for ordinary uses of std::string and std::vector.
  list(APPEND cxx_options -Wno-array-bounds -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)
endif()
set(cuda_options --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-Wshadow)
if(WARPLIGHT_LINE_INFO)
  list(INSERT cuda_options 1 -lineinfo)
endif()
if(WARPLIGHT_WERROR)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(WARPLIGHT_SANITIZE)
  list(APPEND cxx_options -O1 -g1 -fno-omit-frame-pointer -fsanitize=${WARPLIGHT_SANITIZE}
       -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WARPLIGHT_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
add_compile_definitions(WARPLIGHT_HAS_CUDA=$<BOOL:${WARPLIGHT_HAS_CUDA}>)
# Without CUDA nothing refers to the GPU variants, so the linker drops them, and with them their
# calls to kernels that were never compiled.
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
find_program(WARPLIGHT_MOLD mold)
if(WARPLIGHT_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Reading the standard headers takes most of a small file's compile time, so it is done once.
function(warplight_precompile target)
  set(headers algorithm array atomic chrono cmath complex deque filesystem functional map memory
      mutex numeric optional ranges set span stop_token string variant vector)
  foreach(header IN LISTS headers ITEMS fmt/core.h ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

# For code that spends no time to speak of: it compiles in a third of the time.
function(warplight_skip_optimisation target)
  target_compile_options(${target} PRIVATE "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O0>")
endfunction()

# These are the parts of libwarplight.so, which the program, Python and C all load. The optimised ones
# come first, since the linker keeps the first copy of each inline function.
set(WARPLIGHT_SHARED_PARTS core cuda engine ops io api assets user session cli)

# What a target links to use these folders of ours.
function(warplight_targets_of result)
  list(JOIN WARPLIGHT_SHARED_PARTS "|" parts)
  list(TRANSFORM ARGN REPLACE "^(${parts})$" shared)
  list(TRANSFORM ARGN PREPEND warplight_)
  list(REMOVE_DUPLICATES ARGN)
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# warplight_library(NAME [LAYERS layer...] [PUBLIC library...] [PRIVATE library...]
#                   [PRECOMPILE header...] [WITHOUT folder])
#
# Makes warplight_NAME from every source below the current folder, but for those in WITHOUT. LAYERS
# are the folders of ours that it may use. Files named *.cu and *.cuda.cpp need the toolkit, and
# *.nocuda.cpp stands in for them where there is none. *.sm90a.cu is compiled for Hopper alone, in
# every CUDA build.
function(warplight_library name)
  cmake_parse_arguments(arg "" WITHOUT "LAYERS;PUBLIC;PRIVATE;PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  if(arg_WITHOUT)
    file(GLOB_RECURSE others ${arg_WITHOUT}/*)
    list(REMOVE_ITEM sources ${others})
  endif()
  if(WARPLIGHT_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.nocuda\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "\\.(cu|cuda\\.cpp)$")
  endif()
  set(hopper_sources ${sources})
  list(FILTER hopper_sources INCLUDE REGEX "\\.sm90a\\.cu$")
  if(hopper_sources)
    list(REMOVE_ITEM sources ${hopper_sources})
    add_library(warplight_${name}_hopper OBJECT ${hopper_sources})
    set_target_properties(warplight_${name}_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(warplight_${name}_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)
    target_include_directories(warplight_${name}_hopper PRIVATE "${PROJECT_SOURCE_DIR}")
    list(APPEND sources $<TARGET_OBJECTS:warplight_${name}_hopper>)
  endif()
  if(name IN_LIST WARPLIGHT_SHARED_PARTS)
    list(TRANSFORM arg_LAYERS PREPEND warplight_)
  else()
    warplight_targets_of(arg_LAYERS ${arg_LAYERS})
    # A kernel is known only to the copy of the CUDA runtime that it is linked with.
    set(kernels ${sources})
    list(FILTER kernels INCLUDE REGEX "\\.cu$")
    if(kernels)
      list(REMOVE_ITEM sources ${kernels})
      target_sources(warplight_shared PRIVATE ${kernels})
    endif()
  endif()
  add_library(warplight_${name} STATIC ${sources})
  target_include_directories(warplight_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(warplight_${name} PUBLIC ${arg_LAYERS} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  warplight_precompile(warplight_${name} ${arg_PRECOMPILE})
  if(WARPLIGHT_UNITY)
    # At the end of the folder, when it is known which files have options of their own.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL warplight_unite warplight_${name})")
  endif()
endfunction()
