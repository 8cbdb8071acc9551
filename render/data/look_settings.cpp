#include "render/data/look_settings.hpp"

#include <fmt/format.h>

#include "compute/core/text/text.hpp"

namespace warplight::render {
namespace {

constexpr std::array<std::string_view, 4> kContrasts = {"automatic", "type", "extent", "robust"};
constexpr std::array<std::string_view, 3> kSpacings = {"automatic", "linear", "logarithmic"};
constexpr std::array<std::string_view, 5> kColourMaps = {"automatic", "grey", "viridis", "inferno",
                                                         "diverging"};

}  // namespace

double number_setting(const Settings& settings, const char* key, double least, double most,
                      double otherwise) {
  const double value = parse_number(text_setting(settings, key)).value_or(otherwise);
  return value >= least && value <= most ? value : otherwise;
}

Settings to_settings(const DisplaySettings& look) {
  const auto name = [](const auto& names, auto value) {
    return std::string(names.at(static_cast<std::size_t>(value)));
  };
  return {{"channel", fmt::to_string(look.channel)},
          {"exposure", fmt::to_string(look.exposure)},
          {"contrast", name(kContrasts, look.contrast)},
          {"scale", name(kSpacings, look.spacing)},
          {"colour_map", name(kColourMaps, look.colour_map)}};
}

DisplaySettings look_from(const Settings& settings) {
  return {static_cast<int>(number_setting(settings, "channel", -1, 3, -1)),
          number_setting(settings, "exposure", -40, 40, 0),
          choice_setting<Contrast>(settings, "contrast", kContrasts),
          choice_setting<Spacing>(settings, "scale", kSpacings),
          choice_setting<ColourMap>(settings, "colour_map", kColourMaps)};
}

}  // namespace warplight::render
