#include "app/desktop/window/files.hpp"

#include <QBuffer>
#include <QClipboard>
#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QGuiApplication>
#include <QImage>
#include <QSettings>
#include <QUrl>

#include "app/desktop/editor/trust.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/window/autosave.hpp"
#include "app/session/code.hpp"
#include "app/session/folder.hpp"
#include "app/session/inputs.hpp"
#include "app/session/source_options.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/devices.hpp"

namespace warplight::desktop {
namespace {

namespace fs = std::filesystem;
using session::Document;

std::string with_notes(std::string message, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) message += "\n" + note;
  return message;
}

/// A host copy that goes when it has been used, where Value::fetch's would stay in the cache.
Value on_host(const Value& value) {
  if (value.is_at(Location::host)) return value;
  const ConstStorage data = value.nearest();
  return Value(cuda::open_gpu(static_cast<int>(data.location()))->transfer(data), value.facts());
}

/// Whether the message names a choice of the reading menu as its way out.
bool asks_how_to_read(const Error& error) {
  return std::ranges::any_of(session::source_options(), [&](const session::SourceOption& option) {
    return !option.title.empty() &&
           std::string_view(error.what()).find(" --" + option.name) != std::string_view::npos;
  });
}

}  // namespace

Files::Files(Parts parts) : parts_(std::move(parts)), saved_(parts_.workspace.document()) {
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
      parts_.workspace.edit("Reload the code", [this](Document& document) {
        parts_.banner.complain_of_all(session::read_followed_files(document));
      });
    } catch (const Error& error) {
      parts_.banner.complain(error.what());
    }
    Q_EMIT changed_on_disk();
  });
  connect(&parts_.workspace, &Workspace::document_changed, this, [this] {
    folder_cursor_.reset();
    watch_files();
  });
  connect(&parts_.evaluator, &Evaluator::cancelled, this, [this] { awaiting_result_.clear(); });
  connect(&parts_.evaluator, &Evaluator::frame_ready, this, [this] {
    if (parts_.evaluator.is_busy()) return;
    for (const auto& proceed : std::exchange(awaiting_result_, {})) proceed();
  });
  watch_files();
}

void Files::watch_files() {
  Document in_use{.steps = parts_.workspace.document().steps};
  if (const session::Source* source = parts_.workspace.document().current_source())
    in_use.sources = {*source};
  QStringList paths;
  session::for_each_path(in_use, [&](const std::string& path) { paths.append(qt(path)); });
  if (std::exchange(watched_, paths) == paths) return;
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.empty())
    watcher_.removePaths(old);
  for (const QString& path : paths) watcher_.addPaths({path, QFileInfo(path).path()});
}

QStringList Files::recent() { return QSettings().value("recent").toStringList(); }

void Files::note_opened(const std::string& path) {
  constexpr int kMostRecent = 12;
  if (session::is_sample(path) || !QFile::exists(qt(path))) return;
  const std::string whole = fs::absolute(path).lexically_normal();
  if (session::is_session_file(whole)) {
    session_path_ = whole;
    Q_EMIT session_changed();
  }
  if (!parts_.remembers) return;
  QStringList list = recent();
  list.removeAll(qt(whole));
  list.prepend(qt(whole));
  QSettings().setValue("recent", list.mid(0, kMostRecent));
}

void Files::open(const std::vector<std::string>& paths) {
  std::vector<std::string> data;
  try {
    for (const std::string& path : paths) {
      if (session::is_session_file(path)) {
        open_session(path);
      } else if (fs::is_directory(path)) {
        const std::vector<fs::path> inside = session::readable_files(path);
        if (inside.empty()) throw Error("there are no images or matrices in {}", path);
        data.push_back(inside.front());
      } else {
        data.push_back(path);
      }
    }
  } catch (const std::exception& error) {
    parts_.banner.complain(error.what());
  }
  if (!data.empty()) open_data(data);
}

void Files::open_data(const std::vector<std::string>& paths) {
  Document named;
  for (const std::string& path : paths) named.sources.push_back({path});
  session::anchor_paths(named, ".");
  parts_.errands.start("Opening " + file_name_of(paths.front()), [this, sources = named.sources](
                                                                     const Monitor& monitor) {
    std::vector<std::string> good;
    std::vector<std::string> faults;
    Shape first;
    bool asks = false;
    for (const session::Source& source : sources) {
      try {
        // The others are read when they are first shown.
        if (good.empty()) first = parts_.cache.read(source, monitor).value.shape();
        good.push_back(source.path);
      } catch (const Cancelled&) {
        throw;
      } catch (const Error& error) {
        if (asks_how_to_read(error)) {
          good.push_back(source.path);
          asks = true;
        } else {
          faults.emplace_back(error.what());
        }
      }
    }
    return [=, this] {
      if (!good.empty()) add_sources(good, first);
      if (asks)
        parts_.banner.inform(
            "This file can be read in several ways. Choose in File → Read this file as.");
      if (!faults.empty())
        parts_.banner.complain(faults.front() +
                               (faults.size() > 1
                                    ? fmt::format("\n{} more could not be read.", faults.size() - 1)
                                    : ""));
    };
  });
}

void Files::add_sources(const std::vector<std::string>& paths, const Shape& first) {
  parts_.workspace.edit("Open " + file_name_of(paths.front()), [&](Document& document) {
    // A sample makes way for the user's own data, and its steps stay only if they are likely to
    // fit.
    if (session::is_untouched_sample(document)) {
      const Value& shown = parts_.evaluator.frame()->input.value;
      if (!shown || shown.shape().kind != Kind::image || first.kind != Kind::image)
        document.steps.clear();
      document.sources.clear();
    }
    for (const std::string& path : paths) {
      if (std::ranges::count(document.sources, path, &session::Source::path) == 0)
        document.sources.push_back({path});
    }
    document.current = static_cast<int>(
        std::ranges::find(document.sources, paths.front(), &session::Source::path) -
        document.sources.begin());
  });
  note_opened(paths.front());
}

void Files::open_sample(const session::Sample& sample) {
  parts_.workspace.edit("Open a sample",
                        [&](Document& document) { document = session::document_of(sample); });
  parts_.restore_view({});
  session_path_.clear();
  Q_EMIT session_changed();
}

void Files::open_session(const fs::path& path, Origin origin) {
  try {
    session::Session loaded = session::load_session(path);
    if (parts_.remembers) loaded.document = with_remembered_trust(loaded.document);
    if (origin == Origin::crash && session::switch_off_code(loaded.document)) {
      loaded.notes.emplace_back(
          "Steps with your own code are switched off, in case one caused the crash. Tick them in "
          "the Pipeline to run them again.");
    }
    parts_.workspace.edit("Open " + path.filename().string(),
                          [&](Document& document) { document = loaded.document; });
    parts_.restore_view(loaded.view);
    parts_.workspace.select_untrusted_step();
    parts_.banner.complain_of_all(loaded.notes);
    saved_ = loaded.document;
    session_path_.clear();
    if (origin == Origin::named) note_opened(path);
    Q_EMIT session_changed();
  } catch (const Error& error) {
    parts_.banner.complain(error.what());
  }
}

void Files::step_through_folder(bool forwards) {
  const session::Source* current = parts_.workspace.document().current_source();
  if (current == nullptr || session::is_sample(current->path))
    return parts_.banner.inform("Open a file first, to step through its folder.");
  try {
    folder_cursor_ = session::neighbour_of(folder_cursor_.value_or(current->path), forwards);
  } catch (const Error& error) {
    return parts_.banner.complain(error.what());
  }
  if (!folder_cursor_)
    return parts_.banner.inform("There is no other image or matrix in this folder.");
  session::Source next = *current;
  next.path = *folder_cursor_;
  next.pages.reset();
  parts_.errands.start("Opening " + file_name_of(next.path), [this, next](const Monitor& monitor) {
    parts_.cache.read(next, monitor);
    return [this, next] {
      const std::optional<fs::path> cursor = folder_cursor_;
      parts_.workspace.edit("Show " + file_name_of(next.path), [&](Document& document) {
        const auto open = std::ranges::find(document.sources, next.path, &session::Source::path);
        if (open != document.sources.end())
          document.current = static_cast<int>(open - document.sources.begin());
        if (open == document.sources.end() && document.current_source() != nullptr)
          document.sources[document.current] = next;
      });
      if (parts_.errands.is_busy()) folder_cursor_ = cursor;  // The key has been pressed again.
    };
  });
}

void Files::close_current() {
  if (parts_.workspace.document().current_source() == nullptr) return;
  parts_.workspace.edit("Close a file", [](Document& document) {
    document.sources.erase(document.sources.begin() + document.current);
    document.current =
        std::max(std::min(document.current, static_cast<int>(document.sources.size()) - 1), 0);
  });
}

bool Files::save_session(const fs::path& path) {
  try {
    session::save_session(path, parts_.snapshot());
  } catch (const std::exception& error) {
    parts_.banner.complain(error.what());
    return false;
  }
  saved_ = parts_.workspace.document();
  note_opened(path);
  parts_.banner.inform("Saved " + path.string());
  return true;
}

bool Files::has_unsaved_changes() const {
  return !session_path_.empty() && saved_ != parts_.workspace.document();
}

void Files::with_result(const std::string& title,
                        std::function<std::function<void()>(const Value&)> work) {
  const auto proceed = [this, title, work = std::move(work)] {
    const Frame& frame = *parts_.evaluator.frame();
    if (frame.failure || !frame.result || frame.order.document != parts_.workspace.document()) {
      return parts_.banner.complain("There is no result yet" +
                                    (frame.failure ? ": " + frame.failure->message : "."));
    }
    parts_.errands.start(
        title, [work, result = frame.result](const Monitor&) { return work(on_host(result)); });
  };
  if (!parts_.evaluator.is_busy()) return proceed();
  awaiting_result_.emplace_back(proceed);
}

void Files::export_result(const fs::path& path) {
  try {
    session::require_not_among(session::files_read_by(parts_.workspace.document()), path,
                               "choose another name");
  } catch (const Error& error) {
    return parts_.banner.complain(error.what());
  }
  with_result("Exporting " + path.filename().string(),
              [this, path, options = write_options_](const Value& result) {
                const std::vector<std::string> notes = io::write_file(path, result, options);
                return [this, message = with_notes("Exported " + path.string(), notes)] {
                  parts_.banner.inform(message);
                };
              });
}

void Files::copy_result() {
  with_result("Copying", [this](const Value& result) {
    const bool is_image =
        result.shape().kind == Kind::image || result.facts().role == Role::picture;
    const io::Encoded encoded = io::write_bytes(is_image                              ? ".png"
                                                : result.shape().kind == Kind::sparse ? ".mtx"
                                                                                      : ".tsv",
                                                result);
    const QByteArray bytes(reinterpret_cast<const char*>(encoded.bytes.data()),
                           std::ssize(encoded.bytes));
    return [=, this, image = is_image ? QImage::fromData(bytes) : QImage(), notes = encoded.notes] {
      auto* data = new QMimeData;
      data->setData(is_image ? "image/png" : "text/plain", bytes);
      if (!image.isNull()) data->setImageData(image);
      QGuiApplication::clipboard()->setMimeData(data);
      parts_.banner.inform(with_notes("Copied the result.", notes));
    };
  });
}

void Files::copy_command_line() {
  const Value& result = parts_.evaluator.frame()->result;
  const std::string output =
      "result" + (result ? session::lossless_extension(result.shape()) : ".npy");
  try {
    constexpr qsizetype kMostShown = 300;
    const QString command = qt(session::command_line_of(parts_.workspace.document(), output));
    QGuiApplication::clipboard()->setText(command);
    parts_.banner.inform(
        ("Copied: " + command.left(kMostShown) + (command.size() > kMostShown ? "…" : ""))
            .toStdString());
  } catch (const Error& error) {
    parts_.banner.complain(error.what());
  }
}

void Files::keep_and_open(const char* extension, const std::function<QByteArray()>& bytes) {
  const fs::path file =
      data_folder("pasted") /
      (QDateTime::currentDateTime().toString("'pasted' yyyy-MM-dd HH.mm.ss.zzz").toStdString() +
       extension);
  parts_.errands.start("Pasting", [=, this](const Monitor&) {
    const QByteArray content = bytes();
    const auto span = std::as_bytes(std::span(content.constData(), content.size()));
    io::read_bytes(span, std::string("the pasted data") + extension);
    io::replace_file(file, span);
    return [=, this] { open_data({file}); };
  });
}

void Files::open_text(const std::string& text) {
  keep_and_open(".csv", [text] { return QByteArray::fromStdString(text); });
}

void Files::paste(const QMimeData& data) {
  std::vector<std::string> paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths.push_back(url.toLocalFile().toStdString());
  }
  if (!paths.empty()) return open(paths);
  if (data.hasFormat("image/png"))
    return keep_and_open(".png", [png = data.data("image/png")] { return png; });
  if (data.hasImage()) {
    return keep_and_open(".png", [image = data.imageData().value<QImage>()] {
      QBuffer png;
      image.save(&png, "PNG");
      return png.data();
    });
  }
  const QString text = data.text();
  if (text.startsWith('/') && QFile::exists(text.trimmed()))
    return open({text.trimmed().toStdString()});
  if (data.hasUrls() || std::ranges::none_of(text, [](QChar letter) { return letter.isDigit(); })) {
    return parts_.banner.complain(
        "That is not an image, a file on this machine, or a grid of numbers.");
  }
  open_text(text.toStdString());
}

}  // namespace warplight::desktop
