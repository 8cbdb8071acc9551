#include "app/session/document.hpp"

#include <algorithm>
#include <cctype>

#include "app/session/code.hpp"
#include "app/session/samples.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::session {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return c < 128 &&
           (std::isalnum(c) != 0 ||
            std::string_view("_-+=:,./@").find(static_cast<char>(c)) != std::string_view::npos);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// The steps that are on. A reference to one that is off becomes one to what it would pass on.
Pipeline active_steps(const Pipeline& steps) {
  Pipeline active;
  std::map<std::string, std::string> redirected;
  for (Step step : steps) {
    for (auto& [port, source] : step.sources) {
      if (redirected.contains(source)) source = redirected[source];
    }
    if (step.enabled) {
      active.push_back(std::move(step));
    } else if (!step.name.empty()) {
      if (!active.empty() && active.back().name.empty()) active.back().name = step.name;
      redirected["@" + step.name] = active.empty() ? "@input" : "@" + active.back().name;
    }
  }
  return active;
}

}  // namespace

Step& Document::insert(Step step, std::optional<int> position) {
  step.id = 1;
  for (const Step& other : steps) step.id = std::max(step.id, other.id + 1);
  return *steps.insert(position ? steps.begin() + *position : steps.end(), std::move(step));
}

int Document::position_of(int step_id) const {
  const auto found = std::ranges::find(steps, step_id, &Step::id);
  return found != steps.end() ? static_cast<int>(found - steps.begin()) : -1;
}

bool makes_its_own_data(const Pipeline& steps) {
  const auto first = std::ranges::find(steps, true, &Step::enabled);
  return first != steps.end() &&
         (names_a_file(first->source("in")) ||
          ops::catalog().overloads(first->operation).front()->can_start_a_pipeline());
}

void for_each_path(Document& document, const std::function<void(std::string&)>& change) {
  for (Source& source : document.sources) {
    if (!is_sample(source.path)) change(source.path);
  }
  for (Step& step : document.steps) {
    for (auto& [port, source] : step.sources) {
      if (names_a_file(source) && !is_sample(source)) change(source);
    }
    if (!followed_file(step).empty()) change(step.settings["file"]);
  }
}

void anchor_paths(Document& document, const std::filesystem::path& folder) {
  for_each_path(document, [&](std::string& path) {
    // Through a symbolic link, ".." is not the folder that the text suggests.
    const std::filesystem::path whole = std::filesystem::absolute(folder / path);
    std::error_code failure;
    const std::filesystem::path parent =
        std::filesystem::weakly_canonical(whole.parent_path(), failure);
    path = failure ? whole : parent / whole.filename();
  });
}

std::string command_line_of(const Document& document, const std::string& output) {
  std::string command = "warplight run";
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) command += option + shell_word(value);
  };
  if (const Source* source = document.current_source()) {
    add(" ", source->path.starts_with('-') ? "./" + source->path : source->path);
    // A name may begin with a dash, and so be taken for the next flag.
    for (const SourceOption& option : source_options())
      add(" --" + option.name + (option.name == "variable" ? "=" : " "), option.get(*source));
  }
  for (Step& step : active_steps(document.steps)) {
    if (!step.is_trusted) throw Error("the command would run code that you have not trusted yet");
    if (!followed_file(step).empty()) step.settings.erase("source");
    add(" --op ", to_spec(step));
  }
  add(" -o ", output);
  return command;
}

}  // namespace warplight::session
