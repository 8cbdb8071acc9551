#include "app/session/talk_file.hpp"

#include "app/session/json_document.hpp"
#include "app/session/session_file.hpp"
#include "app/session/streams.hpp"
#include "compute/core/error.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::session {
namespace {

namespace fs = std::filesystem;

void change_paths(TalkFile& talk, const std::function<std::string(const fs::path&)>& change) {
  for (TalkItem& item : talk.items) {
    // No scene has a full stop in its name, though its controls may.
    const bool names_a_scene = item.show.find_first_of(".:") == std::string::npos ||
                               item.show.find(':') < item.show.find('.');
    if (!names_a_scene || is_kernel_file(item.show) || is_session_file(item.show))
      item.show = change(item.show);
    if (!item.input.empty() && !is_no_file(item.input)) item.input = change(item.input);
  }
}

}  // namespace

bool is_talk_file(const fs::path& path) {
  return lower_case(path.extension().string()) == kTalkExtension;
}
bool is_kernel_file(const fs::path& path) { return lower_case(path.extension().string()) == ".cu"; }

TalkFile load_talk(const fs::path& path) {
  try {
    if (fs::is_directory(path)) throw Error("it is a folder, not a talk");
    TalkFile talk = talk_from_json(head_of(path, limits::kMaxSessionBytes + 1));
    const fs::path folder = fs::absolute(path).parent_path();
    change_paths(talk, [&](const fs::path& own) { return fs::weakly_canonical(folder / own); });
    return talk;
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void save_talk(const fs::path& path, TalkFile talk) {
  if (!is_talk_file(path))
    throw UsageError("{}: a talk's name must end in {}", path.string(), kTalkExtension);
  const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path());
  change_paths(talk, [&](const fs::path& own) {
    return "./" + fs::weakly_canonical(fs::absolute(own)).lexically_relative(folder).string();
  });
  std::string text;
  try {
    text = talk_to_json(talk);
  } catch (const Error& error) {
    throw Error("{}: {}", path.filename().string(), error.what());
  }
  io::replace_file(path, text);
}

}  // namespace warplight::session
