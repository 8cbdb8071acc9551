#pragma once

#include <QMimeData>

#include "app/desktop/files/session_keeper.hpp"

namespace warplight::desktop {

/// Brings data into the window: from files, from their folder, or from the clipboard.
class Opener : public QObject {
 public:
  Opener(FileParts parts, session::FileCache& cache, SessionKeeper& sessions);

  /// Files, folders and sessions. A file joins the document only once it has been read, so a bad
  /// one changes nothing. One that only needs a choice of how to read it joins, to get that choice.
  void open(const std::vector<std::string>& paths);
  /// The same with no sessions, and a folder as one volume.
  void open_data(const std::vector<std::string>& paths);
  void step_through_folder(bool forwards);
  void close_current();

  std::function<void(const std::string&)> open_talk;

  /// Opens files, an image, or text that holds numbers. The last two are first saved as files.
  void paste(const QMimeData& data);
  void open_text(const std::string& text);

 private:
  void add_sources(const std::vector<std::string>& paths);
  void keep_and_open(const char* extension, const std::function<QByteArray()>& bytes);

  FileParts parts_;
  session::FileCache& cache_;
  SessionKeeper& sessions_;
  /// Past the current file, if the next was bad.
  std::optional<std::filesystem::path> folder_cursor_;
  std::string folder_fault_;  // Of the last file there that could not be read.
};

}  // namespace warplight::desktop
