// Where the parts of the main window lie, and how the keyboard goes between them.

#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QScrollArea>

#include "app/desktop/editor/code_docks.hpp"
#include "app/desktop/hand/hand.hpp"
#include "app/desktop/measure/instruments.hpp"
#include "app/desktop/panels/axis_bar.hpp"
#include "app/desktop/panels/convergence_view.hpp"
#include "app/desktop/panels/data_panel.hpp"
#include "app/desktop/panels/display_panel.hpp"
#include "app/desktop/panels/grid_view.hpp"
#include "app/desktop/panels/inspector.hpp"
#include "app/desktop/panels/parameter_panel.hpp"
#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/desktop/panels/stack_bar.hpp"
#include "app/desktop/panels/timings_view.hpp"
#include "app/desktop/widgets/focus.hpp"
#include "app/desktop/window/main_window.hpp"
#include "app/desktop/window/status_bar.hpp"

namespace warplight::desktop {
namespace {

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::TabFocus);
  area->setMinimumWidth(250);
  return area;
}

std::string hint_for(Tool tool) {
  constexpr std::array kDeeds = {"", "Drag on the picture, or click a polygon's corners",
                                 "Drag a line on the picture", "Click a pixel of the picture"};
  return tool == Tool::pan || tool == Tool::draw
             ? ""
             : std::string(kDeeds.at(static_cast<std::size_t>(tool))) +
                   ", or press Space for a pointer that the arrows move.";
}

}  // namespace

void MainWindow::build_docks() {
  auto* centre = new QWidget;
  auto* split = new QSplitter(Qt::Vertical);
  split->addWidget(convergence_);
  split->addWidget(picture_ = new QWidget);
  auto* above = new QVBoxLayout(picture_);
  above->setContentsMargins(0, 0, 0, 0);
  above->setSpacing(0);
  above->addWidget(viewport_, 1);
  above->addWidget(stack_bar_);
  split->addWidget(cells_ = new QWidget);
  auto* below = new QVBoxLayout(cells_);
  below->setContentsMargins(0, 0, 0, 0);
  below->setSpacing(0);
  below->addWidget(axis_bar_);
  below->addWidget(grid_);
  split->setChildrenCollapsible(false);
  split->setSizes({1300, 600, 400});
  (new QVBoxLayout(centre))->addWidget(split);
  centre->layout()->setContentsMargins(0, 0, 0, 0);
  banner_ = new Banner(centre);
  cells_->hide();
  setCentralWidget(centre);
  addToolBar(view_bar_);
  addToolBarBreak();
  addToolBar(hand_bar_);
  setStatusBar(status_);

  const auto dock = [&](const char* title, QWidget* content, Qt::DockWidgetArea area) {
    auto* widget = new QDockWidget(title);
    widget->setObjectName(title);
    widget->setWidget(content);
    content->setAccessibleName(title);
    addDockWidget(area, widget);
    return widget;
  };
  dock("Data", data_ = new DataPanel(workspace_), Qt::LeftDockWidgetArea);
  dock("Pipeline", pipeline_ = new PipelinePanel(workspace_, timings_.model()),
       Qt::LeftDockWidgetArea);
  dock("Parameters", scrolling(parameters_ = new ParameterPanel(workspace_)),
       Qt::RightDockWidgetArea);
  QDockWidget* inspector =
      dock("Inspector", scrolling(inspector_ = new Inspector(display_device_.get())),
           Qt::RightDockWidgetArea);
  tabifyDockWidget(
      inspector, dock("Display", scrolling(display_ = new DisplayPanel), Qt::RightDockWidgetArea));
  inspector->raise();
  QDockWidget* timings = dock(
      "Timings",
      new TimingsView(timings_.model(), {270, 190, 84, 84, 66, 82, 90},
                      "The kernels of each step that runs are timed here. Ctrl+K adds a step."),
      Qt::BottomDockWidgetArea);
  code_ = new CodeDocks(*this, *timings, workspace_, evaluator_, gpu());
  instruments_ =
      new Instruments(*this, *timings, workspace_, evaluator_, gpu(),
                      [this](const std::string& message) { banner_->complain(message); });
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  first_layout_ = saveState();
  connect(
      timings, &QDockWidget::visibilityChanged, this,
      [this](bool is_visible) {
        if (is_visible) trim_timings();
      },
      Qt::QueuedConnection);
  connect(view_bar_, &ViewBar::tool_changed, inspector, [inspector, this] {
    viewport_->setFocus();
    inspector_->set_hint(hint_for(view_bar_->tool()));
    if (view_bar_->tool() == Tool::pan || view_bar_->tool() == Tool::draw) return;
    inspector->show();
    inspector->raise();
    const int roomy = height() / 2;
    if (inspector->height() < roomy) resizeDocks({inspector}, {roomy}, Qt::Vertical);
  });
}

void MainWindow::reset_layout() {
  restoreState(first_layout_);
  view_bar_->set_tool(view_bar_->tool());
  viewport_->setFocus();
  const auto dock = [this](const char* name) { return findChild<QDockWidget*>(name); };
  // Docks whose heights add up to more than there is would take it all from the last one.
  const int column = height() - 100;
  const int strip = std::min(column / 5, 170);
  const int extra = std::clamp((width() - 1920) / 16, 0, 120);
  resizeDocks({dock("Data"), dock("Parameters")}, {264 + extra, 300 + extra}, Qt::Horizontal);
  resizeDocks(
      {dock("Data"), dock("Pipeline"), dock("Parameters"), dock("Inspector"), dock("Timings")},
      {strip, column - 2 * strip, column * 11 / 20, column * 9 / 20, strip}, Qt::Vertical);
}

void MainWindow::trim_timings() {
  // The editor and the instruments, which share its place, leave it taller than its rows need.
  auto* dock = findChild<QDockWidget*>("Timings");
  const auto* view = static_cast<const QTreeView*>(dock->widget());
  const int rows = std::max(view->model()->rowCount(), 3);
  const int spare = view->viewport()->height() - rows * std::max(view->sizeHintForRow(0), 24);
  if (dock->isFloating() || dock->visibleRegion().isEmpty() || dock->height() <= height() / 4)
    return;
  resizeDocks({dock}, {std::min(dock->height() - std::max(spare, 0), height() / 3)}, Qt::Vertical);
}

void MainWindow::make_room_for_cells() {
  // On a laptop the table matters more than the last rows of the timings.
  constexpr int kAmpleHeight = 560;
  constexpr int kTwoRows = 112;
  auto* dock = findChild<QDockWidget*>("Timings");
  if (centralWidget()->height() < kAmpleHeight && !dock->visibleRegion().isEmpty() &&
      dock->height() > kTwoRows)
    resizeDocks({dock}, {kTwoRows}, Qt::Vertical);
}

bool MainWindow::focusNextPrevChild(bool forward) { return focus_next_control(*this, forward); }

void MainWindow::paint_docks() {
  held_repaint_.stop();
  since_painted_ = {};
  QEvent repaint(QEvent::UpdateRequest);
  QMainWindow::event(&repaint);
}

bool MainWindow::event(QEvent* event) {
  // Painting the docks takes longer than most pipelines, so it waits for a picture that is on its
  // way, unless that is slow.
  if (event->type() == QEvent::UpdateRequest) {
    if (!evaluator_.is_busy())
      paint_docks();
    else if (!held_repaint_.isActive())
      held_repaint_.start(3 * kRefreshMs);
    return true;
  }
  // In a grid or in code, Page Up and Page Down turn its pages, and not the folder's files.
  if (event->type() == QEvent::ShortcutOverride) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    if ((key == Qt::Key_PageUp || key == Qt::Key_PageDown) &&
        (focusWidget() == grid_ || qobject_cast<QPlainTextEdit*>(focusWidget()) != nullptr)) {
      event->accept();
      return true;
    }
  }
  return QMainWindow::event(event);
}

}  // namespace warplight::desktop
