#pragma once

#include <nlohmann/json.hpp>

#include "compute/core/text/unicode.hpp"

namespace warplight::session {

inline void mend_strings(nlohmann::ordered_json& json) {
  if (json.is_string()) json = valid_utf8(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (nlohmann::ordered_json& item : json) mend_strings(item);
}

/// A report as text, with its last newline. A file's name in it need not be valid UTF-8. A negative
/// `indent` gives one line.
inline std::string json_text(nlohmann::ordered_json json, int indent = 2) {
  mend_strings(json);
  return json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace warplight::session
