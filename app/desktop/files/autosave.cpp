#include "app/desktop/files/autosave.hpp"

#include <QStandardPaths>
#include <QUuid>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

namespace fs = std::filesystem;

QString lock_of(const fs::path& file) { return qt(file.string() + ".lock"); }

}  // namespace

fs::path data_folder(const char* name) {
  fs::path folder =
      fs::path(
          QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) /
      "warplight" / name;
  std::error_code ignored;  // Writing there reports it.
  fs::create_directories(folder, ignored);
  return folder;
}

Autosave::Autosave(std::function<session::Session()> snapshot)
    : snapshot_(std::move(snapshot)),
      file_(data_folder("autosave") /
            (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".warplight")),
      lock_(lock_of(file_)) {
  timer_.setSingleShot(true);
  timer_.setInterval(700);
  connect(&timer_, &QTimer::timeout, this, &Autosave::save);
}

void Autosave::schedule() { timer_.start(); }

void Autosave::save() {
  try {
    if (!lock_.isLocked()) lock_.tryLock();
    session::save_session(file_, snapshot_());
    has_failed_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(has_failed_, true))
      Q_EMIT failed(fmt::format("Autosave is not working: {}", error.what()));
  }
}

void Autosave::finish() {
  if (timer_.isActive()) save();
  timer_.stop();
  retire(file_);
}

// At the depth of the autosaves, so that their relative paths still hold.
fs::path Autosave::last_session() { return data_folder("last") / "last.warplight"; }

void Autosave::retire(const fs::path& orphan) {
  std::error_code ignored;  // A session that was never edited has no file.
  fs::rename(orphan, last_session(), ignored);
}

std::vector<fs::path> Autosave::orphans() {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(data_folder("autosave"), ignored)) {
    if (entry.path().extension() != session::kSessionExtension) continue;
    QLockFile lock(lock_of(entry.path()));
    lock.setStaleLockTime(0);  // Only its owner's death frees a lock, never its age.
    if (lock.tryLock()) found.push_back(entry.path());
  }
  std::ranges::sort(found, std::greater(),
                    [&](const fs::path& file) { return fs::last_write_time(file, ignored); });
  return found;
}

}  // namespace warplight::desktop
