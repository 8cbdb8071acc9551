warplight_library(session LAYERS core cuda io user ops engine assets PRIVATE nlohmann_json::nlohmann_json)
warplight_skip_optimisation(warplight_session)
set_source_files_properties(samples.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
