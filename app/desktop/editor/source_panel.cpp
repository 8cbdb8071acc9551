#include "app/desktop/editor/source_panel.hpp"

#include <QScrollBar>
#include <QVBoxLayout>

#include "app/desktop/editor/find_bar.hpp"
#include "app/desktop/widgets/text.hpp"

namespace warplight::desktop {

SourcePanel::SourcePanel(Workspace& workspace, Evaluator& evaluator)
    : workspace_(workspace), evaluator_(evaluator) {
  choice_->setObjectName("places");
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choice_->setAccessibleName("Kernel or file");
  choice_->hide();
  choice_->setMaxVisibleItems(20);
  view_->setObjectName("built-in source");
  view_->setReadOnly(true);
  view_->setPlaceholderText("Select a step to see its source.");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 4, 8, 0);
  column->addWidget(choice_);
  column->addWidget(view_, 1);
  column->addWidget(new FindBar(*view_, *this));
  connect(choice_, &QComboBox::currentIndexChanged, this, &SourcePanel::show_place);
  connect(&workspace, &Workspace::selection_changed, this, &SourcePanel::refresh);
  connect(&evaluator, &Evaluator::frame_ready, this, &SourcePanel::refresh);
}

void SourcePanel::showEvent(QShowEvent* /*event*/) { refresh(); }

void SourcePanel::refresh() {
  if (!isVisible()) return;
  const Frame& frame = *evaluator_.frame();
  const Step* step = workspace_.selected_step();
  const StepReport* report = step != nullptr ? frame.report_of(step->id) : nullptr;
  const Operation* operation = report != nullptr ? frame.bindings.at(step->id).operation : nullptr;
  std::string wanted = operation != nullptr ? operation->declaring_function : "";
  for (const Timing& row : report != nullptr ? report->kernels : std::vector<Timing>{}) {
    wanted += row.name;
    for (const std::string& symbol : row.symbols) wanted += symbol;
  }
  if (std::exchange(shown_, wanted) == wanted) return;
  choice_->clear();
  places_.clear();
  if (operation != nullptr) places_ = session::sources_of(*operation, report->kernels);
  choice_->setVisible(!places_.empty());
  for (const session::SourcePlace& place : places_) {
    choice_->addItem(qt(
        place.title == place.path ? place.title : place.title + "  ·  " + std::string(place.path)));
  }
}

void SourcePanel::show_place(int index) {
  if (index < 0) return view_->set_code({});
  const session::SourcePlace& place = places_.at(index);
  constexpr int kLinesAbove = 4;
  view_->set_code(place.text());
  view_->go_to(place.line, 1);
  view_->verticalScrollBar()->setValue(place.line - 1 - kLinesAbove);
}

}  // namespace warplight::desktop
