#include "app/desktop/desktop.hpp"

#include <QApplication>
#include <QTimer>
#include <future>
#include <iostream>

#include "app/desktop/graphics.hpp"
#include "app/desktop/script.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

/// Qt aborts, with a core dump, when it cannot reach the display.
void report_qt_message(QtMsgType type, const QMessageLogContext& /*context*/,
                       const QString& message) {
  if (message.startsWith("QStandardPaths:")) return;
  std::cerr << "warplight: " << message.trimmed().toStdString() << '\n';
  if (type == QtFatalMsg) std::_Exit(1);
}

}  // namespace

void allow_device_changes(std::unique_ptr<MainWindow>& window, bool remembers) {
  const auto change = [&window, remembers](const session::DeviceChoice& choice) {
    try {
      session::OpenDevice device = session::open_device(choice);
      const MainWindow::Handover handover = window->hand_over();
      const bool quits = QApplication::quitOnLastWindowClosed();
      QApplication::setQuitOnLastWindowClosed(false);
      window.reset();
      window = std::make_unique<MainWindow>(std::move(device), handover.session, remembers);
      window->take_over(handover);
      allow_device_changes(window, remembers);
      window->show();
      QApplication::setQuitOnLastWindowClosed(quits);
    } catch (const Error& error) {
      if (!window) throw;
      window->banner().complain(error.what());
    }
  };
  // The menu that asks is part of the window that goes.
  window->change_device = [change](const session::DeviceChoice& choice) {
    QTimer::singleShot(0, [change, choice] { change(choice); });
  };
}

int run(Launch launch) {
  require_display();
  if (launch.device.mode != session::DeviceChoice::Mode::cpu) prefer_nvidia_opengl();
  // Starting CUDA takes about as long as starting Qt, so they go side by side.
  std::future<session::OpenDevice> device =
      std::async(std::launch::async, session::open_device, launch.device);

  std::string name = "warplight";
  char* argument = name.data();
  int count = 1;
  qInstallMessageHandler(report_qt_message);
  configure_opengl();
  const QApplication application(count, &argument);
  QCoreApplication::setOrganizationName("warplight");
  QCoreApplication::setApplicationName("warplight");
  require_opengl();
  install_style();

  session::Document& document = launch.session.document;
  if (document.sources.empty() && document.steps.empty())
    document = session::document_of(session::samples().front());
  if (document.sources.empty() && !session::makes_its_own_data(document.steps))
    document.sources = {{session::samples().front().path}};
  session::anchor_paths(document, ".");

  const bool is_attended = !launch.script.is_unattended();
  auto window = std::make_unique<MainWindow>(device.get(), launch.session, is_attended);
  for (const std::string& operand : launch.operands) window->files().note_opened(operand);
  if (const auto& size = launch.script.size) window->resize(size->width, size->height);
  window->show();
  if (!is_attended) return run_script(*window, launch.script, std::cout);
  allow_device_changes(window, true);
  // With no window manager, nothing else would give it the keyboard.
  window->activateWindow();
  return QApplication::exec();
}

}  // namespace warplight::desktop
