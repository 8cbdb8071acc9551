#include "compute/core/facts/column.hpp"

#include <cmath>

#include <fmt/core.h>

#include "compute/core/cells/amounts.hpp"
#include "compute/core/cells/times.hpp"

namespace warplight {

const char* name_of(ColumnType type) {
  constexpr const char* kNames[] = {"real", "whole", "time", "text"};
  return kNames[static_cast<int>(type)];
}

std::string default_column_name(int index) { return fmt::format("column {}", index + 1); }

Column text_column(std::string name, std::vector<std::string> words) {
  return {std::move(name), ColumnType::text, std::move(words)};
}

Column derived_like(const Column& target, std::string name) {
  return {.name = std::move(name),
          .type = target.is_number() ? ColumnType::real : target.type,
          .words = target.words,
          .is_derived = true,
          .time_form = target.time_form,
          .day_order = target.day_order};
}

std::string value_text(const Column& column, double cell) {
  if (std::isnan(cell)) return "";
  if (column.is_text()) return column.words.at(static_cast<std::size_t>(cell));
  if (column.is_time()) return time_text(cell, column.time_form);
  std::string text;
  print_number(cell, text);
  return text;
}

std::string cell_text(const Column& column, int row, double cell) {
  std::string text = column.spellings ? column.spellings->at(row) : "";
  return text.empty() ? value_text(column, cell) : text;
}

double rest_of(const Column& column, int row) {
  if (!column.is_rounded) return 0;
  const std::string text = column.spellings->at(row);
  if (column.is_time()) return time_in(text, column.day_order).value_or(Time{}).rest();
  return amount_in(text).value_or(Amount{}).rest();
}

std::optional<std::string> first_rounded(const Column& column) {
  if (!column.is_rounded || !column.is_number()) return std::nullopt;
  for (int row = 0; row < column.spellings->rows(); ++row) {
    if (rest_of(column, row) != 0) return column.spellings->at(row);
  }
  return std::nullopt;
}

std::optional<std::string> why_not_numbers(const Column& column) {
  if (!column.is_number()) {
    return fmt::format("column \"{}\" holds {}", column.name,
                       column.is_text() ? "text" : "dates or times");
  }
  if (const std::optional<std::string> number = first_rounded(column))
    return fmt::format("column \"{}\" holds {}, which f64 would round", column.name, *number);
  return std::nullopt;
}

}  // namespace warplight
