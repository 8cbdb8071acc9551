#include "compute/ops/learning/checking/plain.hpp"

#include <map>

#include "compute/ops/learning/examples/examples.hpp"

namespace warplight::ops::plain {
namespace {

Vector distinct_in(const Vector& cells, const Column& column) {
  std::map<std::pair<std::string, long double>, long double> sorted;
  for (const long double cell : cells) {
    if (std::isfinite(cell))
      sorted[{column.is_text() ? column.words[static_cast<int>(cell)] : "", cell}] = cell;
  }
  Vector distinct;
  for (const auto& [key, cell] : sorted) distinct.push_back(cell);
  return distinct;
}

}  // namespace

Table::Table(const Trial& trial, bool learns_target, bool regresses)
    : rows(trial.request.shape().rows) {
  const Columns& columns = columns_of(trial.request);
  const Task task = !learns_target ? Task::explore : regresses ? Task::regress : Task::classify;
  const int target_column = target_of(trial.request, task);
  for (const int feature : features_of(trial.request, target_column)) {
    const Vector cells = column_of(trial.inputs[0], feature);
    if (!columns[feature].is_text()) {
      terms.push_back(cells);
    } else {
      for (const long double word : distinct_in(cells, columns[feature])) {
        Vector& marks = terms.emplace_back();
        for (const long double cell : cells) marks.push_back(cell == word ? 1 : 0);
      }
    }
    is_word.resize(terms.size(), columns[feature].is_text());
  }
  if (learns_target) {
    target = column_of(trial.inputs[0], target_column);
    classes = distinct_in(target, columns[target_column]);
  }
  const Value& result = trial.results[0];
  const Vector is_held = trial.request.arguments().real("holdout") > 0
                             ? column_of(result, result.shape().cols - 1)
                             : Vector(rows);
  for (int row = 0; row < rows; ++row) {
    if (!learns_target || std::isfinite(target[row]))
      (is_held[row] != 0 ? held_out : training).push_back(row);
  }
}

long double Table::mean_of(const Vector& column) const {
  long double sum = 0;
  int count = 0;
  for (const int row : training) {
    if (std::isfinite(column[row])) sum += column[row], ++count;
  }
  return count > 0 ? sum / count : 0;
}

Vector Table::centred(int term) const {
  const long double mean = is_word[term] ? 0 : mean_of(terms[term]);
  Vector about;
  for (const long double cell : terms[term]) about.push_back(std::isfinite(cell) ? cell - mean : 0);
  return about;
}

long double Table::spread_of(int term) const {
  if (is_word[term]) return 1;
  const Vector about = centred(term);
  return std::sqrt(dot(about, about) / training.size());
}

long double Table::dot(const Vector& a, const Vector& b) const {
  long double sum = 0;
  for (const int row : training) sum += a[row] * b[row];
  return sum;
}

Vector column_of(const Value& table, int column) {
  const ConstView cells = table.host().view();
  Vector numbers(cells.height);
  for (int row = 0; row < cells.height; ++row) numbers[row] = cells.at(column, row);
  return numbers;
}

double distance_at(const std::vector<int>& rows, const Vector& got, const Vector& expected,
                   long double scale) {
  long double largest = 0;
  for (const int row : rows) {
    const long double apart = std::abs(got[row] - expected[row]);
    if (std::isnan(apart)) return HUGE_VAL;
    largest = std::max(largest, apart);
  }
  return static_cast<double>(scale > 0 ? largest / scale : largest);
}

std::vector<int> all_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

long double largest_of(const Vector& numbers) {
  long double largest = 0;
  for (const long double number : numbers) largest = std::fmax(largest, std::abs(number));
  return largest;
}

}  // namespace warplight::ops::plain
