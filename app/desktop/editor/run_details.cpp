#include "app/desktop/editor/run_details.hpp"

#include <fmt/format.h>

#include "app/desktop/widgets/text.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/core/text/text.hpp"
#include "compute/user/run.hpp"

namespace warplight::desktop {
namespace {

constexpr const char* kNothingSaid = "Mistakes and warnings appear here once the code is compiled.";

/// A line from the compiler. Its colour is looked up when it is drawn, so it follows the theme.
class Complaint : public QListWidgetItem {
 public:
  Complaint(const QString& text, QListWidget* list, bool is_error)
      : QListWidgetItem(text, list), is_error_(is_error) {}

  QVariant data(int role) const override {
    if (role != Qt::ForegroundRole) return QListWidgetItem::data(role);
    return QBrush(colour_of(is_error_ ? theme().error : theme().transfer));
  }

 private:
  bool is_error_;
};

QPlainTextEdit* listing_view(const char* name, const char* placeholder) {
  auto* view = new QPlainTextEdit;
  view->setObjectName(name);
  view->setPlaceholderText(placeholder);
  view->setReadOnly(true);
  view->setFont(code_font());
  view->setLineWrapMode(QPlainTextEdit::NoWrap);
  view->setTabStopDistance(16);
  return view;
}

void show_listing(QPlainTextEdit& view, const std::string& text) {
  if (view.toPlainText() != qt(text)) view.setPlainText(qt(text));
}

std::string resources_text(const StepReport& report) {
  const std::vector<Figure>& figures = report.findings.figures;
  if (figures.empty())
    return "It ran on the CPU. On a GPU, its registers and occupancy appear here.";
  const auto figure = [&](const char* name) {
    return std::ranges::find(figures, name, &Figure::name)->value;
  };
  const double occupancy = figure("occupancy");
  const double allowed = figure("occupancy by registers");
  return fmt::format(
      "{} registers for each thread, which allow {:.0f}% occupancy\n{} bytes of shared memory for "
      "each block\n"
      "{} bytes spilled, in {} of local memory\n{:.0f}% occupancy{}",
      figure("registers"), 100 * allowed, figure("shared bytes"), figure("spilled bytes"),
      figure("local bytes"), 100 * occupancy,
      occupancy >= allowed         ? ""
      : figure("shared bytes") > 0 ? ", as only so many blocks of this size and shared memory fit"
                                   : ", as only so many blocks of this size fit");
}

}  // namespace

RunDetails::RunDetails(Workspace& workspace, CodeEdit& editor)
    : editor_(editor),
      console_(listing_view("console", "What printf prints appears here.")),
      ptx_(listing_view("ptx", "The PTX appears once it has run on a GPU.")),
      sass_(new MachineCodeView(editor)),
      edits_(new EditTimes(workspace)),
      blocks_(new BlockSweep(workspace)) {
  messages_->setObjectName("messages");
  messages_->setWordWrap(true);
  messages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  messages_->setTextElideMode(Qt::ElideNone);
  messages_->addItem(kNothingSaid);
  setDocumentMode(true);
  setUsesScrollButtons(false);
  addTab(messages_, "Compiler");
  addTab(console_, "Console");
  addTab(ptx_, "PTX");
  addTab(sass_, "SASS");
  addTab(edits_, "Edits");
  addTab(blocks_, "Blocks");
  for (int tab = 0; tab < count(); ++tab) widget(tab)->setAccessibleName(tabText(tab));
  const auto go_to_place = [this](const QListWidgetItem* item) {
    const std::vector<user::Diagnostic> places = user::diagnostics_in(item->text().toStdString());
    if (places.empty()) return;
    editor_.go_to(places[0].line, places[0].column);
    editor_.setFocus();
  };
  connect(messages_, &QListWidget::itemClicked, this, go_to_place);
  connect(messages_, &QListWidget::itemActivated, this, go_to_place);
}

void RunDetails::show_run(const Frame& frame, int step_id) {
  const StepReport* report = frame.report_of(step_id);
  const bool failed = frame.failure && frame.failure->step_id == step_id;
  const Findings findings = report != nullptr ? report->findings : Findings{};
  const std::string complaints =
      failed ? frame.failure->message.substr(frame.failure->message.find(": ") + 2)
             : findings.listing(user::kWarningsListing);
  const std::string resources = report != nullptr ? resources_text(*report) : "";
  editor_.mark(user::diagnostics_in(complaints));
  if (std::exchange(said_, complaints + resources) != complaints + resources) {
    messages_->clear();
    if (said_.empty()) messages_->addItem(kNothingSaid);
    if (!resources.empty()) messages_->addItem(qt(resources));
    for (const std::string& line :
         complaints.empty() ? std::vector<std::string>{} : split(complaints, '\n')) {
      new Complaint(qt(line), messages_, failed);
    }
    if (failed) setCurrentWidget(messages_);
  }
  edits_->show_step(step_id);
  if (failed) return;
  show_listing(*console_, findings.listing(user::kConsoleListing));
  show_listing(*ptx_, findings.listing(user::kPtxListing));
  sass_->show_code(findings.listing(user::kMachineCodeListing),
                   report != nullptr && report->on_gpu ? resources : "");
  setTabText(indexOf(console_), console_->document()->isEmpty() ? "Console" : "Console •");
}

}  // namespace warplight::desktop
