#include "render/data/look_settings.hpp"

#include <fmt/format.h>

#include "compute/core/limits.hpp"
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
  Settings settings = {{"channel", fmt::to_string(look.channel)},
                       {"exposure", fmt::to_string(look.exposure)},
                       {"contrast", name(kContrasts, look.contrast)},
                       {"scale", name(kSpacings, look.spacing)},
                       {"colour_map", name(kColourMaps, look.colour_map)}};
  for (const auto& [channel, choice] : look.channels) {
    const std::string key = fmt::format("channel_{}_", channel);
    if (choice.is_shown) settings[key + "shown"] = *choice.is_shown ? "1" : "0";
    if (choice.colour) settings[key + "colour"] = fmt::to_string(*choice.colour);
    if (choice.range) settings[key + "low"] = fmt::to_string(choice.range->low);
    if (choice.range) settings[key + "high"] = fmt::to_string(choice.range->high);
  }
  return settings;
}

DisplaySettings look_from(const Settings& settings) {
  DisplaySettings look{
      static_cast<int>(number_setting(settings, "channel", -1, limits::kMaxChannels, -1)),
      number_setting(settings, "exposure", -40, 40, 0),
      choice_setting<Contrast>(settings, "contrast", kContrasts),
      choice_setting<Spacing>(settings, "scale", kSpacings),
      choice_setting<ColourMap>(settings, "colour_map", kColourMaps)};
  for (int channel = 0; channel < ChannelChoice::kMostChannels; ++channel) {
    const auto number = [&](const char* name, double least, double most) {
      return number_setting(settings, fmt::format("channel_{}_{}", channel, name).c_str(), least,
                            most, NAN);
    };
    ChannelChoice choice;
    if (const double shown = number("shown", 0, 1); shown >= 0) choice.is_shown = shown > 0;
    if (const double colour = number("colour", 0, 0xFFFFFF); colour >= 0)
      choice.colour = static_cast<Colour>(colour);
    if (const Range range{number("low", -1e38, 1e38), number("high", -1e38, 1e38)};
        range.low < range.high)
      choice.range = range;
    if (choice != ChannelChoice{}) look.channels[channel] = choice;
  }
  return look;
}

}  // namespace warplight::render
