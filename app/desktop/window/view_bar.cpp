#include "app/desktop/window/view_bar.hpp"

#include <QToolButton>

#include "app/desktop/widgets/icons.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/session/streams.hpp"

namespace warplight::desktop {
namespace {

template <class Enum>
Enum checked_in(const QActionGroup& group) {
  return static_cast<Enum>(group.actions().indexOf(group.checkedAction()));
}

}  // namespace

ViewBar::ViewBar(Workspace& workspace, const std::string& no_gpu)
    : workspace_(workspace), has_gpu_(no_gpu.empty()) {
  setObjectName("view bar");
  setMovable(false);
  setIconSize({22, 16});  // The rest parts an icon from its text.
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toggleViewAction()->setVisible(false);
  modes_ = add_choices({{"GPU", "Alt+1", "Run the steps on the GPU"},
                        {"CPU", "Alt+2", "Run the steps on all CPU cores"},
                        {"Race", "Alt+3", "Run both, and compare their times and results"}});
  addSeparator();
  arrangements_ =
      add_choices({{"Single", "Ctrl+1", "Show one picture"},
                   {"Wipe", "Ctrl+2", "Drag a divider between two pictures"},
                   {"Side by side", "Ctrl+3", "Show two pictures with linked pan and zoom"},
                   {"Difference", "Ctrl+4",
                    "Show how far two pictures are apart, amplified to fill the colour bar"}});
  addSeparator();
  comparing_ = {addWidget(other_), addWidget(new QLabel("  vs  "))};
  addWidget(main_);
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(gap);
  tools_ = add_choices(
      {{"Pan", "H", "Drag to move the picture"},
       {"Region", "R", "Draw a rectangle, an ellipse or a polygon for its size and statistics"},
       {"Line", "L", "Drag a line for the profile along it"},
       {"Texels", "T", "Click a pixel of a sampling step for the texels behind it"},
       {"Draw", "D", "Edit the selected step on the picture: strokes, handles or a picker"}});

  for (const int needs_gpu : {0, 2}) {
    if (has_gpu_) break;
    modes_->actions()[needs_gpu]->setEnabled(false);
    modes_->actions()[needs_gpu]->setToolTip(tooltip_text("No GPU: " + no_gpu));
    modes_->actions()[1]->setChecked(true);
  }
  for (const auto& [combo, name, side] : {std::tuple{other_, "Compared with", &Comparison::other},
                                          {main_, "Shown", &Comparison::main}}) {
    set_names(combo, name, name);
    combo->setToolTip(name);
    combo->setMinimumWidth(130);
    combo->setMaximumWidth(190);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(24);
    combo->setMaxVisibleItems(24);
    connect(combo, &QComboBox::activated, this,
            [this, member = side](int index) { choose(member, sides_.at(index)); });
  }
  connect(modes_, &QActionGroup::triggered, this, &ViewBar::order_changed);
  connect(tools_, &QActionGroup::triggered, this, &ViewBar::tool_changed);
  connect(arrangements_, &QActionGroup::triggered, this, [this] {
    set_comparison(
        {checked_in<render::Arrangement>(*arrangements_), comparison_.other, comparison_.main});
  });
  connect(&workspace, &Workspace::document_changed, this, &ViewBar::list_sides);
  set_comparison({});
}

QActionGroup* ViewBar::add_choices(std::initializer_list<Choice> choices) {
  auto* group = new QActionGroup(this);
  for (const Choice& choice : choices) {
    QAction* action = group->addAction(addAction(choice.name));
    action->setObjectName(choice.name);
    action->setIcon(icon_named(choice.name));
    action->setIconVisibleInMenu(false);
    action->setCheckable(true);
    action->setShortcut(QKeySequence(choice.shortcut));
    action->setToolTip(QString("%1: %2 (%3)").arg(choice.name, choice.help, choice.shortcut));
  }
  group->actions().front()->setChecked(true);
  return group;
}

void ViewBar::choose(Side Comparison::*which, const Side& side) {
  // Tools and exports work on the current file, so the one on show has to be that.
  const session::Source* file = source_of(side, workspace_.document());
  if (which == &Comparison::main && file != nullptr && !session::is_live(file->path)) {
    comparison_.main = {};
    const auto position = static_cast<int>(file - workspace_.document().sources.data());
    workspace_.edit("Show another file",
                    [&](session::Document& document) { document.current = position; });
    list_sides();
  } else {
    comparison_.*which = side;
  }
  Q_EMIT order_changed();
}

void ViewBar::fit_buttons() {
  // The arrangements are the first to do without their names, and the tools the next.
  const int room = width() - (comparison_.arrangement == render::Arrangement::single ? 0 : 220);
  for (const auto& [group, least] : {std::pair{arrangements_, 1330}, {tools_, 1080}}) {
    for (QAction* action : group->actions()) {
      static_cast<QToolButton*>(widgetForAction(action))
          ->setToolButtonStyle(room >= least ? Qt::ToolButtonTextBesideIcon
                                             : Qt::ToolButtonIconOnly);
    }
  }
}

void ViewBar::resizeEvent(QResizeEvent* event) {
  QToolBar::resizeEvent(event);
  fit_buttons();
}

Mode ViewBar::mode() const { return checked_in<Mode>(*modes_); }
Tool ViewBar::tool() const { return checked_in<Tool>(*tools_); }

void ViewBar::set_comparison(const Comparison& comparison) {
  comparison_ = comparison;
  arrangements_->actions()[static_cast<int>(comparison.arrangement)]->setChecked(true);
  for (QAction* action : comparing_)
    action->setVisible(comparison.arrangement != render::Arrangement::single);
  fit_buttons();
  list_sides();
  Q_EMIT order_changed();
}

void ViewBar::set_frame(FramePointer frame) {
  frame_ = std::move(frame);
  list_sides();
}

std::vector<Side> ViewBar::sides() const {
  const Pipeline& steps = workspace_.document().steps;
  std::vector<Side> sides = {{Side::kResult}, {Side::kInput}};
  for (const Step& step : steps) sides.push_back({step.id});
  for (const session::Source& source : workspace_.document().sources) {
    const Side side{.source = source.path};
    if (&source != workspace_.document().current_source() &&
        source_of(side, workspace_.document()) == &source)
      sides.push_back(side);
  }
  if (has_gpu_) sides.push_back({Side::kResult, "cpu"});
  for (const Step& step : steps) {
    const auto bound = frame_->bindings.find(step.id);
    if (!has_gpu_ || bound == frame_->bindings.end()) continue;
    for (const Variant& variant : bound->second.operation->variants)
      sides.push_back({step.id, variant.name});
  }
  for (const Side& chosen : {comparison_.other, comparison_.main}) {
    if (std::ranges::count(sides, chosen) == 0) sides.push_back(chosen);
  }
  return sides;
}

void ViewBar::list_sides() {
  const session::Document& document = workspace_.document();
  const auto is_gone = [&](const Side& side) {
    if (!side.source.empty()) return source_of(side, document) == nullptr;
    return side.step_id > 0 && document.position_of(side.step_id) < 0;
  };
  if (is_gone(comparison_.other)) comparison_.other = Comparison{}.other;
  if (is_gone(comparison_.main)) comparison_.main = Comparison{}.main;

  sides_ = sides();
  QStringList captions;
  for (const Side& side : sides_) captions.append(qt(caption_of(side, document)));
  const bool is_new = std::exchange(captions_, captions) != captions;
  for (const auto& [combo, side] :
       {std::pair{other_, comparison_.other}, {main_, comparison_.main}}) {
    if (is_new) {
      combo->clear();
      combo->addItems(captions);
    }
    combo->setCurrentIndex(static_cast<int>(std::ranges::find(sides_, side) - sides_.begin()));
  }
}

}  // namespace warplight::desktop
