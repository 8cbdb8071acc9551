warplight_library(user LAYERS core cuda assets PRIVATE ${CMAKE_DL_LIBS})
warplight_skip_optimisation(warplight_user)
