warplight_library(session LAYERS core cuda io ops engine PRIVATE nlohmann_json::nlohmann_json)
warplight_skip_optimisation(warplight_session)
