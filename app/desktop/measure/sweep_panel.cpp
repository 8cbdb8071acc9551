#include "app/desktop/measure/sweep_panel.hpp"

#include <fmt/format.h>

#include "compute/core/text/text.hpp"

namespace warplight::desktop {

SweepPanel::SweepPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu)
    : Reading("sweep", Qt::Horizontal), workspace_(workspace), evaluator_(evaluator), gpu_(gpu) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(9, 6, 9, 4);
  row->setSpacing(6);
  const auto add_button = [&](QPushButton* button, const char* name, void (SweepPanel::*slot)()) {
    button->setText(name);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, slot);
    row->addWidget(button);
  };
  add_button(new QPushButton, "Compare variants", &SweepPanel::compare_variants);
  row->addSpacing(12);
  add_button(new QPushButton, "Sweep", &SweepPanel::sweep_parameter);
  row->addWidget(parameter_);
  row->addWidget(values_, 1);
  row->addSpacing(12);
  add_button(pin_, "Pin as baseline", &SweepPanel::pin);
  column().insertLayout(0, row);
  parameter_->setObjectName("swept parameter");
  parameter_->setAccessibleName("Parameter to sweep");
  parameter_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  values_->setObjectName("swept values");
  values_->setAccessibleName("Values to sweep");
  values_->setPlaceholderText("Values, between commas");
  pin_->setToolTip("Later times are set against the selected row, or else the fastest.");

  connect(values_, &QLineEdit::returnPressed, this, &SweepPanel::sweep_parameter);
  connect(parameter_, &QComboBox::currentIndexChanged, this, [this](int index) {
    values_->setText(
        index < 0
            ? ""
            : qt(fmt::format(
                  "{}", fmt::join(instruments::values_to_sweep(parameters_.at(index)), ", "))));
  });
  connect(&workspace, &Workspace::selection_changed, this, &SweepPanel::follow_step);
  const auto start_if_free = [this] {
    if (waiting_ && !evaluator_.is_active()) std::exchange(waiting_, nullptr)();
  };
  connect(&evaluator, &Evaluator::frame_ready, this, &SweepPanel::follow_step);
  connect(&evaluator, &Evaluator::frame_ready, this, start_if_free);
  connect(&evaluator, &Evaluator::timed_again, this, start_if_free);
  connect(&evaluator, &Evaluator::cancelled, this, &SweepPanel::stop);
  show_sweep();
}

void SweepPanel::follow_step() {
  const Step* step = workspace_.selected_step();
  const auto& bindings = evaluator_.frame()->bindings;
  std::vector<Parameter> parameters;
  if (step != nullptr && bindings.contains(step->id))
    parameters = bindings.at(step->id).operation->parameters_for(step->settings);
  std::erase_if(parameters, [](const Parameter& parameter) {
    return parameter.type == Parameter::Type::text || parameter.type == Parameter::Type::grid;
  });
  const auto is_same = [](const Parameter& a, const Parameter& b) {
    return a.name == b.name && a.summary == b.summary;
  };
  if (std::ranges::equal(parameters, parameters_, is_same)) return;
  parameter_->clear();
  parameters_ = std::move(parameters);
  for (const Parameter& parameter : parameters_) parameter_->addItem(qt(parameter.name));
}

void SweepPanel::compare_variants() { start("variant", {}); }

void SweepPanel::sweep_parameter() {
  std::vector<std::string> values;
  for (const std::string& value : split(values_->text().toStdString(), ',')) {
    if (!trimmed(value).empty()) values.emplace_back(trimmed(value));
  }
  if (parameters_.empty()) return set_remark("Select a step that has a parameter to sweep.");
  if (values.empty()) return set_remark("Type the values to sweep, between commas.");
  start(parameter_->currentText().toStdString(), values);
}

bool SweepPanel::stop() {
  if (!is_running()) return false;
  waiting_ = nullptr;
  thread_.stop();
  show_sweep();
  return true;
}

void SweepPanel::start(const std::string& parameter, const std::vector<std::string>& values) {
  if (evaluator_.is_active()) {
    waiting_ = [=, this] { start(parameter, values); };
    return show_progress(0, 0);
  }
  hide_progress();
  const FramePointer frame = evaluator_.frame();
  const Step* step = workspace_.selected_step();
  if (step == nullptr || frame->report_of(step->id) == nullptr)
    return set_remark("Select a step that has run.");
  subject_ = title_of(*step);
  expected_ = static_cast<int>(
      values.empty() ? frame->bindings.at(step->id).operation->variants.size() : values.size());
  sweep_ = {parameter, {}, sweep_.baseline};
  const DeviceInfo* gpu = frame->order.mode == Mode::cpu && parameter != "variant" ? nullptr : gpu_;
  thread_.start(
      gpu,
      [=, this, job = job_of(frame, step->id)](Device* device, const std::stop_token& stop,
                                               const MeasurementThread::Post& post) {
        instruments::run_sweep(job, parameter, values, device, {.stop = stop},
                               [&](const instruments::SweepPoint& point) {
                                 post([=, this] {
                                   sweep_.points.push_back(point);
                                   show_sweep();
                                 });
                               });
      },
      [this](const std::string& problem) {
        show_sweep();
        if (!problem.empty()) set_remark(problem);
      });
  show_sweep();
}

void SweepPanel::pin() {
  const int selected = table().indexOfTopLevelItem(table().selectedItems().value(0));
  const auto& all = sweep_.points;
  const auto time_of = [](const instruments::SweepPoint& one) {
    return one.ms.count > 0 ? one.ms.median : INFINITY;
  };
  const auto chosen =
      selected >= 0 ? all.begin() + selected : std::ranges::min_element(all, {}, time_of);
  const bool can_pin = !sweep_.baseline && chosen != all.end() && chosen->ms.count > 0;
  sweep_.baseline = can_pin ? std::optional(*chosen) : std::nullopt;
  show_sweep();
}

void SweepPanel::show_sweep() {
  const auto& baseline = sweep_.baseline;
  pin_->setText(baseline ? "Unpin baseline" : "Pin as baseline");
  pin_->setEnabled(baseline || !sweep_.points.empty());
  hide_progress();
  if (const auto done = static_cast<int>(sweep_.points.size()); is_running())
    show_progress(done, done > 0 ? expected_ : 0);
  if (sweep_.points.empty())
    return set_notice(
        is_running() ? "Measuring… Esc stops it."
                     : "Select a step, and compare its variants or sweep one of its parameters.");
  constexpr std::size_t kMostQuoted = 80;
  present(chart_of(sweep_), table_of(sweep_),
          fmt::format("{}{}, from a cold cache.{}", is_running() ? "Measuring… " : "", subject_,
                      baseline ? fmt::format(" The baseline is {}, at {}.",
                                             printable(baseline->spec.substr(0, kMostQuoted)),
                                             duration_text(baseline->ms.median))
                               : ""));
}

}  // namespace warplight::desktop
