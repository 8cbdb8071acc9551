#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplight {

enum class ColumnType : std::uint8_t {
  real,
  whole,  ///< Exact to 64 bits.
  time,   ///< Seconds since 1970 began in UTC, or since midnight.
  text,   ///< A cell is an index into the column's words.
};

enum class TimeForm : std::uint8_t {
  date,   ///< Perhaps with a time of day, in no stated zone.
  zoned,  ///< An instant.
  clock,  ///< A time of day, or a duration.
};

/// What 02/03/2024 means.
enum class DayOrder : std::uint8_t { unknown, day_first, month_first };

/// The text of each row's cell in a column. Any thread may ask.
class Spellings {
 public:
  virtual ~Spellings() = default;
  virtual int rows() const = 0;
  /// Empty if the cell is, or if its number says it all. A number has a decimal point.
  virtual std::string at(int row) const = 0;
};

/// One column of a table. Its cells are f64, and a missing one is NaN whatever the type.
struct Column {
  std::string name;
  ColumnType type = ColumnType::real;
  std::vector<std::string> words;
  /// A model wrote it, so the next model does not learn from it unless told to.
  bool is_derived = false;
  /// As they were read, or null. They belong to these rows: a step that moves rows moves them too.
  std::shared_ptr<const Spellings> spellings;
  /// Some cell may be only the nearest f64 to what its spelling says.
  bool is_rounded = false;
  /// No whole number is further from zero, so a step can tell whether sums of them stay exact.
  double magnitude = 0;
  TimeForm time_form = TimeForm::date;
  DayOrder day_order = DayOrder::unknown;
  /// Nothing in the file showed that the name is one, and not the first row's cell.
  bool name_is_guessed = false;

  bool is_text() const { return type == ColumnType::text; }
  bool is_time() const { return type == ColumnType::time; }
  bool is_number() const { return type == ColumnType::real || type == ColumnType::whole; }
};

const char* name_of(ColumnType type);

/// "column 1" for the first, where a table's columns came without names.
std::string default_column_name(int index);

Column text_column(std::string name, std::vector<std::string> words);

/// For a model's answers, which are in the terms of `target`.
Column derived_like(const Column& target, std::string name);

/// What a number stands for in a column, in full. Empty for a missing one.
std::string value_text(const Column& column, double cell);

/// What a row's cell says: as it was read, if no step has changed it.
std::string cell_text(const Column& column, int row, double cell);

/// What a row's cell lacks of its exact value.
double rest_of(const Column& column, int row);

/// The first whole number of a column that f64 cannot hold.
std::optional<std::string> first_rounded(const Column& column);

/// Why a column's cells cannot be taken as plain f64 numbers, such as `column "a" holds text`.
std::optional<std::string> why_not_numbers(const Column& column);

}  // namespace warplight
