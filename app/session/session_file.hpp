#pragma once

#include "app/session/document.hpp"

namespace warplight::session {

inline constexpr int kSessionVersion = 2;
inline constexpr std::string_view kSessionExtension = ".warplight";

/// What a `.warplight` file holds. docs/sessions.md gives the format.
struct Session {
  Document document;
  Settings view;                   ///< The window's business; the command line ignores it.
  std::vector<std::string> notes;  ///< From loading it.
  int format = kSessionVersion;    ///< Whose defaults the steps rely on, until it is migrated.
};

/// By its extension, or failing that by how it begins.
bool is_session_file(const std::filesystem::path& path);

/// An earlier format comes back migrated, and paths absolute. Steps are not checked against the
/// catalog, so that a session with one bad step still opens and can be mended. Steps that hold code
/// come back untrusted.
Session load_session(const std::filesystem::path& path);

/// Paths are stored relative to the file, which appears whole or not at all.
void save_session(const std::filesystem::path& path, const Session& session);

}  // namespace warplight::session
