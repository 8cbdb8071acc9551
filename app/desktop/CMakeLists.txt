warplight_library(desktop LAYERS session render instruments PUBLIC Qt6::Widgets Qt6::OpenGL
                  PRECOMPILE QtWidgets)
warplight_skip_optimisation(warplight_desktop)
set_target_properties(warplight_desktop PROPERTIES AUTOMOC ON)
target_compile_definitions(warplight_desktop PUBLIC QT_NO_KEYWORDS)
