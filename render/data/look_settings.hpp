#pragma once

#include <algorithm>

#include "compute/core/operation/parameter.hpp"
#include "render/data/shading.hpp"

// A view as a session stores it. A setting that makes no sense takes its default.
namespace warplight::render {

Settings to_settings(const DisplaySettings& look);
DisplaySettings look_from(const Settings& settings);

inline std::string text_setting(const Settings& settings, const char* key) {
  return settings.contains(key) ? settings.at(key) : "";
}

double number_setting(const Settings& settings, const char* key, double least, double most,
                      double otherwise);

/// `names` are in the order of the enum.
template <class Enum>
Enum choice_setting(const Settings& settings, const char* key,
                    std::span<const std::string_view> names) {
  return static_cast<Enum>((std::ranges::find(names, text_setting(settings, key)) - names.begin()) %
                           std::ssize(names));
}

}  // namespace warplight::render
