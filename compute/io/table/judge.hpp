#pragma once

#include "compute/io/table/dialect.hpp"

namespace warplight::io {

enum class Verdict : std::uint8_t { header, row, unknown };

/// Judges records by what the columns further down hold.
class Judge {
 public:
  explicit Judge(const Dialect& dialect);

  bool is_number(const Cell& cell) const;
  /// Neither a number nor missing.
  bool is_word(const Cell& cell) const;

  bool has_words(const Record& record) const;
  bool has_numbers(const Record& record) const;
  /// Not counting NaN, which also stands for a missing word.
  bool has_known_numbers(const Record& record) const;
  /// Whether some column does.
  bool has_dates() const;
  /// Whether no column holds numbers or dates.
  bool sees_only_words() const;

  /// Whether it has numbers or dates, and no words, where the rows below have them.
  bool is_data(const Record& record) const;
  /// Whether it has words, and no numbers, where the rows below have numbers.
  bool is_caption(const Record& record) const;
  /// Whether it has units where the rows below have numbers, and nothing of note elsewhere.
  bool holds_units(const Record& record) const;

  /// Headers such as "country,2019,2020" and pandas' ",0,1,2" look like data, and so do numbers in
  /// quotes above numbers without.
  bool is_numeric_header(const Record& record, std::span<const Record> below) const;
  /// Whether some cell sounds like a column's name, as those below it do not.
  bool names_columns(const Record& record, std::span<const Record> below) const;
  /// What a record is that stands where a header would.
  Verdict weigh_header(const Record& record, std::span<const Record> below) const;

 private:
  enum class Holds : std::uint8_t { words, numbers, dates };

  template <class Test>
  int count_where(Holds holds, const Record& record, const Test& test) const;
  int numbers_among_numbers(const Record& record) const;
  int words_among_numbers(const Record& record) const;

  char decimal_mark_;
  std::vector<Holds> columns_;
};

}  // namespace warplight::io
