#pragma once

#include "app/session/session_file.hpp"

namespace warplight::session {

/// Rewrites a session of an earlier format so that today's defaults give its results. Its paths
/// must be absolute, since it looks into the files.
void migrate(Session& session);

}  // namespace warplight::session
