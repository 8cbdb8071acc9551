#include <QMessageBox>

#include "app/desktop/desktop.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/window/main_window.hpp"
#include "compute/cuda/stream/fault.hpp"

namespace warplight::desktop {
namespace {

/// Why the work could not be saved; empty if it was.
std::string rescue(const MainWindow& window) {
  try {
    session::save_session(rescued_session(), window.snapshot());
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

void ask_how_to_go_on(MainWindow& window, const std::function<void()>& restart) {
  const std::string unsaved = rescue(window);
  const std::string advice =
      unsaved.empty()
          ? fmt::format(
                "Your work is saved in {}\n\nThe GPU works again after a restart, which "
                "reopens that file. The CPU can take over at once, and keeps the undo history.",
                rescued_session().string())
          : fmt::format(
                "Your work is still open, but could not be saved: {}\n\nGo on with the CPU, "
                "and save it elsewhere before you restart.",
                unsaved);
  auto* question = new QMessageBox(
      QMessageBox::NoIcon, "The GPU has stopped",
      qt(fmt::format("The GPU has stopped: {}\n\n{}", cuda::fault(), advice)), {}, &window);
  question->setObjectName("gpu fault");
  question->setTextFormat(Qt::PlainText);
  question->setAttribute(Qt::WA_DeleteOnClose);
  QPushButton* go_on = question->addButton("Go on with the &CPU", QMessageBox::RejectRole);
  QPushButton* again = question->addButton("&Restart", QMessageBox::AcceptRole);
  again->setEnabled(unsaved.empty());
  question->setDefaultButton(go_on);
  question->setEscapeButton(go_on);
  QObject::connect(question, &QDialog::finished, &window, [=, &window] {
    if (question->clickedButton() == again) return restart();
    window.change_device(session::parse_device("cpu"));
  });
  question->open();
}

}  // namespace

std::filesystem::path rescued_session() { return data_folder("last") / "rescued.warplight"; }

void watch_for_gpu_fault(MainWindow& window, std::function<void()> restart) {
  constexpr int kIntervalMs = 250;
  if (!cuda::fault().empty()) return;  // This window is the answer to it.
  auto* timer = new QTimer(&window);
  QObject::connect(timer, &QTimer::timeout, timer, [timer, &window, restart = std::move(restart)] {
    if (cuda::fault().empty()) return;
    timer->stop();
    ask_how_to_go_on(window, restart);
  });
  timer->start(kIntervalMs);
}

}  // namespace warplight::desktop
