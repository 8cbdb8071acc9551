#include "app/session/document.hpp"

#include <algorithm>

#include "app/session/code.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/paths.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {

Step& Document::insert(Step step, std::optional<int> position) {
  step.id = 1;
  for (const Step& other : steps) step.id = std::max(step.id, other.id + 1);
  return *steps.insert(position ? steps.begin() + *position : steps.end(), std::move(step));
}

const std::string& Document::name_step(int position) {
  Step& step = steps.at(position);
  for (int number = 1; step.name.empty(); ++number) {
    const std::string name = step.operation + (number == 1 ? "" : std::to_string(number));
    if (std::ranges::count(steps, name, &Step::name) == 0) step.name = name;
  }
  return step.name;
}

int Document::position_of(int step_id) const {
  const auto found = std::ranges::find(steps, step_id, &Step::id);
  return found != steps.end() ? static_cast<int>(found - steps.begin()) : -1;
}

int Document::position_of_file(std::string_view path) const {
  const auto found = std::ranges::find(sources, path, &Source::path);
  return found != sources.end() ? static_cast<int>(found - sources.begin()) : -1;
}

Marks marks_of(const Step& step) {
  const auto text = step.settings.find(kMarksKey);
  try {
    return text != step.settings.end() ? parse_marks(text->second) : Marks{};
  } catch (const UsageError&) {
    return {};  // Running the step says what is wrong.
  }
}

bool has_marks_on_files(const Pipeline& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return step.enabled && std::ranges::any_of(marks_of(step), [](const Mark& mark) {
             return !mark.ground.file.path.empty();
           });
  });
}

std::string idleness_in(const Step& step, std::string_view parameter) {
  const std::vector<Parameter> all = ops::catalog().parameters(step.operation, step.settings);
  const auto own = std::ranges::find(all, parameter, &Parameter::name);
  Settings given = step.settings;
  given.insert(step.sources.begin(), step.sources.end());
  return own != all.end() ? idleness_of(*own, all, given) : "";
}

bool makes_its_own_data(const Pipeline& steps) {
  const auto first = std::ranges::find(steps, true, &Step::enabled);
  return first != steps.end() &&
         (names_a_file(first->source("in")) ||
          ops::catalog().overloads(first->operation).front()->can_start_a_pipeline());
}

void for_each_path(Document& document, const std::function<void(std::string&)>& change) {
  for (Source& source : document.sources) {
    if (!is_no_file(source.path)) change(source.path);
  }
  for (Step& step : document.steps) {
    for (auto& [port, source] : step.sources) {
      if (names_a_file(source) && !is_no_file(source)) change(source);
    }
    if (!followed_file(step).empty()) change(step.settings["file"]);
    Marks marks = marks_of(step);
    std::map<std::string, std::string> changed;
    for (Mark& mark : marks) {
      std::string& path = mark.ground.file.path;
      if (path.empty() || is_no_file(path)) continue;
      const auto [entry, is_new] = changed.emplace(path, path);
      if (is_new) change(entry->second);
      path = entry->second;
    }
    if (!changed.empty()) step.settings[kMarksKey] = to_text(marks);
  }
}

void anchor_paths(Document& document, const std::filesystem::path& folder) {
  for_each_path(document, [&](std::string& path) { path = anchored(path, folder); });
}

}  // namespace warplight::session
