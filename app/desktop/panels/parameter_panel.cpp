#include "app/desktop/panels/parameter_panel.hpp"

#include <QScrollArea>

#include <fmt/format.h>

#include "app/desktop/hand/gesture.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/ops/operations.hpp"
#include "render/chart/axis.hpp"

namespace warplight::desktop {

ParameterPanel::ParameterPanel(Workspace& workspace)
    : workspace_(workspace),
      title_(plain_label({}, "heading")),
      summary_(plain_label({}, "quiet")),
      idea_(plain_label({}, "quiet")),
      figures_(plain_label({}, "section")),
      notes_(plain_label({}, "note")),
      error_(plain_label({}, "error")) {
  figures_->setObjectName("figures");
  figures_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  column_->setContentsMargins(12, 10, 12, 10);
  for (QWidget* widget : std::initializer_list<QWidget*>{title_, summary_, draw_, series_, figures_,
                                                         error_, notes_, idea_})
    column_->addWidget(widget);
  draw_->setObjectName("draw");
  connect(draw_, &QPushButton::clicked, this, &ParameterPanel::drawing_wanted);
  source_->setObjectName("source");
  column_->addWidget(source_, 0, Qt::AlignLeft);
  connect(source_, &QPushButton::clicked, this, &ParameterPanel::source_wanted);
  column_->addStretch();
  connect(&workspace, &Workspace::selection_changed, this, &ParameterPanel::refresh);
  refresh();
}

void ParameterPanel::set_frame(FramePointer frame) {
  frame_ = std::move(frame);
  refresh();
}

/// The overload that the step's data picked, as far as that is known.
const Operation* ParameterPanel::operation_of(const Step& step) const {
  const auto bound = frame_->bindings.find(step.id);
  if (bound != frame_->bindings.end() && bound->second.operation->name == step.operation)
    return bound->second.operation;
  if (operation_ != nullptr && step.id == step_id_ && operation_->name == step.operation)
    return operation_;
  return ops::catalog().find(step.operation);
}

void ParameterPanel::refresh() {
  const Step* step = workspace_.selected_step();
  const Operation* operation = step != nullptr ? operation_of(*step) : nullptr;
  const int step_id = step != nullptr ? step->id : 0;
  std::vector<Parameter> parameters =
      operation != nullptr ? operation->parameters_for(step->settings) : std::vector<Parameter>{};
  // It means nothing until the step meets a volume.
  if (operation != nullptr && operation->unit() == Unit::plane && !operation->inputs.empty() &&
      operation->inputs[0].kind != Kind::table && !step->settings.contains("planes"))
    std::erase_if(parameters, [](const Parameter& parameter) {
      return parameter.name == "planes" && parameter.type == Parameter::Type::boolean;
    });
  std::string declared;
  for (const Parameter& parameter : parameters) {
    declared += fmt::format("{} {} {} {} {} {} {};", parameter.name, name_of(parameter.type),
                            parameter.default_text, parameter.usual.least, parameter.usual.most,
                            parameter.is_logarithmic, parameter.summary);
  }
  source_->setVisible(operation != nullptr);
  draw_->setVisible(operation != nullptr && gesture_for(operation->name) != nullptr);
  if (operation != operation_ || step_id != step_id_ || declared != declared_ || form_ == nullptr) {
    // In its scroll area, another step's settings start from the top.
    if (auto* area = parent() != nullptr ? qobject_cast<QScrollArea*>(parent()->parent()) : nullptr;
        area != nullptr && (step_id != step_id_ || operation != operation_))
      area->ensureVisible(0, 0);
    declared_ = declared;
    operation_ = operation;
    step_id_ = step_id;
    if (StepForm* old = std::exchange(form_, nullptr)) {
      old->setObjectName({});
      old->hide();
      old->deleteLater();
    }
    show_text(*title_, operation != nullptr ? operation->title
                       : step != nullptr    ? step->operation
                                            : "");
    show_text(*summary_, operation != nullptr ? operation->summary
                         : step != nullptr
                             ? ""
                             : "Add a step with Ctrl+K, and its settings appear here.");
    if (operation != nullptr) {
      form_ = new StepForm(workspace_, step_id, *operation, parameters);
      form_->setObjectName("form");
      connect(form_, &StepForm::refused, this, &ParameterPanel::refused);
      column_->insertWidget(column_->indexOf(error_), form_);
    }
  }
  if (form_ != nullptr) form_->refresh(*step);
  show_findings(step);
}

void ParameterPanel::show_findings(const Step* step) {
  const StepReport* report =
      step != nullptr && operation_ != nullptr ? frame_->report_of(step->id) : nullptr;
  const Variant* variant = report != nullptr ? operation_->find_variant(report->variant) : nullptr;
  const Findings findings = variant != nullptr ? report->findings : Findings{};
  const bool failed = step != nullptr && frame_->failure && frame_->failure->step_id == step->id;
  std::string figures;
  for (const Figure& figure : findings.figures) {
    figures += fmt::format("{}{}: {}", figures.empty() ? "" : "\n", figure.name,
                           render::short_number(figure.value, 5));
  }
  std::string notes;
  for (const std::string& note : findings.notes) notes += (notes.empty() ? "" : "\n") + note;
  show_text(*idea_, variant != nullptr ? fmt::format("{}: {}", variant->name, variant->idea) : "");
  const bool editor_tells = operation_ != nullptr && !operation_->code_parameter.empty();
  show_text(*error_, failed && !editor_tells ? frame_->failure->message : "");
  show_text(*figures_, editor_tells ? "" : figures);
  show_text(*notes_, notes);
  show_series(findings.series);
}

void ParameterPanel::show_series(const std::vector<Series>& series) {
  if (series.empty()) return series_->set_chart({});
  const bool is_alone = series.size() == 1;
  render::LineChart chart{
      .x = {.is_whole = true},
      .y = {(is_alone ? series.front().name + " " : "") + "by iteration", true}};
  for (const auto& [name, values] :
       std::span(series).first(std::min<std::size_t>(series.size(), 2))) {
    const int channel = is_alone ? -1 : chart.curves.empty() ? 2 : 0;
    chart.curves.push_back(curve_of(values, {1, static_cast<double>(values.size())}, channel));
    if (!is_alone) chart.curves.back().name = name;
    chart.y.is_logarithmic = chart.y.is_logarithmic && std::ranges::min(values) > 0;
  }
  series_->set_chart(std::move(chart));
}

}  // namespace warplight::desktop
