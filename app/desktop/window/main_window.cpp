#include "app/desktop/window/main_window.hpp"

#include <QDragEnterEvent>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>

#include <fmt/format.h>

#include "app/desktop/application.hpp"
#include "app/desktop/editor/code_docks.hpp"
#include "app/desktop/editor/trust.hpp"
#include "app/desktop/hand/hand.hpp"
#include "app/desktop/measure/instruments.hpp"
#include "app/desktop/menus/commands.hpp"
#include "app/desktop/panels/axis_bar.hpp"
#include "app/desktop/panels/convergence_view.hpp"
#include "app/desktop/panels/data_panel.hpp"
#include "app/desktop/panels/display_panel.hpp"
#include "app/desktop/panels/grid_view.hpp"
#include "app/desktop/panels/inspector.hpp"
#include "app/desktop/panels/object_link.hpp"
#include "app/desktop/panels/parameter_panel.hpp"
#include "app/desktop/panels/pipeline_panel.hpp"
#include "app/desktop/panels/stack_bar.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "app/desktop/window/status_bar.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::desktop {
namespace {

std::string notes_of(const Frame& frame) {
  std::string notes;
  const auto add = [&](const std::string& note) { notes += (notes.empty() ? "" : "\n") + note; };
  // The Data panel shows that there are other pages and variables, and how to reach them.
  const bool is_stack = frame.input.value && frame.input.value.shape().is_stack();
  if (is_stack || (frame.input.pages == 1 && frame.input.variables.size() < 2))
    std::ranges::for_each(frame.input.notes, add);
  std::ranges::for_each(notes_on_frames(frame.clip.get()), add);
  for (const StepReport& step : frame.report.steps) {
    for (const std::string& note : step.findings.notes) add(step.operation + ": " + note);
  }
  return notes;
}

}  // namespace

MainWindow::MainWindow(session::OpenDevice device, const session::Session& session, bool remembers)
    : device_(std::move(device)),
      no_gpu_(device_.why_no_gpu()),
      display_device_(device_.gpu ? cuda::open_gpu(gpu()->ordinal, cuda::Priority::high) : nullptr),
      workspace_(remembers ? with_remembered_trust(session.document) : session.document),
      evaluator_(device_.gpu.get(), cache_),
      timings_(evaluator_, gpu(), no_gpu_),
      remembers_(remembers) {
  remembers ? apply_remembered_theme() : apply_theme(render::kDarkPalette);
  // Before the panels hear of an edit, so that they follow it while the kernels run.
  connect(&workspace_, &Workspace::document_changed, this, &MainWindow::evaluate);
  view_bar_ = new ViewBar(workspace_, no_gpu_);
  viewport_ = new Viewport(display_device_.get());
  grid_ = new GridView(display_device_.get());
  axis_bar_ = new AxisBar;
  stack_bar_ = new StackBar;
  hand_bar_ = new HandBar;
  convergence_ = new ConvergenceView;
  hand_ = std::make_unique<Hand>(workspace_, evaluator_, *viewport_, *view_bar_, *hand_bar_,
                                 display_device_.get());
  objects_ = std::make_unique<ObjectLink>(*grid_, *viewport_, *stack_bar_, display_device_.get());
  status_ = new StatusBar(device_, no_gpu_);
  build_docks();
  const FileParts parts{workspace_, evaluator_, file_tasks_, *banner_};
  sessions_.emplace(parts, remembers, [this] { return snapshot(); });
  opener_.emplace(parts, cache_, *sessions_);
  exporter_.emplace(parts);
  watcher_.emplace(parts);
  data_->add_controls(live_ = new LiveDocuments(parts, [this] { return view(); }));
  connect_work();
  connect_views();
  connect_stack();
  set_view(view_from(session.view, session.document));
  build_menus(*this, remembers);
  setAcceptDrops(true);
  resize(QSize(1500, 920).boundedTo(screen()->availableSize()));
  reset_layout();
  if (remembers) start_remembering();
  setWindowTitle(sessions_->title());
  banner_->complain_of_all(session.notes);
  viewport_->setFocus();
}

MainWindow::~MainWindow() {
  // Widgets refer to the members, so they go first.
  for (QObject* sender : std::initializer_list<QObject*>{&workspace_, viewport_, view_bar_})
    sender->blockSignals(true);
  hand_.reset();
  objects_.reset();
  delete instruments_;
  while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly)) delete child;
}

void MainWindow::connect_work() {
  const auto complain = [this](const std::string& message) { banner_->complain(message); };
  const auto show_title = [this] { setWindowTitle(sessions_->title()); };
  connect(&workspace_, &Workspace::document_changed, this, show_title);
  connect(view_bar_, &ViewBar::order_changed, this, &MainWindow::evaluate);
  connect(hand_.get(), &Hand::order_changed, this, &MainWindow::evaluate);
  connect(hand_.get(), &Hand::refused, this, complain);
  connect(parameters_, &ParameterPanel::drawing_wanted, this,
          [this] { view_bar_->set_tool(Tool::draw); });
  connect(&evaluator_, &Evaluator::plotted, convergence_, &ConvergenceView::show_progress);
  connect(axis_bar_, &AxisBar::changed, this, &MainWindow::evaluate);
  connect(&evaluator_, &Evaluator::moved, this,
          [this] { viewport_->set_frame(*evaluator_.frame(), true); });
  connect(parameters_, &ParameterPanel::source_wanted, code_, &CodeDocks::show_code);
  connect(&code_->editor(), &EditorPanel::refused, this, complain);
  connect(&*watcher_, &FileWatcher::changed_on_disk, this, &MainWindow::evaluate);
  connect(live_, &LiveDocuments::changed, this, &MainWindow::evaluate);
  connect(live_, &LiveDocuments::view_restored, this, &MainWindow::set_view);
  connect(&*sessions_, &SessionKeeper::session_changed, this, show_title);
  connect(&*sessions_, &SessionKeeper::view_restored, this,
          [this](const Settings& view) { set_view(view_from(view, workspace_.document())); });
  connect(&held_repaint_, &QTimer::timeout, this, &MainWindow::paint_docks);
  connect(&evaluator_, &Evaluator::frame_ready, this, &MainWindow::show_frame);
  connect(&evaluator_, &Evaluator::previewed, this, [this](const render::Preview& preview) {
    viewport_->set_preview(preview);
    viewport_->present();
  });
  connect(&evaluator_, &Evaluator::thumbnails_ready, this, [this](const Thumbnails& thumbnails) {
    pipeline_->model().set_thumbnails(thumbnails);
    if (thumbnails.contains(0)) data_->set_thumbnail(thumbnails.at(0));
  });
  connect(&evaluator_, &Evaluator::plotted, parameters_, &ParameterPanel::show_series);
  connect(&timings_, &TimingsController::changed, this,
          [this] { viewport_->set_scoreboard(timings_.scoreboard()); });
  connect(&evaluator_, &Evaluator::progressed, this, [this](double fraction) {
    if (!stack_bar_->plays_a_clip()) status_->show_progress("Working", fraction);
  });
  connect(&evaluator_, &Evaluator::cancelled, this, [this] {
    status_->show_progress({}, 0);
    viewport_->set_preview({});
    frame_message_ = "Cancelled. The picture is from before the last edit.";
    banner_->offer(frame_message_, "Run again", [this] { evaluate(); });
  });
  connect(&timings_, &TimingsController::failed, this, complain);
  connect(&file_tasks_, &FileTasks::progressed, status_, &StatusBar::show_progress);
  connect(&file_tasks_, &FileTasks::finished, this, [this] { status_->show_progress({}, 0); });
  connect(status_, &StatusBar::cancel_requested, this, &MainWindow::back_out);
  connect(&file_tasks_, &FileTasks::failed, this, complain);
  connect(viewport_, &Viewport::failed, this, complain);
  connect(parameters_, &ParameterPanel::refused, this, complain);
}

void MainWindow::connect_views() {
  connect(view_bar_, &ViewBar::tool_changed, this,
          [this] { viewport_->set_tool(view_bar_->tool()); });
  connect(display_, &DisplayPanel::changed, this, [this] {
    viewport_->set_look(display_->look());
    inspector_->inspect(*evaluator_.frame(), viewport_->scene());
  });
  connect(viewport_, &Viewport::view_changed, this, [this] { status_->describe_view(*viewport_); });
  connect(viewport_, &Viewport::marks_changed, this,
          [this] { inspector_->inspect(*evaluator_.frame(), viewport_->scene()); });
  connect(viewport_, &Viewport::shown, this, [this](std::uint64_t number) {
    if (number <= drawn_number_) return;
    drawn_number_ = number;
    since_drawn_ = {};
    status_->describe_display(viewport_->status());
  });
}

void MainWindow::connect_stack() {
  const auto render_again = [this] {
    if (evaluator_.frame()->stack && stack_bar_->view().form == StackView::Form::rendering)
      stack_bar_->render_again();
  };
  connect(display_, &DisplayPanel::changed, this, render_again);
  connect(viewport_, &Viewport::resized, this, render_again, Qt::QueuedConnection);
  connect(stack_bar_, &StackBar::changed, this, &MainWindow::evaluate);
  connect(stack_bar_, &StackBar::advanced, this, &MainWindow::submit);
  connect(stack_bar_, &StackBar::settled, this, [this] {
    if (evaluator_.frame()->is_coarse && !evaluator_.is_busy()) evaluate();
  });
  connect(viewport_, &Viewport::crossed, stack_bar_, &StackBar::cross_at);
  connect(viewport_, &Viewport::turned, stack_bar_, &StackBar::turn);
  connect(viewport_, &Viewport::turn_reset, stack_bar_, &StackBar::reset_turn);
  connect(viewport_, &Viewport::scrolled, stack_bar_, &StackBar::move_along);
}

void MainWindow::start_remembering() {
  const QSettings settings;
  restoreGeometry(settings.value("geometry").toByteArray());
  restoreState(settings.value("layout").toByteArray());
  view_bar_->set_tool(Tool::pan);  // Its bar may have been saved as shown.

  autosave_.emplace([this] { return snapshot(); });
  connect(&workspace_, &Workspace::document_changed, &*autosave_, [this] {
    // Live frames with no steps are no work that could be recovered.
    const session::Document& edited = workspace_.document();
    if (!edited.steps.empty() || edited.sources.empty() ||
        !std::ranges::all_of(edited.sources, session::is_live, &session::Source::path))
      autosave_->schedule();
  });
  connect(&*autosave_, &Autosave::failed, this,
          [this](const std::string& message) { banner_->complain(message); });
  const std::vector<std::filesystem::path> orphans = Autosave::orphans();
  const session::Document& document = workspace_.document();
  if (!document.steps.empty() && !session::is_untouched_sample(document)) autosave_->schedule();
  if (orphans.empty()) return;
  Autosave::retire(orphans.front());
  banner_->offer(
      "Warplight did not close properly last time. Your work was saved.", "Recover",
      [this] { sessions_->open_session(Autosave::last_session(), SessionKeeper::Origin::crash); });
}

void MainWindow::evaluate() { asked_number_ = submit(); }

std::uint64_t MainWindow::submit() {
  const QSize pixels = viewport_->stage_size();
  return evaluator_.submit({workspace_.document(), view_bar_->mode(),
                            hand_->comparison().value_or(view_bar_->comparison()),
                            axis_bar_->choice(), stack_bar_->view(), display_->look(),
                            pixels.width(), pixels.height(), stack_bar_->is_changing(),
                            stack_bar_->plays_a_clip(), viewport_->sight()});
}

bool MainWindow::is_up_to_date() const {
  if (stack_bar_->plays_a_clip())
    return !file_tasks_.is_busy() && !code_->editor().has_unsent_typing() &&
           drawn_number_ >= asked_number_;
  return !evaluator_.is_busy() && !file_tasks_.is_busy() && !code_->editor().has_unsent_typing() &&
         !evaluator_.frame()->is_coarse && !stack_bar_->is_changing() &&
         drawn_number_ == evaluator_.frame()->number;
}

ViewState MainWindow::view() const {
  const render::Scene& scene = viewport_->scene();
  return {view_bar_->comparison(),
          scene.wipe,
          viewport_->is_fitting() ? std::nullopt : std::optional(scene.camera),
          scene.look,
          axis_bar_->choice(),
          stack_bar_->view()};
}

void MainWindow::set_view(const ViewState& view) {
  viewport_->set_wipe(view.wipe);
  viewport_->set_camera(view.camera, true);
  display_->set_look(view.look);
  axis_bar_->set_choice(view.axes);
  stack_bar_->set_view(view.stack);
  view_bar_->set_comparison(view.comparison);
}

session::Session MainWindow::snapshot() const {
  if (remembers_) remember_trusted_code(workspace_.document());
  return {workspace_.document(), to_settings(view(), workspace_.document())};
}

MainWindow::Handover MainWindow::hand_over() {
  if (autosave_) autosave_->finish();
  return {snapshot(),
          workspace_.history(),
          sessions_->saved(),
          saveGeometry(),
          saveState(),
          live_->is_listening(),
          live_->hand_over(display_device_.get())};
}

void MainWindow::take_over(const Handover& handover) {
  workspace_.adopt(handover.history);
  sessions_->adopt(handover.saved);
  restoreGeometry(handover.geometry);
  restoreState(handover.layout);
  view_bar_->set_tool(Tool::pan);
  live_->take_over(handover.live);
  if (handover.listens) listen();
}

void MainWindow::listen() {
  live_->listen(gpu() != nullptr ? std::optional(gpu()->ordinal) : std::nullopt);
}

void MainWindow::show_frame() {
  const FramePointer frame = evaluator_.frame();
  viewport_->set_frame(*frame, !evaluator_.is_busy());
  viewport_->present();  // The picture does not wait for the times or the panels.
  timings_.record(frame);
  view_bar_->set_frame(frame);
  data_->set_frame(*frame);
  pipeline_->model().set_frame(frame);
  parameters_->set_frame(frame);
  display_->set_picture(frame->inspected);
  stack_bar_->set_frame(*frame, !evaluator_.is_busy());
  inspector_->inspect(*frame, viewport_->scene());
  status_->describe_view(*viewport_);
  if (!file_tasks_.is_busy()) status_->show_progress({}, 0);
  show_cells();
  convergence_->set_frame(*frame);
  hand_->refresh();
  objects_->set_frame(frame);
  show_messages(*frame);
  const bool is_outgrown =
      !frame->view_steps.empty() &&
      QSize(frame->order.width, frame->order.height) != viewport_->stage_size();
  if ((frame->is_coarse || is_outgrown) && !stack_bar_->is_changing() && !evaluator_.is_busy())
    evaluate();
  if (!held_repaint_.isActive()) return;
  if (since_painted_.elapsed_ms() >= kRefreshMs) return paint_docks();
  QCoreApplication::postEvent(this, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
}

void MainWindow::show_cells() {
  const Frame& frame = *evaluator_.frame();
  grid_->set_value(frame.table                         ? frame.table
                   : shows_grid_ && frame.main.picture ? frame.inspected->value
                                                       : Value());
  axis_bar_->set_table(frame.table);
  const bool has_cells = frame.table || (shows_grid_ && frame.main.picture);
  const bool was_hidden = cells_->isHidden();
  cells_->setVisible(has_cells);
  if (has_cells && was_hidden) make_room_for_cells();
  for (QWidget* part : std::initializer_list<QWidget*>{viewport_, picture_})
    part->setVisible(frame.main.picture || !frame.table);
  if (viewport_->isHidden()) drawn_number_ = frame.number;
}

void MainWindow::show_messages(const Frame& frame) {
  const bool editor_tells = frame.failure && code_->is_editing(frame.failure->step_id);
  const std::string fault =
      frame.failure && !editor_tells ? frame.failure->message : frame.view_problem;
  const std::string message = fault.empty() ? notes_of(frame) : fault;
  if (message == frame_message_) return;
  banner_->withdraw(std::exchange(frame_message_, message));
  if (!fault.empty()) return banner_->complain(message);
  if (!message.empty() && banner_->message().empty()) banner_->inform(message);
}

void MainWindow::set_grid_visible(bool visible) {
  shows_grid_ = visible;
  show_cells();
}

void MainWindow::back_out() {
  if (file_tasks_.is_busy()) return file_tasks_.cancel();
  if (stack_bar_->stop()) return;
  if (evaluator_.is_busy()) return evaluator_.cancel();
  if (instruments_->sweep_panel().stop()) return;
  if (!banner_->message().empty()) return banner_->hide();
  if (viewport_->drop_key_pointer()) return;
  view_bar_->tool() == Tool::draw ? view_bar_->set_tool(Tool::pan) : viewport_->clear_marks();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (exporter_->awaits_result()) {
    banner_->complain(
        "An export or a copy is waiting for its result. Close again once it is done, or after "
        "cancelling it with Esc.");
    return event->ignore();
  }
  if (autosave_ && sessions_->has_unsaved_changes()) {
    QMessageBox question(
        QMessageBox::NoIcon, "Warplight",
        qt(fmt::format("Save the changes to {}?", file_name_of(sessions_->session_path()))),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    if (answer == QMessageBox::Cancel ||
        (answer == QMessageBox::Save && !sessions_->save_session(sessions_->session_path())))
      return event->ignore();
  }
  if (!autosave_) return;
  autosave_->finish();
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("layout", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QMimeData& dragged = *event->mimeData();
  event->setAccepted(dragged.hasUrls() || dragged.hasImage() || dragged.hasText());
}

void MainWindow::dropEvent(QDropEvent* event) {
  opener_->paste(*event->mimeData());
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace warplight::desktop
