#pragma once

#include <QTabWidget>

#include "app/desktop/editor/block_sweep.hpp"
#include "app/desktop/editor/code_edit.hpp"
#include "app/desktop/editor/edit_times.hpp"
#include "app/desktop/editor/machine_code.hpp"

namespace warplight::desktop {

/// The tabs beside the editor: what the compiler said, what the code printed, its PTX and SASS, and
/// times.
class RunDetails : public QTabWidget {
 public:
  RunDetails(Workspace& workspace, CodeEdit& editor);

  /// Also marks the mistakes in the editor.
  void show_run(const Frame& frame, int step_id);

  EditTimes& edits() { return *edits_; }
  BlockSweep& blocks() { return *blocks_; }

 private:
  CodeEdit& editor_;
  QListWidget* messages_ = new QListWidget;
  QPlainTextEdit* console_;
  QPlainTextEdit* ptx_;
  MachineCodeView* sass_;
  EditTimes* edits_;
  BlockSweep* blocks_;
  std::string said_;
};

}  // namespace warplight::desktop
