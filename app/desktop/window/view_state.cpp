#include "app/desktop/window/view_state.hpp"

#include <fmt/format.h>

#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "render/data/look_settings.hpp"

namespace warplight::desktop {
namespace {

// In the order of its enum.
constexpr std::array<std::string_view, 4> kArrangements = {"single", "wipe", "side_by_side",
                                                           "difference"};

constexpr std::array<std::string_view, 4> kForms = {"plane", "three_planes", "3d", "sheet"};
constexpr std::array<std::pair<const char*, int StackView::*>, 4> kPositions = {
    {{"stack_t", &StackView::time},
     {"stack_z", &StackView::plane},
     {"stack_y", &StackView::row},
     {"stack_x", &StackView::column}}};

void add_stack_view(const StackView& view, Settings& settings) {
  if (view.form != StackView::Form::plane)
    settings["stack"] = kForms.at(static_cast<std::size_t>(view.form));
  for (const auto& [key, position] : kPositions) {
    if (view.*position != StackView{}.*position) settings[key] = fmt::to_string(view.*position);
  }
  for (const auto& [key, text] : view.rays) settings["3d_" + key] = text;
}

StackView stack_view_from(const Settings& settings) {
  StackView view{render::choice_setting<StackView::Form>(settings, "stack", kForms)};
  for (const auto& [key, position] : kPositions)
    view.*position =
        static_cast<int>(render::number_setting(settings, key, 0, 2e9, view.*position));
  for (const Parameter& parameter : ray_parameters()) {
    const auto saved = settings.find("3d_" + parameter.name);
    if (saved == settings.end()) continue;
    try {
      parameter.parse(saved->second);
    } catch (const UsageError&) {
      continue;
    }
    view.rays[parameter.name] = saved->second;
  }
  return view;
}

/// "input", "result" or a step's position from 1, then perhaps ":" and a variant. Or "file:" and
/// the position of another open file.
std::string side_text(const Side& side, const session::Document& document) {
  if (const session::Source* source = source_of(side, document);
      source != nullptr && !session::is_live(source->path))
    return fmt::format("file:{}", source - document.sources.data() + 1);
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
  const bool is_file = parts[0] == "file";
  const double position = parse_number(is_file ? variant : parts[0]).value_or(0);
  const std::size_t count = is_file ? document.sources.size() : document.steps.size();
  if (!(position >= 1 && position <= static_cast<double>(count))) return otherwise;
  const std::size_t index = static_cast<std::size_t>(position) - 1;
  return is_file ? Side{.source = document.sources[index].path}
                 : Side{document.steps[index].id, variant};
}

}  // namespace

Settings to_settings(const ViewState& view, const session::Document& document) {
  Settings settings = render::to_settings(view.look);
  settings.insert({{"arrangement", std::string(kArrangements.at(
                                       static_cast<std::size_t>(view.comparison.arrangement)))},
                   {"shown", side_text(view.comparison.main, document)},
                   {"compared", side_text(view.comparison.other, document)},
                   {"wipe", fmt::to_string(view.wipe)}});
  for (const auto& [key, column] : {std::pair{"plot_x", view.axes.x},
                                    {"plot_y", view.axes.y},
                                    {"plot_colour", view.axes.colour}}) {
    if (!column.empty()) settings[key] = column;
  }
  add_stack_view(view.stack, settings);
  if (const auto& camera = view.camera) {
    settings.insert({{"zoom", fmt::to_string(camera->zoom)},
                     {"x", fmt::to_string(camera->centre.x)},
                     {"y", fmt::to_string(camera->centre.y)}});
  }
  return settings;
}

ViewState view_from(const Settings& settings, const session::Document& document) {
  const auto text = std::bind_front(render::text_setting, std::cref(settings));
  const auto number = std::bind_front(render::number_setting, std::cref(settings));
  ViewState view{.wipe = number("wipe", 0, 1, 0.5),
                 .look = render::look_from(settings),
                 .axes = {text("plot_x"), text("plot_y"), text("plot_colour")},
                 .stack = stack_view_from(settings)};
  view.comparison.arrangement =
      render::choice_setting<render::Arrangement>(settings, "arrangement", kArrangements);
  view.comparison.main = side_from(text("shown"), document, view.comparison.main);
  view.comparison.other = side_from(text("compared"), document, view.comparison.other);
  if (const double zoom = number("zoom", 1e-7, 512, 0); zoom > 0) {
    view.camera = {{number("x", -1e9, 2e9, 0), number("y", -1e9, 2e9, 0)}, zoom};
  }
  return view;
}

}  // namespace warplight::desktop
