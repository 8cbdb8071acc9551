#include "app/desktop/script.hpp"

#include <QBuffer>
#include <QCoreApplication>

#include "app/desktop/widgets/number_field.hpp"
#include "app/desktop/window/main_window.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text.hpp"
#include "compute/cuda/devices.hpp"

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
class Sweep {
 public:
  explicit Sweep(MainWindow& window) : window_(window) {
    const Frame& frame = *window.evaluator().frame();
    for (const StepReport& step : frame.report.steps) {
      const engine::Binding& binding = frame.bindings.at(step.step_id);
      const auto found = std::ranges::find_if(binding.operation->parameters, &Parameter::is_number);
      if (found == binding.operation->parameters.end()) continue;
      step_id_ = step.step_id;
      parameter_ = &*found;
      const Arguments& arguments = binding.request.arguments();
      const bool whole = found->type == Parameter::Type::integer;
      start_ = place_along(
          *found, whole ? arguments.integer<double>(found->name) : arguments.real(found->name));
      window.workspace().select_step(step_id_);
      return;
    }
  }

  std::string name() const { return parameter_ != nullptr ? parameter_->name : ""; }

  /// A fifth of the slider to either side and back, in 80 frames.
  void advance() {
    constexpr double kReach = 0.2;
    constexpr int kPeriod = 80;
    const session::Document before = window_.workspace().document();
    // A whole number takes several moves to change, and a frame without a change would cost
    // nothing.
    for (int tries = 0;
         parameter_ != nullptr && tries < kPeriod && window_.workspace().document() == before;
         ++tries) {
      const double wave =
          std::abs(4.0 * ((++moves_ + 3 * kPeriod / 4) % kPeriod) / kPeriod - 2) - 1;
      const std::string value = number_text(
          *parameter_, value_along(*parameter_, std::clamp(start_ + kReach * wave, 0.0, 1.0)));
      window_.workspace().edit_step(
          step_id_, "Sweep", [&](Step& step) { assign(step, parameter_->name, value); }, "sweep");
    }
    if (window_.workspace().document() != before) return;
    // With nothing to move, the view zooms in and out, so that each frame is drawn afresh.
    window_.viewport().zoom_by(++moves_ % kPeriod < kPeriod / 2 ? 1.01 : 1 / 1.01);
    window_.evaluate();
  }

 private:
  MainWindow& window_;
  int step_id_ = 0;
  const Parameter* parameter_ = nullptr;
  double start_ = 0;
  int moves_ = 0;
};

void measure_frames(MainWindow& window, const Launch& launch, std::ostream& out) {
  // The first frames fill the memory pools, and are left out.
  constexpr int kWarmUp = 3;
  const auto host_bytes = [&] {
    return transferred_bytes() + window.viewport().status().host_bytes;
  };
  const auto allocations = [&] {
    return window.gpu() != nullptr ? cuda::memory_use(window.gpu()->ordinal).allocations : 0;
  };
  Sweep sweep(window);
  for (int i = 0; i < kWarmUp; ++i) {
    sweep.advance();
    wait_until_drawn(window);
  }
  const std::uint64_t bytes_before = host_bytes();
  const std::uint64_t allocations_before = allocations();
  std::vector<double> intervals;
  std::vector<double> latencies;
  for (int i = 0; i < launch.frames; ++i) {
    const Stopwatch watch;
    sweep.advance();
    wait_until_drawn(window);
    const double elapsed_ms = watch.elapsed_ms();
    intervals.push_back(elapsed_ms);
    latencies.push_back(elapsed_ms - window.ms_since_drawn());
  }
  const Spread frame = spread_of(intervals);
  const Spread latency = spread_of(latencies);
  const char* display = name_of(window.viewport().status().route);
  const std::uint64_t bytes = (host_bytes() - bytes_before) / launch.frames;
  if (!launch.json) {
    out << fmt::format(
        "display: {}\nframe: median {}, p99 {}\nlatency: median {}, p99 {}\nto and from the host: "
        "{} a frame\n",
        display, duration_text(frame.median), duration_text(frame.p99),
        duration_text(latency.median), duration_text(latency.p99),
        bytes_text(static_cast<double>(bytes)));
    return;
  }
  out << fmt::format(
             R"({{"display": "{}", "frames": {}, "parameter": "{}", "frame_ms": {{"median": {}, "p99": {}}}, )"
             R"("latency_ms": {{"median": {}, "p99": {}}}, "host_bytes_per_frame": {}, "device_allocations": {}}})",
             display, launch.frames, sweep.name(), frame.median, frame.p99, latency.median,
             latency.p99, bytes, allocations() - allocations_before)
      << '\n';
}

void save_screenshot(MainWindow& window, const std::string& path) {
  QCoreApplication::processEvents();
  QBuffer png;
  window.viewport().screenshot().convertToFormat(QImage::Format_RGB888).save(&png, "PNG");
  io::replace_file(path, std::as_bytes(std::span(png.data().constData(), png.data().size())));
}

}  // namespace

int run_script(MainWindow& window, const Launch& launch, std::ostream& out) {
  wait_until_drawn(window);
  if (launch.frames > 0) {
    measure_frames(window, launch, out);
  } else if (launch.json) {
    out << fmt::format(R"({{"display": "{}"}})", name_of(window.viewport().status().route)) << '\n';
  }
  if (!launch.screenshot.empty()) save_screenshot(window, launch.screenshot);
  return 0;
}

}  // namespace warplight::desktop
