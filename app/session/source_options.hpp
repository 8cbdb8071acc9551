#pragma once

#include "app/session/source.hpp"

namespace warplight::session {

/// One choice about how a file is read. Its flag, its key in a session file, its completion and its
/// menu all derive from this.
struct SourceOption {
  std::string name;   ///< The flag without its dashes, and the key.
  std::string title;  ///< In the window's menu. Empty if it is typed into a form there.
  std::string summary;
  std::string value_name;
  std::vector<std::string> choices;  ///< Empty unless it is one of a few words.
  // Empty text means the default. `set` throws UsageError.
  std::function<std::string(const Source&)> get;
  std::function<void(Source&, std::string_view)> set;
};

const std::vector<SourceOption>& source_options();

}  // namespace warplight::session
