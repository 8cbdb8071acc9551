#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "app/desktop/measure/meter.hpp"
#include "app/desktop/measure/reading.hpp"
#include "app/desktop/work/evaluator.hpp"
#include "app/desktop/work/workspace.hpp"
#include "app/instruments/contest.hpp"

namespace warplight::desktop {

/// Times the selected step's variants, or the values of one of its parameters, against a baseline.
class ContestPanel : public Reading {
 public:
  ContestPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu);

  void compare_variants();
  void sweep();
  /// Returns whether anything was running.
  bool stop();
  bool is_running() const { return meter_.is_running() || waiting_; }
  const instruments::Contest& contest() const { return contest_; }

 private:
  void follow_step();
  void start(const std::string& parameter, const std::vector<std::string>& values);
  void pin();
  void show_contest();

  Workspace& workspace_;
  Evaluator& evaluator_;
  const DeviceInfo* gpu_;
  QComboBox* parameter_ = new QComboBox;
  QLineEdit* values_ = new QLineEdit;
  QPushButton* pin_ = new QPushButton;
  std::vector<Parameter> parameters_;
  instruments::Contest contest_;
  std::string subject_;
  int expected_ = 0;  // Contenders.
  std::function<void()>
      waiting_;  // Until the window's own runs, which would disturb it, have ended.
  Meter meter_;
};

}  // namespace warplight::desktop
