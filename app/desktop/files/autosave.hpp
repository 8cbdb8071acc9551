#pragma once

#include <QLockFile>
#include <QTimer>

#include "app/session/session_file.hpp"

namespace warplight::desktop {

/// Where the program keeps what it makes by itself: autosaves and pasted data.
std::filesystem::path data_folder(const char* name);

/// Keeps the session on disk a moment after each edit. Each window has a file of its own, with a
/// lock beside it; a file whose lock has no living owner was left by a window that was killed.
class Autosave : public QObject {
  Q_OBJECT

 public:
  explicit Autosave(std::function<session::Session()> snapshot);

  void schedule();

  /// At an orderly exit: the file becomes the last session.
  void finish();

  static std::filesystem::path last_session();

  /// The files that killed windows left, the newest first.
  static std::vector<std::filesystem::path> orphans();

  /// Stops an orphan from being offered again. It becomes the last session, so it is not lost yet.
  static void retire(const std::filesystem::path& orphan);

 Q_SIGNALS:
  void failed(const std::string& message);

 private:
  void save();

  std::function<session::Session()> snapshot_;
  std::filesystem::path file_;
  QLockFile lock_;
  QTimer timer_;
  bool has_failed_ = false;
};

}  // namespace warplight::desktop
