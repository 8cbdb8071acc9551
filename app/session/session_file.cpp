#include "app/session/session_file.hpp"

#include <algorithm>
#include <fstream>

#include "app/session/code.hpp"
#include "app/session/json_document.hpp"
#include "app/session/session_json.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"

namespace warplight::session {

namespace fs = std::filesystem;

bool is_session_file(const fs::path& path) {
  if (path.extension() == kSessionExtension) return true;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || !std::ifstream(path)) return false;
  std::string head = head_of(path, 64);
  std::erase_if(head, [](unsigned char c) { return c <= ' '; });
  return head.starts_with("{\"warplight\":");
}

Session load_session(const fs::path& path) {
  try {
    if (fs::is_directory(path)) throw Error("it is a folder, not a session");
    Session session = session_from_json(head_of(path, limits::kMaxSessionBytes + 1));
    for (Step& step : session.document.steps) step.is_trusted = !holds_code(step);
    anchor_paths(session.document, path.parent_path());
    session.notes = read_followed_files(session.document);
    migrate(session);
    return session;
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void save_session(const fs::path& path, const Session& session) {
  Document document = session.document;
  anchor_paths(document, ".");
  const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path());
  for_each_path(document, [&](std::string& file) {
    file = fs::path(file).lexically_relative(folder);
    if (file.starts_with('@') || is_no_file(file)) file = "./" + file;
  });
  std::string text;
  try {
    text = session_to_json({document, session.view});
  } catch (const Error& error) {
    throw Error("{}: {}", path.filename().string(), error.what());
  }
  io::replace_file(path, text);
}

}  // namespace warplight::session
