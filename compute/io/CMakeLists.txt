warplight_library(io LAYERS core)
