# Embeds the samples, shaders, font and kernel templates, so that the program needs no files beside
# it, and the source of the operations, so that it can show what it runs.

find_file(WARPLIGHT_FONT NAMES Inter-Regular.otf DejaVuSans.ttf REQUIRED
          PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter inter truetype/dejavu TTF)
find_file(WARPLIGHT_BOLD_FONT NAMES Inter-SemiBold.otf DejaVuSans-Bold.ttf REQUIRED
          PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter inter truetype/dejavu TTF)
find_file(WARPLIGHT_CODE_FONT NAMES DejaVuSansMono.ttf REQUIRED
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF)
file(GLOB files CONFIGURE_DEPENDS samples/*.png "${PROJECT_SOURCE_DIR}/shaders/*")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/templates/*"
     "${PROJECT_SOURCE_DIR}/compute/ops/*" "${PROJECT_SOURCE_DIR}/compute/cuda/*")
list(FILTER sources INCLUDE REGEX "\\.(cpp|hpp|cu|cuh)$")
list(APPEND files ${sources})

set(assembly ".section .rodata\n")
set(table "")
set(index 0)
foreach(file IN LISTS files ITEMS "${WARPLIGHT_FONT}" "${WARPLIGHT_BOLD_FONT}" "${WARPLIGHT_CODE_FONT}")
  cmake_path(GET file FILENAME name)
  if(file STREQUAL WARPLIGHT_FONT)
    set(name regular.font)
  elseif(file STREQUAL WARPLIGHT_BOLD_FONT)
    set(name bold.font)
  elseif(file STREQUAL WARPLIGHT_CODE_FONT)
    set(name code.font)
  elseif(file IN_LIST sources)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
  endif()
  math(EXPR index "${index} + 1")
  string(APPEND assembly "name${index}: .asciz \"${name}\"\n.balign 16\n"
                         "start${index}: .incbin \"${file}\"\nend${index}:\n")
  string(APPEND table ".quad name${index}, start${index}, end${index}\n")
endforeach()
file(CONFIGURE OUTPUT embedded.s CONTENT "${assembly}.section .data.rel.ro\n.balign 8
.global warplight_assets\nwarplight_assets:\n${table}.quad 0, 0, 0
.section .note.GNU-stack,\"\",%progbits\n")

add_library(warplight_assets STATIC assets.cpp "${CMAKE_CURRENT_BINARY_DIR}/embedded.s")
target_include_directories(warplight_assets PUBLIC "${PROJECT_SOURCE_DIR}")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded.s" PROPERTIES OBJECT_DEPENDS "${files}")
