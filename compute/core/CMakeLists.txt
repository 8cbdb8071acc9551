pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
pkg_check_modules(lcms2 REQUIRED IMPORTED_TARGET lcms2)

warplight_library(core PUBLIC fmt::fmt Threads::Threads OpenMP::OpenMP_CXX
                  PRIVATE PkgConfig::icu PkgConfig::lcms2)
