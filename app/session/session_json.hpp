#pragma once

// The text of a session file. Nothing here touches a file or knows an operation.

#include "app/session/session_file.hpp"

namespace warplight::session {

/// Paths are as they were written, and no step is trusted. Throws Error.
Session session_from_json(std::string_view text);

/// Throws Error rather than make a text that session_from_json would refuse.
std::string session_to_json(const Session& session);

/// Rewrites a session of an earlier format so that today's defaults give its results. Its paths
/// must be absolute, since it looks into the files.
void migrate(Session& session);

}  // namespace warplight::session
