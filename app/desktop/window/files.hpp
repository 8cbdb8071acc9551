#pragma once

#include <QFileSystemWatcher>
#include <QMimeData>

#include "app/desktop/widgets/banner.hpp"
#include "app/desktop/work/errands.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/session/samples.hpp"
#include "app/session/session_file.hpp"

namespace warplight::desktop {

/// Whatever brings data into the window or takes it out: opening, saving, exporting, the
/// clipboard, and watching files for changes. It shows no dialog.
class Files : public QObject {
  Q_OBJECT

 public:
  struct Parts {
    Workspace& workspace;
    Evaluator& evaluator;
    session::FileCache& cache;
    Errands& errands;
    Banner& banner;
    std::function<session::Session()> snapshot;
    std::function<void(const Settings&)> restore_view;
    bool remembers = true;  ///< Keeps a list of recent files.
  };

  explicit Files(Parts parts);

  /// Files, folders and sessions. A file joins the document only once it has been read, so a bad
  /// one changes nothing. One that only needs a choice of how to read it joins, to get that choice.
  void open(const std::vector<std::string>& paths);
  void open_sample(const session::Sample& sample);
  /// Only a session that the user `named` is later saved over. After a `crash`, steps that hold
  /// code open switched off, since one of them may have caused it.
  enum class Origin { named, autosave, crash };
  void open_session(const std::filesystem::path& path, Origin origin = Origin::named);
  void step_through_folder(bool forwards);
  void close_current();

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

  io::WriteOptions& write_options() { return write_options_; }

  /// These wait for the result of the latest edit.
  void export_result(const std::filesystem::path& path);
  void copy_result();
  /// Whether one of those is waiting, and would be dropped if the window closed.
  bool awaits_result() const { return !awaiting_result_.empty(); }
  /// Waits for the exports that have their result.
  void finish_writing() { parts_.errands.finish(); }

  void copy_command_line();

  /// Opens files, an image, or text that holds numbers. The last two are first saved as files.
  void paste(const QMimeData& data);
  void open_text(const std::string& text);

  /// For a file that the command line opened.
  void note_opened(const std::string& path);
  static QStringList recent();

 Q_SIGNALS:
  void session_changed();
  void changed_on_disk();

 private:
  void open_data(const std::vector<std::string>& paths);
  void add_sources(const std::vector<std::string>& paths, const Shape& first);
  void keep_and_open(const char* extension, const std::function<QByteArray()>& bytes);
  void with_result(const std::string& title,
                   std::function<std::function<void()>(const Value&)> work);
  void watch_files();

  Parts parts_;
  io::WriteOptions write_options_;
  std::filesystem::path session_path_;
  session::Document saved_;
  std::optional<std::filesystem::path>
      folder_cursor_;  // Past the current file, if the next was bad.
  std::vector<std::function<void()>> awaiting_result_;
  QFileSystemWatcher watcher_;
  QStringList watched_;
  QTimer reload_timer_;
};

}  // namespace warplight::desktop
