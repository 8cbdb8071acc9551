#include "app/desktop/dialogs/grid_editor.hpp"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QShortcut>
#include <QVBoxLayout>

#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/io/io.hpp"

namespace warplight::desktop {
namespace {

constexpr int kLongestSide = 64;

/// A number, or a fraction such as 1/9. An empty cell is zero.
std::optional<double> number_in(const QTableWidgetItem* cell) {
  const std::string text =
      cell != nullptr ? cell->text().trimmed().replace(',', '.').toStdString() : "";
  if (text.empty()) return 0;
  const std::vector<std::string> parts = split(text, '/');
  const double value = parse_number(parts.front()).value_or(NAN) /
                       (parts.size() == 2 ? parse_number(parts.back()).value_or(NAN) : 1);
  return std::isfinite(value) && parts.size() <= 2 ? std::optional(value) : std::nullopt;
}

/// Tab goes from cell to cell, and out of the table from its last one.
class Cells : public QTableWidget {
 protected:
  bool focusNextPrevChild(bool forward) override {
    const int cell = currentRow() * columnCount() + currentColumn();
    if (cell != (forward ? rowCount() * columnCount() - 1 : 0))
      return QTableWidget::focusNextPrevChild(forward);
    return QWidget::focusNextPrevChild(forward);  // NOLINT(bugprone-parent-virtual-call): it wraps
  }
};

}  // namespace

GridEditor::GridEditor(const QString& title, const NumberGrid& initial, QWidget* parent)
    : QDialog(parent), grid_(initial), cells_(new Cells), problem_(plain_label({}, "error")) {
  setWindowTitle(title);
  setAttribute(Qt::WA_DeleteOnClose);
  cells_->setAccessibleName("Cells");
  cells_->horizontalHeader()->setDefaultSectionSize(64);
  cells_->verticalHeader()->setDefaultSectionSize(30);
  auto* size = new QHBoxLayout;
  for (const auto& [box, name] : {std::pair{rows_, "Rows"}, {cols_, "Columns"}}) {
    box->setRange(1, kLongestSide);
    set_names(box, name, name);
    size->addWidget(new QLabel(name));
    size->addWidget(box);
  }
  size->addStretch();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  accept_ = buttons->button(QDialogButtonBox::Ok);
  auto* column = new QVBoxLayout(this);
  column->addLayout(size);
  for (QWidget* widget : std::initializer_list<QWidget*>{
           cells_, plain_label("Type numbers or fractions, or paste a grid with Ctrl+V.", "quiet"),
           problem_, buttons}) {
    column->addWidget(widget);
  }
  resize(440, 360);
  fill(initial.rows > 0 ? initial : NumberGrid{1, 1, {1}});
  problem_->hide();
  cells_->setCurrentCell(0, 0);
  cells_->setFocus();

  for (QSpinBox* box : {rows_, cols_})
    connect(box, &QSpinBox::valueChanged, this, &GridEditor::read_cells);
  connect(cells_, &QTableWidget::cellChanged, this, &GridEditor::read_cells);
  connect(new QShortcut(QKeySequence::Paste, this), &QShortcut::activated, this,
          &GridEditor::paste);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::rejected, this, [this, initial] { Q_EMIT edited(initial); });
}

void GridEditor::fill(const NumberGrid& grid) {
  const QSignalBlocker quiet_rows(rows_);
  const QSignalBlocker quiet_cols(cols_);
  const QSignalBlocker quiet_cells(cells_);
  rows_->setRange(1, std::max(kLongestSide, grid.rows));
  cols_->setRange(1, std::max(kLongestSide, grid.cols));
  rows_->setValue(grid.rows);
  cols_->setValue(grid.cols);
  cells_->setRowCount(grid.rows);
  cells_->setColumnCount(grid.cols);
  for (int i = 0; i < grid.rows * grid.cols; ++i) {
    cells_->setItem(i / grid.cols, i % grid.cols,
                    new QTableWidgetItem(qt(fmt::format("{}", grid.numbers[i]))));
  }
}

void GridEditor::read_cells() {
  NumberGrid typed{rows_->value(), cols_->value()};
  cells_->setRowCount(typed.rows);
  cells_->setColumnCount(typed.cols);
  for (int i = 0; i < typed.rows * typed.cols; ++i) {
    const std::optional<double> number = number_in(cells_->item(i / typed.cols, i % typed.cols));
    accept_->setEnabled(number.has_value());
    if (!number)
      return show_text(*problem_, fmt::format("Row {}, column {} is not a number.",
                                              i / typed.cols + 1, i % typed.cols + 1));
    typed.numbers.push_back(*number);
  }
  problem_->hide();
  grid_ = std::move(typed);
  Q_EMIT edited(grid_);
}

void GridEditor::paste() {
  try {
    const std::string text = QGuiApplication::clipboard()->text().toStdString();
    const Value value =
        io::read_bytes(std::as_bytes(std::span(text)), "clipboard.csv", {.kind = Kind::matrix})
            .value;
    const ConstView view = value.host().view();
    if (view.width > kLongestSide || view.height > kLongestSide)
      throw Error("That is more than {0}×{0}; save it as a file.", kLongestSide);
    NumberGrid pasted{view.height, view.width};
    for (int i = 0; i < view.height * view.width; ++i)
      pasted.numbers.push_back(view.at(i % view.width, i / view.width));
    fill(pasted);
    read_cells();
  } catch (const Error& error) {
    show_text(*problem_, error.what());
  }
}

}  // namespace warplight::desktop
