#include "app/desktop/panels/grid_view.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <numeric>

#include "app/desktop/widgets/empty_hint.hpp"
#include "app/desktop/widgets/text.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/plot_hint.hpp"

namespace warplight::desktop {
namespace {

// Qt counts a header's length in pixels as an int.
constexpr int kMostSections = 10'000'000;
constexpr int kBlock = 32;

}  // namespace

void GridModel::set_value(const Value& value) {
  const bool same_size = value && value_ && value.shape().rows == value_.shape().rows &&
                         value.shape().cols == value_.shape().cols;
  if (!same_size) beginResetModel();
  value_ = value;
  blocks_.clear();
  arrange();
  if (!same_size) return endResetModel();
  if (rowCount({}) > 0)
    Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
  Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
}

std::optional<int> GridModel::column_named(std::string_view name) const {
  if (!value_ || value_.shape().kind != Kind::table || name.empty()) return std::nullopt;
  const std::vector<Column>& columns = *value_.facts().columns;
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found != columns.end() ? std::optional(static_cast<int>(found - columns.begin()))
                                : std::nullopt;
}

std::vector<double> GridModel::numbers_of(int column) const {
  constexpr int kAtOnce = 1 << 16;
  std::vector<double> numbers;
  for (int first = 0, rows = value_.shape().rows; first < rows; first += kAtOnce) {
    for (const render::Reading& reading :
         render::read_cells(value_.nearest(),
                            {.origin_x = 1.0 * column,
                            .origin_y = 1.0 * first,
                            .height = std::min(kAtOnce, rows - first)},
                            device_))
      numbers.push_back(reading.numbers[0]);
  }
  return numbers;
}

void GridModel::arrange() {
  constexpr int kMostSorted =
      2'000'000;  // More would hold up the window; a sort step takes any number.
  order_.clear();
  const int sorted = sorted_column();
  if (sorted < 0 || value_.shape().rows > kMostSorted) return sorted_by_.clear();
  const Column& column = value_.facts().columns->at(sorted);
  std::vector<double> keys;
  try {
    keys = numbers_of(sorted);
  } catch (const Error&) {
    return;  // The GPU has failed, which the next run reports.
  }
  const auto is_less = [&](int a, int b) {
    if (column.is_text())
      return column.words[static_cast<int>(keys[a])] < column.words[static_cast<int>(keys[b])];
    return keys[a] < keys[b] ||
           (keys[a] == keys[b] && column.is_rounded && rest_of(column, a) < rest_of(column, b));
  };
  order_.resize(keys.size());
  std::iota(order_.begin(), order_.end(), 0);
  const auto missing = std::stable_partition(order_.begin(), order_.end(),
                                             [&](int row) { return !std::isnan(keys[row]); });
  std::stable_sort(order_.begin(), missing, [&](int a, int b) {
    return direction_ == Qt::AscendingOrder ? is_less(a, b) : is_less(b, a);
  });
}

void GridModel::sort(int column, Qt::SortOrder order) {
  if (!value_ || value_.shape().kind != Kind::table) return;
  beginResetModel();
  sorted_by_ = column >= 0 ? value_.facts().columns->at(column).name : "";
  direction_ = order;
  arrange();
  endResetModel();
}

std::optional<double> GridModel::number_at(int row, std::string_view column) const {
  const std::optional<int> place = column_named(column);
  if (!place || row >= rowCount({})) return std::nullopt;
  try {
    const double number = reading_at(own_row(row), *place).numbers[0];
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<int> GridModel::rows_with(std::string_view column, double number) const {
  const std::optional<int> place = column_named(column);
  const std::vector<double> numbers = place ? numbers_of(*place) : std::vector<double>();
  std::vector<int> rows;
  for (int row = 0; place && row < rowCount({}); ++row) {
    if (numbers[own_row(row)] == number) rows.push_back(row);
  }
  return rows;
}

int GridModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !value_ ? 0 : std::min(value_.shape().rows, kMostSections);
}

int GridModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || !value_ ? 0 : std::min(value_.shape().cols, kMostSections);
}

const render::Reading& GridModel::reading_at(int row, int column) const {
  constexpr std::size_t kMostBlocks = 64;
  const std::pair corner(row - row % kBlock, column - column % kBlock);
  if (!blocks_.contains(corner)) {
    if (blocks_.size() >= kMostBlocks) blocks_.clear();
    blocks_[corner] = render::read_cells(value_.nearest(),
                                         {.origin_x = 1.0 * corner.second,
                                          .origin_y = 1.0 * corner.first,
                                          .width = kBlock,
                                          .height = kBlock},
                                         device_);
  }
  return blocks_[corner][row % kBlock * kBlock + column % kBlock];
}

QVariant GridModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto& columns = value_.facts().columns;
  const bool is_table = value_.shape().kind == Kind::table;
  const bool is_text = is_table && columns->at(index.column()).is_text();
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>(Qt::AlignVCenter | (is_text ? Qt::AlignLeft : Qt::AlignRight));
  if (role != Qt::DisplayRole) return {};
  try {
    const render::Reading& reading = reading_at(own_row(index.row()), index.column());
    if (!reading.is_stored) return "";
    if (is_table) {
      // Only a fraction that a step has worked out is shortened.
      const Column& column = columns->at(index.column());
      const double cell = reading.numbers[0];
      if (!column.is_number() || column.spellings || std::isnan(cell) || cell == std::trunc(cell))
        return qt(cell_text(column, own_row(index.row()), cell));
    }
    QStringList parts;
    for (const std::string& part : render::reading_text(value_.shape(), reading, is_table ? 9 : 7))
      parts.append(qt(part));
    return parts.join(' ');
  } catch (const Error&) {
    return "?";  // The GPU has failed, which the next run reports.
  }
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const bool across = orientation == Qt::Horizontal;
  if (role == Qt::TextAlignmentRole) {
    return across && rowCount({}) > 0 ? data(index(0, section), role)
                                      : static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  }
  if (section < 0 || section >= (across ? columnCount({}) : rowCount({}))) return {};
  const Facts& facts = value_.facts();
  const bool is_table = value_.shape().kind == Kind::table;
  if (role == Qt::ToolTipRole && across && is_table) {
    constexpr const char* kTypes[] = {"Real numbers", "Whole numbers", "Dates or times", "Text"};
    return kTypes[static_cast<int>(facts.columns->at(section).type)];
  }
  if (role != Qt::DisplayRole) return {};
  if (across && is_table) {
    const char* arrow = section != sorted_column()         ? ""
                        : direction_ == Qt::AscendingOrder ? " ↑"
                                                           : " ↓";
    return qt(facts.columns->at(section).name + arrow);
  }
  if (!across) section = own_row(section);
  if (across && graph_hint(value_) != nullptr)
    return qt(matrix_column_name(value_.shape(), facts, section));
  if (!across && facts.rows.labels && section < std::ssize(*facts.rows.labels))
    return qt((*facts.rows.labels)[section]);
  return QString::number(is_table ? section + 1 : section);
}

GridView::GridView(Device* device) : model_(device) {
  set_names(this, "grid", "Cells");
  setModel(&model_);
  setWordWrap(false);
  setTabKeyNavigation(false);
  horizontalHeader()->setDefaultSectionSize(124);
  verticalHeader()->setDefaultSectionSize(24);
  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &GridView::sort_by);
}

void GridView::sort_by(int column) {
  const bool is_again = column == model_.sorted_column();
  const bool was_ascending = is_again && model_.direction() == Qt::AscendingOrder;
  model_.sort(is_again && !was_ascending ? -1 : column,
              was_ascending ? Qt::DescendingOrder : Qt::AscendingOrder);
  setCurrentIndex(model_.index(0, column));
}

void GridView::keyPressEvent(QKeyEvent* event) {
  const bool sorts = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  sorts&& currentIndex().isValid() ? sort_by(currentIndex().column())
                                   : QTableView::keyPressEvent(event);
}

void GridView::set_value(const Value& value) {
  const std::uint64_t id = value ? value.id() : 0;
  if (std::exchange(value_id_, id) != id) model_.set_value(value);
  constexpr int kMostFitted = 200;
  const bool has_names = value && (value.shape().kind == Kind::table || value.facts().plot_hint);
  for (int column = 0; has_names && column < std::min(model_.columnCount({}), kMostFitted);
       ++column) {
    // A long id or a time is of no use with its end cut off.
    constexpr int kPadding = 24;
    int width = horizontalHeader()->sectionSizeHint(column);
    if (value.shape().kind == Kind::table && value.facts().columns->at(column).spellings) {
      const Spellings& spellings = *value.facts().columns->at(column).spellings;
      for (int row = 0; row < std::min(spellings.rows(), kBlock); ++row)
        width = std::max(width, fontMetrics().horizontalAdvance(qt(spellings.at(row))) + kPadding);
    }
    setColumnWidth(column, std::max(columnWidth(column), std::min(width, 320)));
  }
  setVisible(id != 0);
}

void GridView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  paint_hint_if_empty(*this, "No rows are left. Loosen the step that leaves them out.");
}

}  // namespace warplight::desktop
