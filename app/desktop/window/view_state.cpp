#include "app/desktop/window/view_state.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compute/core/text.hpp"

namespace warplight::desktop {
namespace {

using Names = std::span<const std::string_view>;

// In the order of their enums.
constexpr std::array<std::string_view, 4> kArrangements = {"single", "wipe", "side_by_side",
                                                           "difference"};
constexpr std::array<std::string_view, 4> kContrasts = {"automatic", "type", "extent", "robust"};
constexpr std::array<std::string_view, 3> kSpacings = {"automatic", "linear", "logarithmic"};
constexpr std::array<std::string_view, 5> kColourMaps = {"automatic", "grey", "viridis", "inferno",
                                                         "diverging"};

/// "input", "result" or a step's position from 1, then perhaps ":" and a variant.
std::string side_text(const Side& side, const session::Document& document) {
  const int position = document.position_of(side.step_id);
  const std::string step = position >= 0                  ? std::to_string(position + 1)
                           : side.step_id == Side::kInput ? "input"
                                                          : "result";
  return side.variant.empty() ? step : step + ":" + side.variant;
}

Side side_from(const std::string& text, const session::Document& document, const Side& otherwise) {
  const std::vector<std::string> parts = split(text, ':');
  const std::string variant = parts.size() > 1 ? parts[1] : "";
  if (parts[0] == "input") return {Side::kInput};
  if (parts[0] == "result") return {Side::kResult, variant};
  const double position = parse_number(parts[0]).value_or(0);
  if (!(position >= 1 && position <= static_cast<double>(document.steps.size()))) return otherwise;
  return {document.steps[static_cast<std::size_t>(position) - 1].id, variant};
}

}  // namespace

Settings to_settings(const ViewState& view, const session::Document& document) {
  const auto name = [](Names names, auto value) {
    return std::string(names[static_cast<std::size_t>(value)]);
  };
  Settings settings = {{"arrangement", name(kArrangements, view.comparison.arrangement)},
                       {"shown", side_text(view.comparison.main, document)},
                       {"compared", side_text(view.comparison.other, document)},
                       {"wipe", fmt::to_string(view.wipe)},
                       {"channel", fmt::to_string(view.look.channel)},
                       {"exposure", fmt::to_string(view.look.exposure)},
                       {"contrast", name(kContrasts, view.look.contrast)},
                       {"scale", name(kSpacings, view.look.spacing)},
                       {"colour_map", name(kColourMaps, view.look.colour_map)}};
  if (const auto& camera = view.camera) {
    settings.insert({{"zoom", fmt::to_string(camera->zoom)},
                     {"x", fmt::to_string(camera->centre.x)},
                     {"y", fmt::to_string(camera->centre.y)}});
  }
  return settings;
}

ViewState view_from(const Settings& settings, const session::Document& document) {
  const auto text = [&](const char* key) { return settings.contains(key) ? settings.at(key) : ""; };
  const auto number = [&](const char* key, double least, double most, double otherwise) {
    const double value = parse_number(text(key)).value_or(otherwise);
    return value >= least && value <= most ? value : otherwise;
  };
  const auto choose = [&]<class Enum>(Enum& value, const char* key, Names names) {
    value = static_cast<Enum>((std::ranges::find(names, text(key)) - names.begin()) %
                              std::ssize(names));
  };
  ViewState view{
      .wipe = number("wipe", 0, 1, 0.5),
      .look = {static_cast<int>(number("channel", -1, 3, -1)), number("exposure", -40, 40, 0)}};
  choose(view.comparison.arrangement, "arrangement", kArrangements);
  choose(view.look.contrast, "contrast", kContrasts);
  choose(view.look.spacing, "scale", kSpacings);
  choose(view.look.colour_map, "colour_map", kColourMaps);
  view.comparison.main = side_from(text("shown"), document, view.comparison.main);
  view.comparison.other = side_from(text("compared"), document, view.comparison.other);
  if (const double zoom = number("zoom", 1e-7, 512, 0); zoom > 0) {
    view.camera = {{number("x", -1e9, 2e9, 0), number("y", -1e9, 2e9, 0)}, zoom};
  }
  return view;
}

}  // namespace warplight::desktop
