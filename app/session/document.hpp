#pragma once

#include "app/session/source.hpp"
#include "compute/core/step.hpp"

namespace warplight::session {

/// The open files and the pipeline that runs on the current one. A plain value, so that undo keeps
/// copies of it and a session file is one written out.
struct Document {
  std::vector<Source> sources;
  int current = 0;
  Pipeline steps;

  /// Null if there is none.
  const Source* current_source() const {
    return current >= 0 && current < std::ssize(sources) ? &sources[current] : nullptr;
  }

  bool operator==(const Document&) const = default;
};

}  // namespace warplight::session
