#include "app/desktop/files/opener.hpp"

#include <QBuffer>
#include <QDateTime>
#include <QFile>
#include <QImage>
#include <QUrl>

#include "app/desktop/files/autosave.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/session/folder.hpp"
#include "app/session/source_options.hpp"
#include "app/session/streams.hpp"
#include "app/session/talk_file.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {
namespace {

namespace fs = std::filesystem;
using session::Document;

/// Whether the message names a choice of the reading menu as its way out.
bool asks_how_to_read(const Error& error) {
  return std::ranges::any_of(session::source_options(), [&](const session::SourceOption& option) {
    return std::string_view(error.what()).find(" --" + option.name) != std::string_view::npos;
  });
}

}  // namespace

Opener::Opener(FileParts parts, session::FileCache& cache, SessionKeeper& sessions)
    : parts_(parts), cache_(cache), sessions_(sessions) {
  connect(&parts_.workspace, &Workspace::document_changed, this,
          [this] { folder_cursor_.reset(); });
}

void Opener::open(const std::vector<std::string>& paths) {
  std::vector<std::string> data;
  try {
    for (const std::string& path : paths) {
      if (session::is_session_file(path)) {
        sessions_.open_session(path);
      } else if (session::is_talk_file(path)) {
        open_talk(path);
      } else if (fs::is_directory(path)) {
        const std::vector<fs::path> inside = session::readable_files(path);
        // The files of a DICOM series often have no extension, and mean little one by one.
        const bool is_series =
            inside.empty() || lower_case(inside.front().extension().native()) == ".dcm";
        data.push_back(is_series ? path : inside.front().string());
      } else {
        data.push_back(path);
      }
    }
  } catch (const std::exception& error) {
    parts_.banner.complain(error.what());
  }
  if (!data.empty()) open_data(data);
}

void Opener::open_data(const std::vector<std::string>& paths) {
  Document named;
  for (const std::string& path : paths) named.sources.push_back({path});
  session::anchor_paths(named, ".");
  parts_.file_tasks.start("Opening " + file_name_of(paths.front()), [this, sources = named.sources](
                                                                        const Monitor& monitor) {
    std::vector<std::string> good;
    std::vector<std::string> faults;
    bool asks = false;
    for (const session::Source& source : sources) {
      try {
        // The others are read when they are first shown.
        if (good.empty()) cache_.read(source, monitor);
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
      if (!good.empty()) add_sources(good);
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

void Opener::add_sources(const std::vector<std::string>& paths) {
  parts_.workspace.edit("Open " + file_name_of(paths.front()), [&](Document& document) {
    // A sample and its steps make way for the user's own data.
    if (session::is_untouched_sample(document)) document = {};
    for (const std::string& path : paths) {
      if (document.position_of_file(path) < 0) document.sources.push_back({path});
    }
    document.current = document.position_of_file(paths.front());
  });
  sessions_.note_opened(paths.front());
}

void Opener::step_through_folder(bool forwards) {
  const session::Source* current = parts_.workspace.document().current_source();
  if (current == nullptr || session::is_no_file(current->path))
    return parts_.banner.inform("Open a file first, to step through its folder.");
  const Value& shown = parts_.evaluator.frame()->input.value;
  try {
    folder_cursor_ = session::neighbour_of(folder_cursor_.value_or(current->path), forwards,
                                           shown && shown.shape().kind == Kind::image);
  } catch (const Error& error) {
    return parts_.banner.complain(error.what());
  }
  if (!folder_cursor_)
    return parts_.banner.inform("There is no other image or matrix in this folder.");
  session::Source next = *current;
  next.path = *folder_cursor_;
  next.pages.reset();
  parts_.file_tasks.start(
      "Opening " + file_name_of(next.path),
      [this, next](const Monitor& monitor) -> std::function<void()> {
        try {
          cache_.read(next, monitor);
        } catch (const Cancelled&) {
          throw;
        } catch (const Error& error) {
          return [this, message = std::string(error.what())] {
            parts_.banner.complain(folder_fault_ = message);
          };
        }
        return [this, next] {
          parts_.banner.withdraw(folder_fault_);
          const std::optional<fs::path> cursor = folder_cursor_;
          parts_.workspace.edit("Show " + file_name_of(next.path), [&](Document& document) {
            if (const int open = document.position_of_file(next.path); open >= 0) {
              document.current = open;
            } else if (document.current_source() != nullptr) {
              document.sources[document.current] = next;
            }
          });
          if (parts_.file_tasks.is_busy())
            folder_cursor_ = cursor;  // The key has been pressed again.
        };
      });
}

void Opener::close_current() {
  if (parts_.workspace.document().current_source() == nullptr) return;
  parts_.workspace.edit("Close a file", [](Document& document) {
    document.sources.erase(document.sources.begin() + document.current);
    document.current =
        std::max(std::min(document.current, static_cast<int>(document.sources.size()) - 1), 0);
  });
}

void Opener::keep_and_open(const char* extension, const std::function<QByteArray()>& bytes) {
  const fs::path file =
      data_folder("pasted") /
      (QDateTime::currentDateTime().toString("'pasted' yyyy-MM-dd HH.mm.ss.zzz").toStdString() +
       extension);
  parts_.file_tasks.start("Pasting", [=, this](const Monitor&) {
    const QByteArray content = bytes();
    const auto span = std::as_bytes(std::span(content.constData(), content.size()));
    io::read_bytes(span, std::string("the pasted data") + extension);
    io::replace_file(file, span);
    return [=, this] { open_data({file}); };
  });
}

void Opener::open_text(const std::string& text) {
  keep_and_open(".csv", [text] { return QByteArray::fromStdString(text); });
}

void Opener::paste(const QMimeData& data) {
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
