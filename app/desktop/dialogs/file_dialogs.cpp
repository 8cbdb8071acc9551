#include <QFileDialog>

#include "app/desktop/dialogs/dialogs.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/streams.hpp"

namespace warplight::desktop {
namespace {

namespace fs = std::filesystem;

/// The current file, or a name in the working folder if it is a sample or there is none.
fs::path starting_point(MainWindow& window) {
  const session::Source* source = window.workspace().document().current_source();
  if (source != nullptr && !session::is_no_file(source->path)) return source->path;
  if (source != nullptr && session::is_camera(source->path)) return fs::absolute("camera");
  return fs::absolute(source != nullptr ? source->path.substr(source->path.find(':') + 1)
                                        : "untitled");
}

QFileDialog* file_dialog(MainWindow& window, const QString& title, const QStringList& filters) {
  auto* dialog = new QFileDialog(&window, title, qt(starting_point(window).parent_path().string()));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setNameFilters(filters);
  return dialog;
}

QString patterns_of(const io::FormatInfo& format) {
  QString patterns;
  for (const std::string& extension : format.extensions) patterns += " *" + qt(extension);
  return patterns;
}

void ask_where(QFileDialog* dialog, const std::string& name,
               const std::function<void(const fs::path&)>& save) {
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(qt(name));
  dialog->setDefaultSuffix(qt(fs::path(name).extension().string()));
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1, 1).remove(')').trimmed());
  });
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                   [save](const QString& path) { save(path.toStdString()); });
  dialog->open();
}

}  // namespace

void ask_to_open(MainWindow& window) {
  QString patterns = "*.warplight";
  for (const io::FormatInfo& format : io::formats())
    patterns += format.readable ? patterns_of(format) : "";
  QFileDialog* dialog =
      file_dialog(window, "Open",
                  {"Images, videos, matrices and sessions (" + patterns + ")", "All files (*)"});
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  QObject::connect(dialog, &QFileDialog::filesSelected, &window,
                   [&window](const QStringList& chosen) {
                     std::vector<std::string> paths;
                     for (const QString& path : chosen) paths.push_back(path.toStdString());
                     window.opener().open(paths);
                   });
  dialog->open();
}

void ask_for_path(MainWindow& window, const char* title, const char* filter, const char* ending,
                  const std::function<void(const fs::path&)>& save) {
  ask_where(file_dialog(window, title, {filter}), starting_point(window).stem().string() + ending,
            save);
}

void ask_to_open_folder(MainWindow& window) {
  QFileDialog* dialog = file_dialog(window, "Open a folder of slices as a volume", {});
  dialog->setFileMode(QFileDialog::Directory);
  QObject::connect(dialog, &QFileDialog::fileSelected, &window, [&window](const QString& path) {
    window.opener().open_data({path.toStdString()});
  });
  dialog->open();
}

void ask_to_save_session(MainWindow& window) {
  ask_for_path(window, "Save session", "Warplight session (*.warplight)", ".warplight",
               [&window](const fs::path& path) { window.sessions().save_session(path); });
}

void ask_to_export(MainWindow& window) {
  const Value& result = window.evaluator().frame()->result;
  if (!result) return window.banner().complain("There is no result to export yet.");
  const std::string extension = usual_extension(*window.evaluator().frame());
  QStringList filters;
  for (const io::FormatInfo& format : io::formats()) {
    if (std::ranges::count(format.writable, result.shape().kind) == 0) continue;
    const bool usual = std::ranges::count(format.extensions, extension) > 0;
    if (!usual && format.extensions.front() == ".wlmodel") continue;
    filters.insert(usual ? 0 : filters.size(),
                   qt(format.name) + " (" + patterns_of(format).trimmed() + ")");
  }
  ask_where(file_dialog(window, "Export result", filters),
            starting_point(window).stem().string() + "-result" + extension,
            [&window](const fs::path& path) { window.exporter().export_result(path); });
}

}  // namespace warplight::desktop
