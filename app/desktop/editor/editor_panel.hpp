#pragma once

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

#include "app/desktop/editor/run_details.hpp"
#include "app/desktop/work/evaluator.hpp"

namespace warplight::desktop {

/// Edits the code of the selected step. Each pause in the typing is an edit of the document.
class EditorPanel : public QStackedWidget {
  Q_OBJECT

 public:
  /// `gpu` is null if there is none.
  EditorPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu);

  /// 0 if the selected step holds no code.
  int step_id() const { return step_id_; }
  bool has_unsent_typing() const { return pause_.isActive(); }

  /// Makes the step read its source from a file, which another editor can then change.
  void follow(const std::string& path);

 Q_SIGNALS:
  void step_changed();
  void refused(const std::string& reason);

 private:
  QLayout* build_bar();
  void follow_selection();
  void send_typing();
  void show_frame();
  void show_status();
  void record(std::span<const StepReport> reports);
  void choose_file();
  void trust();
  void play(bool on);
  void advance_time();

  Workspace& workspace_;
  Evaluator& evaluator_;
  const DeviceInfo* gpu_;
  CodeEdit* editor_ = new CodeEdit;
  RunDetails* details_;
  QLabel* status_;
  QPushButton* trust_ = nullptr;
  QPushButton* play_ = nullptr;
  QPushButton* sweep_ = nullptr;
  QPushButton* follow_ = nullptr;

  int step_id_ = 0;
  std::string code_;  // As the document has it.
  QTimer pause_;
  QTimer tick_;
  Stopwatch playing_for_;
  double played_from_ = 0;
};

}  // namespace warplight::desktop
