#include <QCoreApplication>
#include <QGuiApplication>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "app/desktop/dialogs/talk_editor.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/samples.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::desktop {
namespace {

QString own_program() {
  const QString beside = QCoreApplication::applicationDirPath();
  return QStandardPaths::findExecutable("warplight", {beside, beside + "/.."});
}

/// The presenter is a process of its own, which ends with this window. `folder` lasts until then.
void present(MainWindow& window, QStringList arguments,
             const std::shared_ptr<QTemporaryDir>& folder = {}) {
  arguments << "--device"
            << (window.gpu() != nullptr          ? QString("gpu:%1").arg(window.gpu()->ordinal)
                : cuda::inventory().gpus.empty() ? "auto"
                                                 : "cpu");
  if (&theme() == &render::kLightPalette) arguments << "--light";
  auto* process = new QProcess(&window.banner());
  process->setObjectName("presenter");
  QObject::connect(
      process, &QProcess::finished, process,
      [process, folder, &window](int status, QProcess::ExitStatus how) {
        if (status != 0 && how == QProcess::NormalExit)
          window.banner().complain(process->readAllStandardError().trimmed().toStdString());
        process->deleteLater();
      });
  QObject::connect(process, &QProcess::errorOccurred, process,
                   [process, &window](QProcess::ProcessError error) {
                     if (error == QProcess::FailedToStart)
                       window.banner().complain("The presenter cannot start: " +
                                                process->errorString().toStdString());
                   });
  process->start(own_program(), QStringList("present") + arguments);
}

void present_session(MainWindow& window) {
  const session::Session session = window.snapshot();
  const session::Source* source = session.document.current_source();
  const std::string name =
      source == nullptr ? "Untitled" : std::filesystem::path(source->path).stem().string();
  const auto folder = std::make_shared<QTemporaryDir>();
  const QString path = folder->filePath(
      qt(session::is_sample(name) ? name.substr(session::kSamplePrefix.size()) : name) +
      ".warplight");
  try {
    session::save_session(path.toStdString(), session);
  } catch (const std::exception& error) {
    return window.banner().complain(error.what());
  }
  QStringList arguments(path);
  if (std::ranges::all_of(session.document.steps, &Step::is_trusted)) arguments << "--trust";
  present(window, arguments, folder);
}

TalkEditor& edit_talk(MainWindow& window) {
  auto* editor = new TalkEditor(
      own_program(), [&window](const QString& path) { present(window, {path}); }, &window);
  editor->show();
  return *editor;
}

}  // namespace

void build_demo_menu(MainWindow& window, QMenu* menu) {
  window.opener().open_talk = [&window](const std::string& path) {
    edit_talk(window).open_file(qt(path));
  };
  add_command(menu, "&Present the live demos", "F5", [&] { present(window, {}); });
  add_command(menu, "Present this &session", "Shift+F5", [&] { present_session(window); });
  add_command(menu, "Put a &talk together…", "", [&] { edit_talk(window); });
  menu->addSeparator();
  for (const session::Sample& sample : session::samples()) {
    add_command(menu, menu_text(sample.title), "",
                [&window, sample] { window.sessions().open_sample(sample); });
  }
}

}  // namespace warplight::desktop
