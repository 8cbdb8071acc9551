#include "app/desktop/files/file_watcher.hpp"

#include <QFileInfo>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {

FileWatcher::FileWatcher(FileParts parts) : parts_(parts) {
  // A program that saves a file often writes it in pieces, or swaps another into its place.
  reload_timer_.setSingleShot(true);
  reload_timer_.setInterval(250);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &reload_timer_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    const auto is_back = [&](const QString& file) {
      return !watcher_.files().contains(file) && QFile::exists(file);
    };
    if (std::ranges::any_of(watched_, is_back)) reload_timer_.start();
  });
  connect(&reload_timer_, &QTimer::timeout, this, [this] {
    watched_.clear();
    watch_files();
    try {
      parts_.workspace.edit("Reload the code", [this](session::Document& document) {
        parts_.banner.complain_of_all(session::read_followed_files(document));
      });
    } catch (const Error& error) {
      parts_.banner.complain(error.what());
    }
    Q_EMIT changed_on_disk();
  });
  connect(&parts_.workspace, &Workspace::document_changed, this, &FileWatcher::watch_files);
  watch_files();
}

void FileWatcher::watch_files() {
  session::Document in_use{.steps = parts_.workspace.document().steps};
  if (const session::Source* source = parts_.workspace.document().current_source())
    in_use.sources = {*source};
  QStringList paths;
  session::for_each_path(in_use, [&](const std::string& path) { paths.append(qt(path)); });
  if (std::exchange(watched_, paths) == paths) return;
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.empty())
    watcher_.removePaths(old);
  for (const QString& path : paths) watcher_.addPaths({path, QFileInfo(path).path()});
}

}  // namespace warplight::desktop
