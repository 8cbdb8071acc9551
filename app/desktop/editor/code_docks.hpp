#pragma once

#include <QDockWidget>
#include <QMainWindow>

#include "app/desktop/editor/editor_panel.hpp"

namespace warplight::desktop {

/// The Editor and Source docks, which lie behind Timings until they are wanted.
class CodeDocks : public QObject {
 public:
  CodeDocks(QMainWindow& window, QDockWidget& timings, Workspace& workspace, Evaluator& evaluator,
            const DeviceInfo* gpu);

  EditorPanel& editor() { return *editor_; }

  /// Brings up the selected step's code, whether it is the user's or ours.
  void show_code();

  /// Whether the editor is on show with this step, and so tells of its failure.
  bool is_editing(int step_id) const;

 private:
  QMainWindow& window_;
  EditorPanel* editor_;
  QDockWidget* editor_dock_ = new QDockWidget("Editor");
  QDockWidget* source_dock_ = new QDockWidget("Source");
};

}  // namespace warplight::desktop
