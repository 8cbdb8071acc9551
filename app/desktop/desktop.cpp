#include "app/desktop/desktop.hpp"

#include <QApplication>
#include <future>
#include <iostream>

#include "app/desktop/graphics.hpp"
#include "app/desktop/script.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/session/samples.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text.hpp"

namespace warplight::desktop {
namespace {

std::optional<QSize> parse_size(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::vector<std::string> sides = split(text, 'x');
  const auto side = [&](const std::string& part) {
    const double pixels = parse_number(part).value_or(0);
    if (sides.size() != 2 || !(pixels >= 200 && pixels <= 16384))
      throw UsageError("--size must be like 1600x900, not \"{}\"", text);
    return static_cast<int>(pixels);
  };
  return QSize(side(sides.front()), side(sides.back()));
}

/// Qt aborts, with a core dump, when it cannot reach the display.
void report_qt_message(QtMsgType type, const QMessageLogContext& /*context*/,
                       const QString& message) {
  if (message.startsWith("QStandardPaths:")) return;
  std::cerr << "warplight: " << message.trimmed().toStdString() << '\n';
  if (type == QtFatalMsg) std::_Exit(1);
}

}  // namespace

int run(Launch launch) {
  const std::optional<QSize> size = parse_size(launch.size);
  if (!launch.screenshot.empty() &&
      !QString::fromStdString(launch.screenshot).endsWith(".png", Qt::CaseInsensitive)) {
    throw UsageError("--screenshot writes a PNG, so its name must end in .png");
  }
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

  MainWindow window(device.get(), launch.session, !launch.is_scripted());
  for (const std::string& operand : launch.operands) window.files().note_opened(operand);
  if (size) window.resize(*size);
  window.show();
  // With no window manager, nothing else would give it the keyboard.
  if (!launch.is_scripted()) window.activateWindow();
  return launch.is_scripted() ? run_script(window, launch, std::cout) : QApplication::exec();
}

}  // namespace warplight::desktop
