#include "app/desktop/panels/step_form.hpp"

#include <QCheckBox>
#include <QFileDialog>
#include <QPushButton>
#include <set>

#include "app/desktop/dialogs/grid_editor.hpp"
#include "app/desktop/hand/beginnings.hpp"
#include "app/desktop/widgets/curve_field.hpp"
#include "app/desktop/widgets/number_field.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/work/frame.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::desktop {
namespace {

// A source's choice is a list: a step's id and a result's name, or one of these and a text.
constexpr int kLiteral = 0;
constexpr int kAskForFile = -1;

std::string setting_of(const Step& step, const Parameter& parameter) {
  const auto given = step.settings.find(parameter.name);
  return given != step.settings.end() ? given->second : parameter.default_text;
}

/// The checked setting, or the default where a session file holds one that is not allowed.
Argument argument_of(const Step& step, const Parameter& parameter) {
  try {
    return parameter.parse(setting_of(step, parameter));
  } catch (const UsageError&) {
    return parameter.parse(parameter.default_text);
  }
}

QComboBox* narrow_combo() {
  auto* combo = new QComboBox;
  combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  combo->setMaxVisibleItems(16);
  return combo;
}

std::vector<std::string> further_results(const Step& step) {
  const Operation* operation = ops::catalog().find(step.operation);
  return operation != nullptr ? operation->results : std::vector<std::string>{};
}

}  // namespace

StepForm::StepForm(Workspace& workspace, int step_id, const Operation& operation,
                   std::vector<Parameter> parameters)
    : workspace_(workspace), step_id_(step_id), parameters_(std::move(parameters)) {
  form_->setContentsMargins(0, 4, 0, 0);
  form_->setHorizontalSpacing(10);
  form_->setVerticalSpacing(7);
  form_->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  for (const Parameter& parameter : parameters_) {
    // The editor has these.
    if (!operation.code_parameter.empty() && parameter.type == Parameter::Type::text) continue;
    if (operation.name == "curves" && parameter.name == "points")
      form_->addRow(curve_field(parameter));
    add_row(parameter.name, parameter.unit_name, parameter.summary, field_for(parameter));
    if (!parameter.dependences.empty()) follow_idleness(parameter);
  }
  for (const Port& port : operation.inputs) {
    const bool is_first = port.name == "in";
    const char* unconnected = is_first                          ? "The step before"
                              : port.defaults_to_pipeline_input ? "Automatic"
                                                                : "None";
    add_row(port.name, "", is_first ? "What this step reads." : "A further input.",
            source_field(port.name, unconnected));
  }
  if (const std::vector<std::string>& results = operation.results; results.size() > 1) {
    add_row("take", "", "The result that is shown and passed on.",
            list_field("take", results, [&](const Step& step) {
              return step.take.empty() ? results.front() : step.take;
            }));
  }
  std::vector<std::string> variants = {"auto"};
  for (const Variant& variant : operation.variants) variants.push_back(variant.name);
  QComboBox* variant =
      list_field("variant", variants, [](const Step& step) { return step.variant; });
  for (int i = 1; i < variant->count(); ++i)
    variant->setItemData(i, tooltip_text(operation.variants[i - 1].idea), Qt::ToolTipRole);
  add_row("variant", "", "How it is computed. auto takes the fastest that applies.", variant);
}

void StepForm::add_row(const std::string& name, const std::string& unit, const std::string& help,
                       QWidget* field) {
  QLabel* label =
      plain_label(unit.empty() || unit == name ? name : fmt::format("{} ({})", name, unit));
  label->setWordWrap(false);
  label->setMinimumHeight(24);
  label->setToolTip(tooltip_text(help));
  label->setBuddy(field);
  field->setObjectName(qt(name));
  field->setToolTip(label->toolTip());
  form_->addRow(label, field);
}

void StepForm::follow_idleness(const Parameter& parameter) {
  QWidget* field = form_->itemAt(form_->rowCount() - 1, QFormLayout::FieldRole)->widget();
  refreshers_.emplace_back(
      [field, label = form_->labelForField(field), &parameter](const Step& step) {
        const std::string idleness = session::idleness_in(step, parameter.name);
        for (QWidget* part : {field, label}) {
          part->setEnabled(idleness.empty());
          part->setToolTip(
              tooltip_text(idleness.empty() ? parameter.summary : "No effect " + idleness + "."));
        }
      });
}

void StepForm::refresh(const Step& step) {
  for (const auto& refresher : refreshers_) refresher(step);
}

void StepForm::set(const std::string& key, const std::string& value, bool is_gesture) {
  workspace_.edit_step(
      step_id_, "Change " + key, [&](Step& step) { assign(step, key, value); },
      is_gesture ? fmt::format("{}.{}", step_id_, key) : "");
}

QWidget* StepForm::field_for(const Parameter& parameter) {
  const auto current = [&parameter](const Step& step) { return setting_of(step, parameter); };
  if (parameter.name == kMarksKey && parameter.type == Parameter::Type::text) return marks_field();
  if (parameter.is_number()) return number_field(parameter);
  if (parameter.type == Parameter::Type::grid) return grid_field(parameter);
  if (parameter.type == Parameter::Type::choice)
    return list_field(parameter.name, parameter.choices, current);
  if (parameter.type == Parameter::Type::boolean) {
    auto* box = new QCheckBox;
    box->setMinimumHeight(24);
    connect(box, &QCheckBox::clicked, this,
            [this, &parameter](bool on) { set(parameter.name, on ? "true" : "false"); });
    refreshers_.emplace_back([box, &parameter](const Step& step) {
      box->setChecked(std::get<bool>(argument_of(step, parameter)));
    });
    return box;
  }
  auto* line = new QLineEdit;
  connect(line, &QLineEdit::editingFinished, this, [this, line, &parameter] {
    if (line->isModified()) set(parameter.name, line->text().toStdString());
  });
  refreshers_.emplace_back([=](const Step& step) {
    if (!line->isModified() || line->text() == qt(current(step))) line->setText(qt(current(step)));
  });
  return line;
}

QWidget* StepForm::number_field(const Parameter& parameter) {
  auto* field = new NumberField(parameter);
  connect(field, &NumberField::changed, this,
          [this, &parameter](const std::string& text) { set(parameter.name, text, true); });
  connect(field, &NumberField::finished, &workspace_, &Workspace::end_gesture);
  connect(field, &NumberField::refused, this, &StepForm::refused);
  refreshers_.emplace_back(
      [field, &parameter](const Step& step) { field->set_text(setting_of(step, parameter)); });
  return field;
}

QWidget* StepForm::marks_field() {
  auto* button = new QPushButton;
  connect(button, &QPushButton::clicked, this, [this] {
    workspace_.edit("Clear marks", [this](session::Document& document) {
      Step& step = document.steps.at(document.position_of(step_id_));
      const Step before = step;
      step.settings.erase(kMarksKey);
      follow_marks(before, document);
    });
  });
  refreshers_.emplace_back([button](const Step& step) {
    std::set<std::string> files;
    const Marks marks = session::marks_of(step);
    for (const Mark& mark : marks) files.insert(mark.ground.file.path);
    button->setText(
        qt(marks.empty()
               ? "Clear"
               : fmt::format("Clear {}{}", marks.size(),
                             files.size() > 1 ? fmt::format(", on {} files", files.size()) : "")));
    button->setEnabled(step.settings.contains(kMarksKey));
  });
  return button;
}

QWidget* StepForm::curve_field(const Parameter& parameter) {
  auto* field = new CurveField;
  field->setObjectName("curve");
  connect(field, &CurveField::changed, this,
          [this, &parameter](const std::string& text) { set(parameter.name, text, true); });
  connect(field, &CurveField::finished, &workspace_, &Workspace::end_gesture);
  refreshers_.emplace_back([field, &parameter](const Step& step) {
    field->set_points(std::get<NumberGrid>(argument_of(step, parameter)));
  });
  return field;
}

QWidget* StepForm::grid_field(const Parameter& parameter) {
  auto* button = new QPushButton;
  const auto grid = std::make_shared<NumberGrid>();
  connect(button, &QPushButton::clicked, this, [this, grid, &parameter] {
    auto* editor = new GridEditor(qt("Edit " + parameter.name), *grid, this);
    connect(editor, &GridEditor::edited, this, [this, &parameter](const NumberGrid& typed) {
      set(parameter.name, to_text(typed), true);
    });
    connect(editor, &QDialog::finished, &workspace_, &Workspace::end_gesture);
    editor->open();
  });
  refreshers_.emplace_back([button, grid, &parameter](const Step& step) {
    *grid = std::get<NumberGrid>(argument_of(step, parameter));
    button->setText(
        qt(grid->rows > 0 ? fmt::format("Edit {}×{}…", grid->rows, grid->cols) : "Edit…"));
  });
  return button;
}

QComboBox* StepForm::list_field(const std::string& key, const std::vector<std::string>& choices,
                                std::function<std::string(const Step&)> current) {
  QComboBox* combo = narrow_combo();
  for (const std::string& choice : choices) combo->addItem(qt(choice));
  connect(combo, &QComboBox::textActivated, this,
          [this, key](const QString& text) { set(key, text.toStdString()); });
  refreshers_.emplace_back([combo, current = std::move(current)](const Step& step) {
    combo->setCurrentIndex(combo->findText(qt(current(step))));
  });
  return combo;
}

QComboBox* StepForm::source_field(const std::string& port, const std::string& when_empty) {
  QComboBox* combo = narrow_combo();
  connect(combo, &QComboBox::activated, this,
          [=, this](int index) { choose_source(port, combo->itemData(index).toList()); });
  const auto shown = std::make_shared<QStringList>();
  refreshers_.emplace_back([=, this](const Step& step) {
    QStringList titles;
    QList<QVariantList> choices;
    int current = -1;
    const auto offer = [&](const std::string& title, int id, const std::string& text,
                           const std::string& source) {
      if (source == step.source(port) && current < 0) current = static_cast<int>(titles.size());
      titles.append(qt(title));
      choices.append(QVariantList{id, qt(text)});
    };
    offer(when_empty, kLiteral, "", "");
    offer("The input", kLiteral, "@input", "@input");
    const session::Document& document = workspace_.document();
    for (const Step& earlier : std::span(document.steps).first(document.position_of(step.id))) {
      const std::string title = caption_of({earlier.id}, document);
      offer(title, earlier.id, "", "@" + earlier.name);
      for (const std::string& result : further_results(earlier))
        offer(fmt::format("{}: {}", title, result), earlier.id, result,
              fmt::format("@{}.{}", earlier.name, result));
    }
    for (const session::Source& source : document.sources)
      offer(file_name_of(source.path), kLiteral, source.path, source.path);
    if (current < 0)
      offer(file_name_of(step.source(port)), kLiteral, step.source(port), step.source(port));
    offer("A file…", kAskForFile, "", "");
    if (std::exchange(*shown, titles) != titles) {
      combo->clear();
      combo->addItems(titles);
    }
    for (int i = 0; i < combo->count(); ++i) combo->setItemData(i, choices[i]);
    combo->setCurrentIndex(current);
  });
  return combo;
}

void StepForm::choose_source(const std::string& port, const QVariantList& choice) {
  const int id = choice[0].toInt();
  if (id > 0)
    return workspace_.connect_step(step_id_, port, id, choice[1].toString().toStdString());
  if (id == kLiteral) return set(port, choice[1].toString().toStdString());
  auto* dialog = new QFileDialog(this, "Choose an input");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, port](const QString& path) { set(port, path.toStdString()); });
  connect(dialog, &QDialog::rejected, this, [this] { refresh(*workspace_.selected_step()); });
  dialog->open();
}

}  // namespace warplight::desktop
