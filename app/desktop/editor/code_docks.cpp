#include "app/desktop/editor/code_docks.hpp"

#include "app/desktop/editor/source_panel.hpp"
#include "app/desktop/widgets/focus.hpp"

namespace warplight::desktop {

CodeDocks::CodeDocks(QMainWindow& window, QDockWidget& timings, Workspace& workspace,
                     Evaluator& evaluator, const DeviceInfo* gpu)
    : QObject(&window), window_(window), editor_(new EditorPanel(workspace, evaluator, gpu)) {
  editor_dock_->setWidget(editor_);
  source_dock_->setWidget(new SourcePanel(workspace, evaluator));
  for (QDockWidget* dock : {editor_dock_, source_dock_}) {
    dock->setObjectName(dock->windowTitle());
    window.addDockWidget(Qt::BottomDockWidgetArea, dock);
    window.tabifyDockWidget(&timings, dock);
    dock->hide();
  }
  const auto follow_step = [this, &timings] {
    if (editor_->step_id() != 0) return bring_up_roomy(window_, *editor_dock_);
    if (!editor_->visibleRegion().isEmpty()) timings.raise();
  };
  connect(editor_, &EditorPanel::step_changed, this, follow_step);
  // The window has its size only once it is shown.
  QMetaObject::invokeMethod(this, follow_step, Qt::QueuedConnection);
}

void CodeDocks::show_code() {
  const bool is_own = editor_->step_id() != 0;
  QDockWidget& dock = is_own ? *editor_dock_ : *source_dock_;
  bring_up_roomy(window_, dock);
  dock.findChild<QPlainTextEdit*>(is_own ? "code" : "built-in source")->setFocus();
}

bool CodeDocks::is_editing(int step_id) const {
  return step_id != 0 && editor_->step_id() == step_id && !editor_->visibleRegion().isEmpty();
}

}  // namespace warplight::desktop
