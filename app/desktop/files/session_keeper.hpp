#pragma once

#include "app/desktop/files/file_parts.hpp"
#include "app/session/samples.hpp"
#include "app/session/session_file.hpp"

namespace warplight::desktop {

/// Opens and saves whole sessions, and keeps the list of recent files.
class SessionKeeper : public QObject {
  Q_OBJECT

 public:
  /// With `remembers` false, there is no such list.
  SessionKeeper(FileParts parts, bool remembers, std::function<session::Session()> snapshot)
      : parts_(parts),
        remembers_(remembers),
        snapshot_(std::move(snapshot)),
        saved_(parts.workspace.document()) {}

  void open_sample(const session::Sample& sample);
  /// Only a session that the user `named` is later saved over. After a `crash`, steps that hold
  /// code open switched off, since one of them may have caused it.
  enum class Origin { named, autosave, crash };
  void open_session(const std::filesystem::path& path, Origin origin = Origin::named);

  /// Returns whether it worked.
  bool save_session(const std::filesystem::path& path);
  const std::filesystem::path& session_path() const { return session_path_; }
  bool has_unsaved_changes() const;

  /// The session's file and what is in it, to pass to another window.
  struct Saved {
    std::filesystem::path path;
    session::Document document;
  };
  Saved saved() const { return {session_path_, saved_}; }
  void adopt(const Saved& saved) {
    session_path_ = saved.path;
    saved_ = saved.document;
    Q_EMIT session_changed();
  }

  void note_opened(const std::string& path);
  static QStringList recent();
  /// For the window: the file on show, and the session's.
  QString title() const;

 Q_SIGNALS:
  void session_changed();
  void view_restored(const Settings& view);

 private:
  FileParts parts_;
  bool remembers_;
  std::function<session::Session()> snapshot_;
  std::filesystem::path session_path_;
  session::Document saved_;
};

}  // namespace warplight::desktop
