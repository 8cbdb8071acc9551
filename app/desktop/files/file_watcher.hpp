#pragma once

#include <QFileSystemWatcher>

#include "app/desktop/files/file_parts.hpp"

namespace warplight::desktop {

/// Watches the files that the document reads, and reloads the code that steps follow.
class FileWatcher : public QObject {
  Q_OBJECT

 public:
  explicit FileWatcher(FileParts parts);

 Q_SIGNALS:
  void changed_on_disk();

 private:
  void watch_files();

  FileParts parts_;
  QFileSystemWatcher watcher_;
  QStringList watched_;
  QTimer reload_timer_;
};

}  // namespace warplight::desktop
