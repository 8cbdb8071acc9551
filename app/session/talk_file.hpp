#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplight::session {

inline constexpr std::string_view kTalkExtension = ".wltalk";

/// One place in a talk. A scene may fill it with several slides.
struct TalkItem {
  /// A scene or a slide with its controls, a session, or a `.cu` file. Empty for only a title.
  std::string show;
  std::string title;
  std::string caption;
  std::string notes;  ///< For the speaker alone.
  std::string input;  ///< The speaker's own file.

  bool operator==(const TalkItem&) const = default;
};

/// What a `.wltalk` file holds. docs/presenting.md gives the format.
struct TalkFile {
  std::string title;  ///< If there is one, the talk opens with it.
  std::string speaker;
  int minutes = 0;  ///< How long it is meant to be, or 0.
  std::vector<TalkItem> items;

  bool operator==(const TalkFile&) const = default;
};

bool is_talk_file(const std::filesystem::path& path);
bool is_kernel_file(const std::filesystem::path& path);

/// Paths stay as they were written. Both throw Error.
TalkFile talk_from_json(std::string_view text);
std::string talk_to_json(const TalkFile& talk);

/// Paths come back absolute. What they and the scenes name is not checked.
TalkFile load_talk(const std::filesystem::path& path);
/// Paths are stored relative to the file, which appears whole or not at all.
void save_talk(const std::filesystem::path& path, TalkFile talk);

}  // namespace warplight::session
