#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "app/desktop/measure/measurement_thread.hpp"
#include "app/desktop/measure/reading.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/instruments/sweep.hpp"

namespace warplight::desktop {

/// Times the selected step's variants, or the values of one of its parameters, against a baseline.
class SweepPanel : public Reading {
 public:
  SweepPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu);

  void compare_variants();
  void sweep_parameter();
  /// Returns whether anything was running.
  bool stop();
  bool is_running() const { return thread_.is_running() || waiting_; }
  const instruments::Sweep& sweep() const { return sweep_; }

 private:
  void follow_step();
  void start(const std::string& parameter, const std::vector<std::string>& values);
  void pin();
  void show_sweep();

  Workspace& workspace_;
  Evaluator& evaluator_;
  const DeviceInfo* gpu_;
  QComboBox* parameter_ = new QComboBox;
  QLineEdit* values_ = new QLineEdit;
  QPushButton* pin_ = new QPushButton;
  std::vector<Parameter> parameters_;
  instruments::Sweep sweep_;
  std::string subject_;
  int expected_ = 0;  // Points.
  std::function<void()>
      waiting_;  // Until the window's own runs, which would disturb it, have ended.
  MeasurementThread thread_;
};

}  // namespace warplight::desktop
