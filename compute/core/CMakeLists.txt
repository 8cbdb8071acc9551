pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)

warplight_library(core PUBLIC fmt::fmt Threads::Threads OpenMP::OpenMP_CXX PRIVATE PkgConfig::icu)
