#include <QCoreApplication>

#include "app/desktop/application.hpp"
#include "app/desktop/desktop.hpp"
#include "app/desktop/window/main_window.hpp"
#include "compute/core/error.hpp"
#include "compute/core/operation/slider.hpp"

namespace warplight::desktop {
namespace {

void wait_until_drawn(MainWindow& window) {
  while (!window.is_up_to_date()) {
    if (!window.isVisible()) throw Error("the window was closed early");
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  const Frame& frame = *window.evaluator().frame();
  if (frame.failure && frame.failure->exception) std::rethrow_exception(frame.failure->exception);
  if (frame.failure) throw Error("{}", frame.failure->message);
  if (!window.viewport().problem().empty()) throw Error("{}", window.viewport().problem());
}

/// The first number of the first step that has one, moved to and fro as a hand would drag it.
class SliderDrag {
 public:
  explicit SliderDrag(MainWindow& window) : window_(window) {
    const Frame& frame = *window.evaluator().frame();
    for (const StepReport& step : frame.report.steps) {
      const engine::Binding& binding = frame.bindings.at(step.step_id);
      const auto found = std::ranges::find_if(binding.operation->parameters, &Parameter::is_number);
      if (found == binding.operation->parameters.end()) continue;
      step_id_ = step.step_id;
      parameter_ = &*found;
      start_ = place_along(*found, number_in(binding.request.arguments(), *found));
      window.workspace().select_step(step_id_);
      return;
    }
  }

  std::string name() const { return parameter_ != nullptr ? parameter_->name : ""; }

  void advance() {
    const session::Document before = window_.workspace().document();
    // A whole number takes several moves to change, and a frame without a change would cost
    // nothing.
    for (int tries = 0;
         parameter_ != nullptr && tries < kDragPeriod && window_.workspace().document() == before;
         ++tries) {
      const std::string value =
          number_text(*parameter_, value_along(*parameter_, place_in_drag(start_, ++moves_)));
      window_.workspace().edit_step(
          step_id_, "Sweep", [&](Step& step) { assign(step, parameter_->name, value); }, "sweep");
    }
    if (window_.workspace().document() != before) return;
    // With nothing to move, the view zooms in and out, so that each frame is drawn afresh.
    window_.viewport().zoom_by(++moves_ % kDragPeriod < kDragPeriod / 2 ? 1.01 : 1 / 1.01);
    window_.evaluate();
  }

 private:
  MainWindow& window_;
  int step_id_ = 0;
  const Parameter* parameter_ = nullptr;
  double start_ = 0;
  int moves_ = 0;
};

instruments::FrameTimes measure_frames(MainWindow& window, int frames) {
  // The first frames fill the memory pools, and are left out.
  constexpr int kWarmUp = 3;
  SliderDrag drag(window);
  for (int i = 0; i < kWarmUp; ++i) {
    drag.advance();
    wait_until_drawn(window);
  }
  instruments::FrameTimes times(drag.name(), window.viewport().status(), window.gpu());
  Stopwatch watch;
  std::optional<double> preview_ms;
  const QObject listener;
  QObject::connect(&window.evaluator(), &Evaluator::previewed, &listener,
                   [&] { preview_ms = watch.elapsed_ms(); });
  for (int i = 0; i < frames; ++i) {
    watch = {};
    preview_ms.reset();
    drag.advance();
    wait_until_drawn(window);
    const double elapsed_ms = watch.elapsed_ms();
    times.intervals.push_back(elapsed_ms);
    times.latencies.push_back(preview_ms.value_or(elapsed_ms - window.ms_since_drawn()));
  }
  times.finish(window.viewport().status());
  return times;
}

void save_screenshot(MainWindow& window, const std::string& path) {
  while (window.evaluator().is_moving() || window.evaluator().owes_thumbnails())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QCoreApplication::processEvents();
  save_png(window.viewport().screenshot(), path);
}

}  // namespace

int run_script(MainWindow& window, const instruments::Script& script, std::ostream& out) {
  wait_until_drawn(window);
  if (script.frames > 0) {
    const instruments::FrameTimes times = measure_frames(window, script.frames);
    out << (script.json ? times.json() : times.text()) << '\n';
  } else if (script.json) {
    out << fmt::format(R"({{"display": "{}"}})", name_of(window.viewport().status().route)) << '\n';
  }
  if (!script.screenshot.empty()) save_screenshot(window, script.screenshot);
  return 0;
}

}  // namespace warplight::desktop
