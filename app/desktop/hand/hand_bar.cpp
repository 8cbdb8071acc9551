#include "app/desktop/hand/hand_bar.hpp"

#include <QPushButton>
#include <algorithm>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/facts/look.hpp"

namespace warplight::desktop {
namespace {

QIcon swatch_of(int label) {
  const auto [red, green, blue] = colour_of_label(label);
  QPixmap square(14, 14);
  square.fill(QColor(red, green, blue));
  return QIcon(square);
}

}  // namespace

HandBar::HandBar() : hint_(plain_label({}, "quiet")) {
  constexpr int kClasses = 8;
  setObjectName("hand bar");
  setMovable(false);
  toggleViewAction()->setVisible(false);
  const std::vector<std::string> filling = {"learn", "examples", "paint", "within"};
  const std::vector<std::string> all = {"learn",  "examples",  "paint",
                                        "within", "watershed", "correct"};
  const std::vector<std::string> corrector = {"correct"};
  // In the order of HandOptions::Nib.
  for (const auto& [name, help, operations] :
       {std::tuple{"Brush",
                   "Paint. On objects, it adds to the one that it starts in, or makes a new one",
                   all},
        {"Lasso", "Draw around an area", filling},
        {"Ellipse", "Drag an ellipse", filling},
        {"Eraser", "Rub out", all},
        {"Split", "Draw a line right across an object", corrector},
        {"Merge", "Draw a line through the objects that are one", corrector},
        {"Delete", "Click an object, or draw through several", corrector}}) {
    QAction* nib = nibs_->addAction(addAction(name));
    nib->setObjectName(name);
    nib->setToolTip(QString(help) + " (N goes to the next)");
    nib->setCheckable(true);
    items_.push_back({nib, operations});
  }
  nibs_->actions().front()->setChecked(true);
  connect(nibs_, &QActionGroup::triggered, this, &HandBar::changed);

  form_->addItems({"Rectangle", "Ellipse", "Polygon"});
  add(form_, "Shape", {kRegion});
  constexpr std::array kUsual = {"1 objects", "2 background", "3 border"};
  for (int label = 1; label <= kClasses; ++label)
    value_->addItem(swatch_of(label), label <= 3 ? kUsual.at(label - 1) : QString::number(label));
  add(value_, "Class", {"learn", "examples", "paint"});
  radius_->setRange(1, 2000);
  radius_->setValue(3);
  radius_->setSuffix(" px");
  radius_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  add(radius_, "Radius", all);
  scope_->addItems({"this picture", "every picture"});
  add(scope_, "For", {"within"});
  for (const auto& [name, aspect] : {std::pair{"Free", 0.0},
                                     {"As it is", -1},
                                     {"1:1", 1},
                                     {"3:2", 1.5},
                                     {"4:3", 4.0 / 3},
                                     {"5:4", 1.25},
                                     {"16:9", 16.0 / 9},
                                     {"2:3", 2.0 / 3},
                                     {"3:4", 0.75},
                                     {"4:5", 0.8},
                                     {"9:16", 9.0 / 16}})
    aspect_->addItem(name, aspect);
  add(aspect_, "Aspect", {"crop"});
  for (QComboBox* combo : {form_, value_, scope_})
    connect(combo, &QComboBox::currentIndexChanged, this, &HandBar::changed);
  connect(radius_, &QSpinBox::valueChanged, this, &HandBar::changed);
  connect(aspect_, &QComboBox::currentIndexChanged, this, &HandBar::aspect_changed);
  hint_->setWordWrap(false);
  hint_->setIndent(10);
  hint_->setMinimumWidth(1);
  hint_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  hint_action_ = addWidget(hint_);
  show_for({}, {});
}

void HandBar::add(QWidget* field, const char* name, const std::vector<std::string>& operations) {
  QLabel* label = plain_label(name, "quiet");
  label->setContentsMargins(10, 0, 4, 0);
  label->setBuddy(field);
  set_names(field, name, name);
  items_.push_back({addWidget(label), operations});
  items_.push_back({addWidget(field), operations});
}

void HandBar::offer(QAction* command, const QString& text, std::vector<std::string> operations) {
  auto* button = new QPushButton(text);
  button->setToolTip(
      command->shortcut().isEmpty()
          ? command->objectName()
          : QString("%1 (%2)").arg(command->objectName(), command->shortcut().toString()));
  set_names(button, text, text);
  connect(button, &QPushButton::clicked, command, &QAction::trigger);
  items_.push_back({insertWidget(hint_action_, button), std::move(operations)});
  items_.back().action->setVisible(false);
}

void HandBar::show_for(const std::string& operation, const std::string& hint) {
  hint_->setText(qt(hint));
  setVisible(!operation.empty());
  if (std::exchange(operation_, operation) == operation) return;
  for (const auto& [action, operations] : items_)
    action->setVisible(std::ranges::count(operations, operation) > 0);
  nibs_->actions().front()->setChecked(true);
}

HandOptions HandBar::options() const {
  return {static_cast<HandOptions::Nib>(nibs_->actions().indexOf(nibs_->checkedAction())),
          value_->currentIndex() + 1, static_cast<double>(radius_->value()),
          scope_->currentIndex() == 0, aspect_->currentData().toDouble()};
}

void HandBar::next_value(int steps) {
  value_->setCurrentIndex((value_->currentIndex() + steps + value_->count()) % value_->count());
}

void HandBar::next_nib() {
  const QList<QAction*> nibs = nibs_->actions();
  const qsizetype current = nibs.indexOf(nibs_->checkedAction());
  for (qsizetype ahead = 1; ahead < nibs.size(); ++ahead) {
    if (QAction* next = nibs[(current + ahead) % nibs.size()]; next->isVisible())
      return next->trigger();
  }
}

void HandBar::scale_radius(int steps) {
  radius_->setValue(radius_->value() + steps * std::max(radius_->value() / 4, 1));
}

}  // namespace warplight::desktop
