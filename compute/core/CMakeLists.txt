warplight_library(core PUBLIC fmt::fmt Threads::Threads OpenMP::OpenMP_CXX)
