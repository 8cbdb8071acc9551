#pragma once

#include "app/session/source.hpp"
#include "compute/core/drawing/marks.hpp"
#include "compute/core/operation/step.hpp"

namespace warplight::session {

/// The open files and the pipeline that runs on the current one. A plain value, so that undo keeps
/// copies of it and a session file is one written out.
struct Document {
  std::vector<Source> sources;
  int current = 0;
  Pipeline steps;

  /// Adds a step at `position`, or at the end, and gives it an id of its own.
  Step& insert(Step step, std::optional<int> position = std::nullopt);

  /// The name by which other steps can read the one at `position`, which gets one if it has none.
  const std::string& name_step(int position);

  /// The step's position, or -1.
  int position_of(int step_id) const;

  /// The position of an open file, or -1.
  int position_of_file(std::string_view path) const;

  /// Null if there is none.
  const Source* current_source() const {
    return current >= 0 && current < std::ssize(sources) ? &sources[current] : nullptr;
  }

  bool operator==(const Document&) const = default;
};

/// What is drawn in a step. None if that cannot be read.
Marks marks_of(const Step& step);
bool has_marks_on_files(const Pipeline& steps);

/// Why one of a step's parameters changes nothing as the step stands. Empty if it counts.
std::string idleness_in(const Step& step, std::string_view parameter);

/// Whether a valid pipeline can start without an input.
bool makes_its_own_data(const Pipeline& steps);

/// Calls `change` on every path that a document holds, of its inputs and within its steps.
void for_each_path(Document& document, const std::function<void(std::string&)>& change);

/// Makes every path absolute, so that the document means the same from any folder.
void anchor_paths(Document& document, const std::filesystem::path& folder);

}  // namespace warplight::session
