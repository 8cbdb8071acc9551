#include "app/desktop/desktop.hpp"

#include <QApplication>
#include <QSettings>
#include <QTimer>
#include <cstring>
#include <future>
#include <iostream>

#include <unistd.h>

#include "app/desktop/application.hpp"
#include "app/desktop/graphics.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"

namespace warplight::desktop {
namespace {

constexpr int kRestart = -1;  // As a status of the event loop.

/// A step inside a library cannot be interrupted. Once all is saved, it is not worth waiting for.
void close_without_lingering(std::unique_ptr<MainWindow>& window) {
  constexpr std::chrono::seconds kPatience{2};
  window->exporter().finish_writing();
  QSettings().sync();
  std::promise<void> closed;
  const std::jthread watchdog([gone = closed.get_future(), kPatience] {
    if (gone.wait_for(kPatience) == std::future_status::timeout) std::_Exit(0);
  });
  window.reset();
  closed.set_value();
}

/// Nothing is released first, since calls to a GPU that has stopped may never return.
[[noreturn]] void restart(MainWindow& window) {
  window.exporter().finish_writing();
  window.hand_over();
  QSettings().sync();
  const std::string program = QCoreApplication::applicationFilePath().toStdString();
  const std::string device = window.gpu() != nullptr ? window.device().id() : "auto";
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  execl(program.c_str(), program.c_str(), rescued_session().c_str(), "--device", device.c_str(),
        nullptr);
  throw Error("cannot restart: {}; your work is in {}", std::strerror(errno),
              rescued_session().string());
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
  watch_for_gpu_fault(*window, [] { QCoreApplication::exit(kRestart); });
}

int run(Launch launch) {
  require_display();
  // Python's OpenCV points this at its own Qt, whose plugins ours cannot load.
  if (launch.is_live && qgetenv("QT_QPA_PLATFORM_PLUGIN_PATH").contains("/cv2/"))
    qunsetenv("QT_QPA_PLATFORM_PLUGIN_PATH");
  if (launch.device.mode != session::DeviceChoice::Mode::cpu) prefer_nvidia_opengl();
  // Starting CUDA takes about as long as starting Qt, so they go side by side.
  std::future<session::OpenDevice> device =
      std::async(std::launch::async, session::open_device, launch.device);

  configure_opengl();
  const std::unique_ptr<QApplication> application = start_application();
  require_opengl();

  session::Document& document = launch.session.document;
  if (document.sources.empty() && document.steps.empty() && !launch.is_live)
    document = session::document_of(session::samples().front());
  if (document.sources.empty() && !session::makes_its_own_data(document.steps) && !launch.is_live)
    document.sources = {{session::samples().front().path}};
  session::anchor_paths(document, ".");

  const bool is_attended = !launch.script.is_unattended();
  auto window = std::make_unique<MainWindow>(device.get(), launch.session, is_attended);
  for (const std::string& operand : launch.operands) {
    // The next fault overwrites that file, so Save must ask for another name.
    if (!is_attended || operand != rescued_session()) window->sessions().note_opened(operand);
  }
  if (launch.is_live) window->listen();
  if (const auto& size = launch.script.size) {
    window->resize(size->width, size->height);
    if (!is_attended) window->reset_layout();
  }
  window->show();
  if (!is_attended) return run_script(*window, launch.script, std::cout);
  allow_device_changes(window, true);
  // With no window manager, nothing else would give it the keyboard.
  window->activateWindow();
  const int status = QApplication::exec();
  if (status == kRestart) restart(*window);
  close_without_lingering(window);
  return status;
}

}  // namespace warplight::desktop
