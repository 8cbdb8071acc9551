#include "app/desktop/measure/instruments.hpp"

#include "app/desktop/widgets/focus.hpp"
#include "app/instruments/profile.hpp"

namespace warplight::desktop {

Instruments::Instruments(QMainWindow& window, QDockWidget& timings, Workspace& workspace,
                         Evaluator& evaluator, const DeviceInfo* gpu,
                         std::function<void(const std::string&)> complain)
    : QObject(&window),
      window_(window),
      evaluator_(evaluator),
      gpu_(gpu),
      complain_(std::move(complain)),
      sweep_(new SweepPanel(workspace, evaluator, gpu)) {
  // It takes the keys that zoom it even before it has been measured, and its lanes need the room.
  timeline_->findChild<QWidget*>("timeline chart")->setFocusPolicy(Qt::StrongFocus);
  timeline_->findChild<QSplitter*>()->setSizes({600, 400});
  device_->setObjectName("device table");
  device_->setAccessibleName("Device");
  const std::array<std::pair<const char*, QWidget*>, 4> parts = {
      {{"Timeline", timeline_}, {"Roofline", roofline_}, {"Compare", sweep_}, {"Device", device_}}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    auto* dock = docks_.at(i) = new QDockWidget(parts.at(i).first);
    dock->setObjectName(dock->windowTitle());
    dock->setWidget(parts.at(i).second);
    window.addDockWidget(Qt::BottomDockWidgetArea, dock);
    window.tabifyDockWidget(&timings, dock);
    dock->hide();
    connect(dock, &QDockWidget::visibilityChanged, this, [this, i](bool is_visible) {
      in_view_.at(i) = is_visible;
      schedule();
      show_device();
    });
  }
  // A drag is let end first, and so are the repeats that fill the Timings dock.
  pause_.setSingleShot(true);
  pause_.setInterval(400);
  sensors_.setSingleShot(true);
  sensors_.setInterval(1000);
  connect(&pause_, &QTimer::timeout, this, &Instruments::measure);
  connect(&sensors_, &QTimer::timeout, this, &Instruments::show_device);
  connect(&evaluator, &Evaluator::frame_ready, this, &Instruments::schedule);
  connect(&evaluator, &Evaluator::timed_again, this, [this] {
    if (pause_.isActive() && evaluator_.is_active()) pause_.start();
  });
  show_profile("Measuring…");
}

void Instruments::bring_up(Tab tab) {
  QDockWidget& dock = *docks_.at(static_cast<std::size_t>(tab));
  bring_up_roomy(window_, dock);
  focus_panel(dock);
}

bool Instruments::is_in_view(Tab tab) const { return in_view_.at(static_cast<std::size_t>(tab)); }

bool Instruments::is_wanted() const {
  return is_in_view(Tab::timeline) || is_in_view(Tab::roofline) || !waiting_.empty();
}

const ChartView* Instruments::chart_in_view() const {
  for (const auto& [tab, reading] : {std::pair<Tab, Reading*>{Tab::timeline, timeline_},
                                     {Tab::roofline, roofline_},
                                     {Tab::compare, sweep_}}) {
    if (is_in_view(tab) && reading->chart().chart()) return &reading->chart();
  }
  return nullptr;
}

void Instruments::with_dossier(Use use) {
  waiting_.push_back(std::move(use));
  schedule();
  if (measured_ && !thread_.is_running() && !evaluator_.is_busy()) show_profile(problem_);
}

void Instruments::schedule() {
  const Frame& frame = *evaluator_.frame();
  if (measured_ && (frame.failure || !frame.result ||
                    *measured_ != std::pair(frame.result.id(), frame.order.mode))) {
    measured_.reset();
    thread_.stop();
    for (Reading* reading : {timeline_, roofline_}) {
      reading->hide_progress();
      reading->set_remark("Measuring… This is from before the last edit.");
    }
  }
  if (!measured_ && is_wanted()) pause_.start();
}

void Instruments::measure() {
  if (!is_wanted() || evaluator_.is_busy()) return;
  const FramePointer frame = evaluator_.frame();
  if (frame->failure) return show_profile("There is nothing to measure while a step fails.");
  if (frame->report.steps.empty())
    return show_profile("Add a step with Ctrl+K, and it is measured here.");
  measured_ = {frame->result.id(), frame->order.mode};
  for (Reading* reading : {timeline_, roofline_}) reading->show_progress(0, 0);
  thread_.start(
      frame->order.mode == Mode::cpu ? nullptr : gpu_,
      [this, job = job_of(frame)](Device* device, const std::stop_token& stop,
                                  const MeasurementThread::Post& post) {
        post([this, profile = instruments::profile_of(job, device, {.stop = stop})] {
          profile_ = profile;
        });
      },
      [this](const std::string& problem) { show_profile(problem); });
}

void Instruments::show_profile(const std::string& problem) {
  problem_ = problem;
  for (Reading* reading : {timeline_, roofline_}) reading->hide_progress();
  const std::vector<Use> waiting = std::exchange(waiting_, {});
  if (!problem.empty()) {
    for (Reading* reading : {timeline_, roofline_}) reading->set_notice(problem);
    if (!waiting.empty()) complain_("Nothing was exported. " + problem);
    return;
  }
  timeline_->present(timeline_of(profile_->trace), totals_of(profile_->trace),
                     profile_->trace.method + " The wheel, or ↑ and ↓, zooms.");
  roofline_->present(roofline_of(*profile_), verdicts_of(*profile_), profile_->summary);
  const session::Source* source = evaluator_.frame()->order.document.current_source();
  for (const Use& use : waiting) {
    use({source != nullptr ? file_name_of(source->path) : "", *profile_, sweep_->sweep(),
         instruments::device_page(gpu_, profile_->peaks)});
  }
}

void Instruments::show_device() {
  if (!is_in_view(Tab::device)) return;
  device_->set_table(
      instruments::device_page(gpu_, profile_ ? std::optional(profile_->peaks) : std::nullopt));
  if (gpu_ != nullptr) sensors_.start();
}

}  // namespace warplight::desktop
