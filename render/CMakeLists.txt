warplight_library(render LAYERS core cuda assets PRIVATE PkgConfig::epoxy PkgConfig::imgui)
