#include "app/desktop/measure/contest_panel.hpp"

#include <fmt/format.h>

#include "compute/core/text.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {

ContestPanel::ContestPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu)
    : Reading("contest", Qt::Horizontal), workspace_(workspace), evaluator_(evaluator), gpu_(gpu) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(9, 6, 9, 4);
  row->setSpacing(6);
  const auto add_button = [&](QPushButton* button, const char* name, void (ContestPanel::*slot)()) {
    button->setText(name);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, slot);
    row->addWidget(button);
  };
  add_button(new QPushButton, "Compare variants", &ContestPanel::compare_variants);
  row->addSpacing(12);
  add_button(new QPushButton, "Sweep", &ContestPanel::sweep);
  row->addWidget(parameter_);
  row->addWidget(values_, 1);
  row->addSpacing(12);
  add_button(pin_, "Pin as baseline", &ContestPanel::pin);
  column().insertLayout(0, row);
  parameter_->setObjectName("swept parameter");
  parameter_->setAccessibleName("Parameter to sweep");
  parameter_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  values_->setObjectName("swept values");
  values_->setAccessibleName("Values to sweep");
  values_->setPlaceholderText("Values, between commas");
  pin_->setToolTip("Later times are set against the selected row, or else the fastest.");

  connect(values_, &QLineEdit::returnPressed, this, &ContestPanel::sweep);
  connect(parameter_, &QComboBox::currentIndexChanged, this, [this](int index) {
    values_->setText(
        index < 0
            ? ""
            : qt(fmt::format(
                  "{}", fmt::join(instruments::values_to_sweep(parameters_.at(index)), ", "))));
  });
  connect(&workspace, &Workspace::selection_changed, this, &ContestPanel::follow_step);
  const auto start_if_free = [this] {
    if (waiting_ && !evaluator_.is_active()) std::exchange(waiting_, nullptr)();
  };
  connect(&evaluator, &Evaluator::frame_ready, this, &ContestPanel::follow_step);
  connect(&evaluator, &Evaluator::frame_ready, this, start_if_free);
  connect(&evaluator, &Evaluator::timed_again, this, start_if_free);
  connect(&evaluator, &Evaluator::cancelled, this, &ContestPanel::stop);
  show_contest();
}

void ContestPanel::follow_step() {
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

void ContestPanel::compare_variants() { start("variant", {}); }

void ContestPanel::sweep() {
  std::vector<std::string> values;
  for (const std::string& value : split(values_->text().toStdString(), ',')) {
    if (!trimmed(value).empty()) values.emplace_back(trimmed(value));
  }
  if (parameters_.empty()) return set_remark("Select a step that has a parameter to sweep.");
  if (values.empty()) return set_remark("Type the values to sweep, between commas.");
  start(parameter_->currentText().toStdString(), values);
}

bool ContestPanel::stop() {
  if (!is_running()) return false;
  waiting_ = nullptr;
  meter_.stop();
  show_contest();
  return true;
}

void ContestPanel::start(const std::string& parameter, const std::vector<std::string>& values) {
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
  contest_ = {parameter, {}, contest_.baseline};
  const DeviceInfo* gpu = frame->order.mode == Mode::cpu && parameter != "variant" ? nullptr : gpu_;
  meter_.start(
      gpu,
      [=, this, job = job_of(frame, step->id)](Device* device, const std::stop_token& stop,
                                               const Meter::Post& post) {
        instruments::hold_contest(job, parameter, values, device, {.stop = stop},
                                  [&](const instruments::Contender& contender) {
                                    post([=, this] {
                                      contest_.contenders.push_back(contender);
                                      show_contest();
                                    });
                                  });
      },
      [this](const std::string& problem) {
        show_contest();
        if (!problem.empty()) set_remark(problem);
      });
  show_contest();
}

void ContestPanel::pin() {
  const int selected = table().indexOfTopLevelItem(table().selectedItems().value(0));
  const auto& all = contest_.contenders;
  const auto time_of = [](const instruments::Contender& one) {
    return one.ms.count > 0 ? one.ms.median : INFINITY;
  };
  const auto chosen =
      selected >= 0 ? all.begin() + selected : std::ranges::min_element(all, {}, time_of);
  const bool can_pin = !contest_.baseline && chosen != all.end() && chosen->ms.count > 0;
  contest_.baseline = can_pin ? std::optional(*chosen) : std::nullopt;
  show_contest();
}

void ContestPanel::show_contest() {
  const auto& baseline = contest_.baseline;
  pin_->setText(baseline ? "Unpin baseline" : "Pin as baseline");
  pin_->setEnabled(baseline || !contest_.contenders.empty());
  hide_progress();
  if (const auto done = static_cast<int>(contest_.contenders.size()); is_running())
    show_progress(done, done > 0 ? expected_ : 0);
  if (contest_.contenders.empty())
    return set_notice(
        is_running() ? "Measuring… Esc stops it."
                     : "Select a step, and compare its variants or sweep one of its parameters.");
  constexpr std::size_t kMostQuoted = 80;
  present(chart_of(contest_), table_of(contest_),
          fmt::format("{}{}, from a cold cache.{}", is_running() ? "Measuring… " : "", subject_,
                      baseline ? fmt::format(" The baseline is {}, at {}.",
                                             printable(baseline->spec.substr(0, kMostQuoted)),
                                             duration_text(baseline->ms.median))
                               : ""));
}

}  // namespace warplight::desktop
