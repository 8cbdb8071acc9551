#include "compute/ops/table/contents.hpp"

#include <unordered_map>

#include "compute/core/cells/amounts.hpp"
#include "compute/ops/table/rows/kernels.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {
namespace {

template <class NumberOf>
std::vector<double> by_row(const Column& column, const NumberOf& number_of) {
  std::vector<double> numbers(column.spellings->rows());
  for_each_band(column.spellings->rows(), 200, [&](int first, int end) {
    for (int row = first; row < end; ++row) numbers[row] = number_of(row);
  });
  if (std::ranges::all_of(numbers, [](double number) { return number == 0; })) return {};
  return numbers;
}

}  // namespace

std::vector<double> download_column(const Dispatcher& dispatcher, const ConstCells& table,
                                    int column) {
  const Array<double> numbers = dispatcher.array<double>(table.rows);
  const Array<int> chosen = dispatcher.upload(std::vector{column});
  dispatcher.cells(moving("copy a column", 2 * numbers.bytes()), table.rows, 1,
                   PickCells{table, nullptr, chosen.data(), {numbers.data(), table.rows, 1}}, 2);
  return dispatcher.download(numbers);
}

void upload_column(const Dispatcher& dispatcher, const std::vector<double>& numbers,
                   const Cells& table, int column) {
  const Array<double> placed = dispatcher.upload(numbers);
  dispatcher.each(moving("write a column", 2 * placed.bytes()), table.rows,
                  PutColumn{placed.data(), table, column}, 2);
}

std::vector<bool> used_words(const Dispatcher& dispatcher, int input, int column) {
  const Call& call = dispatcher.call();
  std::vector<bool> is_used(columns_of(call, input)[column].words.size());
  for (const double cell : download_column(dispatcher, cells_of(call.in(input)), column)) {
    if (!std::isnan(cell)) is_used[static_cast<std::size_t>(cell)] = true;
  }
  return is_used;
}

void require_order(const Dispatcher& dispatcher, int column) {
  const Column& text = columns_of(dispatcher.call())[column];
  if (!text.is_text() || !why_unordered(text, std::vector(text.words.size(), true))) return;
  if (const auto reason = why_unordered(text, used_words(dispatcher, 0, column)))
    throw Error("{}", *reason);
}

std::vector<double> rests_of(const Column& column) {
  if (!column.is_rounded) return {};
  return by_row(column, [&](int row) { return rest_of(column, row); });
}

std::vector<double> marks_of(const Column& column) {
  if (column.type != ColumnType::real || !column.spellings) return rests_of(column);
  return by_row(column, [&](int row) {
    const Amount amount = amount_in(column.spellings->at(row)).value_or(Amount{});
    return amount.rest() + amount.final_zeros();
  });
}

std::string plain_id(const std::string& text, DayOrder order) {
  if (const std::optional<Amount> amount = amount_in(text)) {
    if (amount->is_padded()) return amount->plain;
    if (const std::optional<std::int64_t> whole = amount->whole()) return std::to_string(*whole);
    if (amount->final_zeros() > 0 || std::abs(amount->number) >= kLongWhole) return amount->plain;
    return value_text(Column{}, amount->number);
  }
  const std::optional<Time> time = time_in(text, order);
  if (!time || time->is_doubtful || time->rest() != 0) return text;
  return time_text(time->seconds(), time->form);
}

AsText::AsText(const Dispatcher& dispatcher, int input, int index) {
  const Column& given = columns_of(dispatcher.call(), input)[index];
  column = text_column(given.name, given.words);
  const DayOrder order = day_order_of(given);
  if (given.is_text()) {
    for (std::string& word : column.words) word = plain_id(word, order);
    return;
  }
  std::vector<double> numbers =
      download_column(dispatcher, cells_of(dispatcher.call().in(input)), index);
  std::unordered_map<std::string, double> indices;
  for (int row = 0; row < std::ssize(numbers); ++row) {
    if (std::isnan(numbers[row])) continue;
    const auto [entry, is_new] =
        indices.try_emplace(cell_text(given, row, numbers[row]), column.words.size());
    if (is_new) column.words.push_back(plain_id(entry->first, order));
    numbers[row] = entry->second;
  }
  cells = dispatcher.upload(numbers);
}

bool has_spellings(const Columns& columns) {
  return std::ranges::any_of(columns, [](const Column& column) { return !!column.spellings; });
}

}  // namespace warplight::ops
