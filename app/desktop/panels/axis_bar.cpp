#include "app/desktop/panels/axis_bar.hpp"

#include <QHBoxLayout>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/facts/column.hpp"

namespace warplight::desktop {

AxisBar::AxisBar() {
  using render::PlotChoice;
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 5, 10, 5);
  for (const auto& field : {std::pair{"Across", &PlotChoice::x},
                            {"Up", &PlotChoice::y},
                            {"Colour", &PlotChoice::colour}}) {
    auto* combo = new QComboBox;
    combo->setObjectName(field.first);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QLabel* label = plain_label(field.first, "quiet");
    label->setBuddy(combo);
    row->addWidget(label);
    row->addWidget(combo, 1);
    fields_.push_back({combo, field.second});
    connect(combo, &QComboBox::activated, this, [this, column = field.second](int index) {
      choice_.*column = index > 0 ? names_[index - 1].toStdString() : "";
      Q_EMIT changed();
    });
  }
}

void AxisBar::set_table(const Value& table) {
  const bool is_table = table && table.shape().kind == Kind::table;
  setVisible(is_table);
  if (!is_table) return;
  QStringList names;
  for (const Column& column : *table.facts().columns) names.append(qt(column.name));
  if (std::exchange(names_, names) == names) return;
  for (const Field& field : fields_) {
    field.combo->clear();
    field.combo->addItems(QStringList("Automatic") + names);
  }
  set_choice(choice_);
}

void AxisBar::set_choice(const render::PlotChoice& choice) {
  choice_ = choice;
  for (const Field& field : fields_)
    field.combo->setCurrentIndex(static_cast<int>(names_.indexOf(qt(choice_.*field.column))) + 1);
}

}  // namespace warplight::desktop
