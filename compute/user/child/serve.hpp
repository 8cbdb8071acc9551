#pragma once

namespace warplight::user {

/// Every program that runs users' code calls this first. If the process was started as the child
/// that does so, it serves its parent and never returns.
void serve_if_child(int count, char** arguments);

}  // namespace warplight::user
