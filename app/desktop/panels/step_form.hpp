#pragma once

#include <QComboBox>
#include <QFormLayout>

#include "app/desktop/work/workspace.hpp"
#include "compute/core/operation/operation.hpp"

namespace warplight::desktop {

/// The widgets of one step, made from its operation's declaration.
class StepForm : public QWidget {
  Q_OBJECT

 public:
  StepForm(Workspace& workspace, int step_id, const Operation& operation,
           std::vector<Parameter> parameters);

  /// Shows the step's current settings.
  void refresh(const Step& step);

 Q_SIGNALS:
  void refused(const std::string& reason);

 private:
  QWidget* field_for(const Parameter& parameter);
  QWidget* number_field(const Parameter& parameter);
  QWidget* marks_field();
  QWidget* curve_field(const Parameter& parameter);
  QWidget* grid_field(const Parameter& parameter);
  QComboBox* list_field(const std::string& key, const std::vector<std::string>& choices,
                        std::function<std::string(const Step&)> current);
  QComboBox* source_field(const std::string& port, const std::string& when_empty);
  void choose_source(const std::string& port, const QVariantList& choice);
  void add_row(const std::string& name, const std::string& unit, const std::string& help,
               QWidget* field);
  /// For the row that was added last.
  void follow_idleness(const Parameter& parameter);
  void set(const std::string& key, const std::string& value, bool is_gesture = false);

  Workspace& workspace_;
  int step_id_;
  std::vector<Parameter> parameters_;
  QFormLayout* form_ = new QFormLayout(this);
  std::vector<std::function<void(const Step&)>> refreshers_;
};

}  // namespace warplight::desktop
