#include "app/desktop/editor/editor_panel.hpp"

#include <QFileDialog>
#include <QSplitter>
#include <QStyle>
#include <QVBoxLayout>

#include "app/desktop/editor/find_bar.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/session/code.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"

namespace warplight::desktop {

EditorPanel::EditorPanel(Workspace& workspace, Evaluator& evaluator, const DeviceInfo* gpu)
    : workspace_(workspace),
      evaluator_(evaluator),
      gpu_(gpu),
      details_(new RunDetails(workspace, *editor_)),
      status_(plain_label()) {
  constexpr int kPauseMs = 120;
  constexpr int kTickMs = 16;
  QLabel* placeholder =
      plain_label("Select a step that holds code, or add one from the Kernel menu.", "quiet");
  placeholder->setAlignment(Qt::AlignCenter);
  addWidget(placeholder);
  editor_->setObjectName("code");
  status_->setObjectName("code status");
  auto* left = new QWidget;
  auto* column = new QVBoxLayout(left);
  column->setContentsMargins(0, 4, 0, 0);
  column->setSpacing(4);
  column->addLayout(build_bar());
  column->addWidget(editor_, 1);
  column->addWidget(new FindBar(*editor_, *this));
  auto* split = new QSplitter;
  split->addWidget(left);
  split->addWidget(details_);
  split->setSizes({6000, 4000});
  addWidget(split);

  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMs);
  tick_.setInterval(kTickMs);
  connect(editor_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
  connect(&pause_, &QTimer::timeout, this, &EditorPanel::send_typing);
  connect(&tick_, &QTimer::timeout, this, &EditorPanel::advance_time);
  connect(&workspace, &Workspace::selection_changed, this, &EditorPanel::follow_selection);
  connect(&evaluator, &Evaluator::frame_ready, this, [this] {
    record(evaluator_.frame()->report.steps);
    show_frame();
  });
  connect(&evaluator, &Evaluator::timed_again, this, [this](const std::vector<StepReport>& steps) {
    record(steps);
    if (step_id_ == 0) return;
    details_->edits().show_step(step_id_);
    show_status();
  });
  follow_selection();
}

QLayout* EditorPanel::build_bar() {
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(10, 0, 8, 0);
  bar->addWidget(status_, 1);
  const auto button = [&](const char* text, const char* help,
                          const std::function<void(bool)>& slot) {
    auto* made = new QPushButton(text);
    made->setObjectName(QString(text).remove("…"));
    made->setToolTip(help);
    connect(made, &QPushButton::clicked, this, slot);
    bar->addWidget(made);
    return made;
  };
  trust_ = button("Trust and run", "Compile and run this step's code", [this](bool) { trust(); });
  play_ =
      button("Play", "Advance the variable called time", [this](bool) { play(!tick_.isActive()); });
  sweep_ = button("Sweep blocks",
                  gpu_ != nullptr ? "Time the code with blocks of many sizes" : "This needs a GPU",
                  [this](bool) {
                    details_->blocks().start(evaluator_.frame(), step_id_, *gpu_);
                    details_->setCurrentWidget(&details_->blocks());
                  });
  follow_ = button("Follow a file…", "Take the source from a file, each time that it is saved",
                   [this](bool) { choose_file(); });
  return bar;
}

void EditorPanel::follow_selection() {
  const auto selected_id = [this] {
    const Step* step = workspace_.selected_step();
    return step != nullptr && session::holds_code(*step) ? step->id : 0;
  };
  if (selected_id() != step_id_ && has_unsent_typing()) send_typing();
  const bool is_another = std::exchange(step_id_, selected_id()) != selected_id();
  if (is_another) {
    play(false);
    details_->blocks().stop();
    editor_->moveCursor(QTextCursor::Start);
  }
  setCurrentIndex(step_id_ == 0 ? 0 : 1);
  if (step_id_ != 0) {
    const Step& step = *workspace_.selected_step();
    if (std::exchange(code_, session::code_of(step)) != session::code_of(step) || is_another)
      editor_->set_code(code_);
    const bool follows = !session::followed_file(step).empty();
    editor_->setReadOnly(follows || !step.is_trusted);
    trust_->setVisible(!step.is_trusted);
    play_->setVisible(step.is_trusted);
    sweep_->setVisible(step.is_trusted);
    follow_->setVisible(step.is_trusted && step.operation == "kernel");
    follow_->setText(follows ? "Stop following" : "Follow a file…");
    if (is_another) show_frame();
    show_status();
  }
  if (is_another) Q_EMIT step_changed();
}

void EditorPanel::send_typing() {
  pause_.stop();
  const int step_id = step_id_;
  workspace_.edit_step(
      step_id, "Edit the code",
      [this](Step& step) {
        if (session::holds_code(step)) session::set_code(step, code_ = editor_->code());
      },
      fmt::format("{}.code", step_id));
}

void EditorPanel::record(std::span<const StepReport> reports) {
  const session::Document& ran = evaluator_.frame()->order.document;
  for (const StepReport& report : reports) {
    const int position = ran.position_of(report.step_id);
    if (position >= 0) details_->edits().record(ran.steps[position], report);
  }
}

void EditorPanel::show_frame() {
  if (step_id_ == 0) return;
  const Step& step = *workspace_.selected_step();
  if (!step.is_trusted) details_->show_run({}, step_id_);
  // Places in an earlier text would be marked wrongly in this one.
  const session::Document& ran = evaluator_.frame()->order.document;
  const int position = ran.position_of(step_id_);
  const bool is_current = position >= 0 && ran.steps[position].operation == step.operation &&
                          session::code_of(ran.steps[position]) == code_;
  if (step.is_trusted && is_current) details_->show_run(*evaluator_.frame(), step_id_);
  show_status();
}

void EditorPanel::show_status() {
  const Step& step = *workspace_.selected_step();
  const Frame& frame = *evaluator_.frame();
  const StepReport* report = frame.report_of(step_id_);
  const bool failed = frame.failure && frame.failure->step_id == step_id_;
  const std::string file = session::followed_file(step);
  std::string text = evaluator_.is_busy() ? "Compiling…" : "It has not run.";
  if (report != nullptr)
    text = fmt::format("Your code took {} on the {}.",
                       duration_text(details_->edits().median_ms(*report)),
                       report->on_gpu ? "GPU" : "CPU");
  if (failed)
    text =
        frame.keeps_earlier_picture ? "It failed. The picture is the last good one." : "It failed.";
  if (!step.is_trusted)
    text = "This code comes from a session file, and would run with your rights. Read it first.";
  if (!file.empty()) text += " It follows " + file_name_of(file) + ".";
  show_text(*status_, text);
  const char* role = !step.is_trusted ? "note" : failed ? "error" : "quiet";
  if (status_->property("role") != role) {
    status_->setProperty("role", role);
    status_->style()->polish(status_);
  }
  sweep_->setEnabled(gpu_ != nullptr && report != nullptr);
}

void EditorPanel::choose_file() {
  if (!session::followed_file(*workspace_.selected_step()).empty()) {
    return workspace_.edit_step(step_id_, "Stop following",
                                [](Step& step) { step.settings.erase("file"); });
  }
  auto* dialog =
      new QFileDialog(this, "Follow a file", {}, "CUDA source (*.cu *.cuh *.cpp);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString& path) { follow(path.toStdString()); });
  dialog->open();
}

void EditorPanel::follow(const std::string& path) {
  try {
    workspace_.edit_step(step_id_, "Follow " + file_name_of(path), [&](Step& step) {
      session::set_code(step, session::read_code(path));
      step.settings["file"] = path;
    });
  } catch (const Error& error) {
    Q_EMIT refused(error.what());
  }
}

void EditorPanel::trust() {
  workspace_.edit_step(step_id_, "Trust the code", [](Step& step) { step.is_trusted = true; });
  workspace_.select_untrusted_step();
}

void EditorPanel::play(bool on) {
  play_->setText(on ? "Pause" : "Play");
  if (!on) return tick_.stop();
  const Settings& settings = workspace_.selected_step()->settings;
  played_from_ = settings.contains("time") ? parse_number(settings.at("time")).value_or(0) : 0;
  playing_for_ = {};
  workspace_.end_gesture();
  tick_.start();
}

void EditorPanel::advance_time() {
  // A fault would only happen again at every tick.
  const std::optional<engine::Failure>& failure = evaluator_.frame()->failure;
  if (evaluator_.is_busy() || failure) return;
  const std::string time = fmt::format("{:.3f}", played_from_ + playing_for_.elapsed_ms() / 1000);
  workspace_.edit_step(
      step_id_, "Play", [&](Step& step) { step.settings["time"] = time; }, "play");
}

}  // namespace warplight::desktop
