warplight_library(engine LAYERS core cuda)
