# What `cmake --install` puts in place, and the Debian package that CPack makes of it.

include(GNUInstallDirs)
set(share "${CMAKE_INSTALL_DATADIR}")

# The manual page comes from the same declarations as --help.
add_custom_command(OUTPUT warplight.1.gz DEPENDS warplight VERBATIM
                   COMMAND $<TARGET_FILE:warplight> --manual > warplight.1
                   COMMAND gzip -9nf warplight.1)
add_custom_target(manual_page ALL DEPENDS warplight.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
# A wheel takes only these parts. They find each other by their places beside bin and lib, whatever
# the system calls its libraries' folder.
set(engine main)
if(SKBUILD)
  set(engine engine)
endif()
set_target_properties(warplight PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS warplight DESTINATION bin COMPONENT ${engine})
install(TARGETS warplight_shared DESTINATION lib COMPONENT ${engine})
foreach(module avif dicom jxl raw)
  if(TARGET warplight_${module}_module)
    install(TARGETS warplight_${module}_module DESTINATION lib/warplight COMPONENT ${engine})
  endif()
endforeach()
if(TARGET warplight_heic_module AND NOT SKBUILD)
  install(TARGETS warplight_heic_module DESTINATION lib/warplight COMPONENT heic)
endif()
if(TARGET warplight_injection)
  install(TARGETS warplight_injection DESTINATION lib/warplight COMPONENT ${engine})
endif()
install(DIRECTORY ../include/ DESTINATION include COMPONENT ${engine})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(warplightConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES warplightConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/warplightConfigVersion.cmake"
        DESTINATION lib/cmake/warplight COMPONENT ${engine})

install(FILES "${CMAKE_CURRENT_BINARY_DIR}/warplight.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES completion/warplight.bash DESTINATION "${share}/bash-completion/completions" RENAME warplight)
install(FILES completion/warplight.zsh DESTINATION "${share}/zsh/vendor-completions" RENAME _warplight)
install(FILES completion/warplight.fish DESTINATION "${share}/fish/vendor_completions.d")
install(DIRECTORY ../docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES ../assets/samples/CREDITS.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/assets/samples")
if(WARPLIGHT_DESKTOP)
  install(FILES warplight.desktop DESTINATION "${share}/applications")
  install(FILES warplight.svg DESTINATION "${share}/icons/hicolor/scalable/apps")
  install(FILES warplight.xml DESTINATION "${share}/mime/packages")
endif()

# What is compiled into the program travels with its own licence.
file(READ ../LICENSE licence)
configure_file(copyright.in copyright @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
foreach(package fonts-dejavu-core fonts-inter libcli11-dev libeigen3-dev libffmpeg-nvenc-dev libimgui-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
          DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences" RENAME ${package})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Warplight project <nobody@warplight.invalid>" CACHE STRING
    "The package's maintainer: Name <address>")

# Debian wants a changelog of its own form, and the licence, in each package.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(changelog "${CMAKE_CURRENT_BINARY_DIR}/changelog")
configure_file(changelog.in "${changelog}" @ONLY)
execute_process(COMMAND gzip -9nf "${changelog}" COMMAND_ERROR_IS_FATAL ANY)
install(FILES "${changelog}.gz" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
if(TARGET warplight_heic_module AND NOT SKBUILD)
  install(FILES "${changelog}.gz" "${CMAKE_CURRENT_BINARY_DIR}/copyright"
          DESTINATION "${CMAKE_INSTALL_DOCDIR}-heic" COMPONENT heic)
endif()

set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_SOURCE_DIR}/triggers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU workbench for images and matrices")
set(CPACK_DEBIAN_MAIN_DESCRIPTION
"Warplight chains operations on an image, a matrix, a table or a graph, and
shows the result and the time of every CUDA kernel beside that of the CPU.
Without an NVIDIA card or its driver, everything runs on the CPU.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# dpkg-shlibdeps finds what is linked. Named here is what is opened or started later.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(WARPLIGHT_DESKTOP)
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "qt6-qpa-plugins, libgl1")
endif()
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "ffmpeg, g++, libdlpack-dev, libgl1-mesa-dri")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS warplight-heic)
if(WARPLIGHT_HAS_CUDA)
  string(APPEND CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS
         ", cuda-drivers | nvidia-driver, cuda-libraries-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR}")
endif()

# Debian's libheif links x265, which is GPL, so the HEIC module is a package of its own.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME warplight)
set(CPACK_DEBIAN_HEIC_PACKAGE_DEPENDS "warplight (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_HEIC_DESCRIPTION "This module lets Warplight read HEIC photographs.")
include(CPack)
