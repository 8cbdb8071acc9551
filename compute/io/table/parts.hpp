#pragma once

// The rows of a delimited file, parsed in pieces on all cores.

#include <map>
#include <unordered_map>

#include "compute/io/table/layout.hpp"
#include "compute/io/table/vocabulary.hpp"

namespace warplight::io {

/// Numbers distinct words in the order in which they first appear.
class Dictionary {
 public:
  /// `key` stands for the word and outlives this, so that a known word costs no copy.
  template <class MakeWord>
  double index_of(std::string_view key, const MakeWord& make_word) {
    const auto [place, is_new] = indices_.try_emplace(key, words_.size());
    if (is_new) words_.push_back(make_word());
    return static_cast<double>(place->second);
  }

  std::vector<std::string>& words() { return words_; }
  /// Frees all but the words.
  void close() { indices_ = decltype(indices_)(); }

 private:
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::vector<std::string> words_;
};

/// The first cell of each kind, in a column that seemed to hold plain numbers.
struct Oddities {
  std::string_view word;
  std::string_view padded;    ///< Such as 007.
  std::string_view rounded;   ///< A whole number that f64 may not hold.
  std::string_view too_long;  ///< One that 64 bits do not.
  std::string_view with_comma;
  std::map<std::string, std::string_view> by_unit;
  std::int64_t percentages = 0;  ///< How many, other than 0%.

  void merge(const Oddities& later);
};

/// A row that was set aside because it is named as a total is.
struct SummaryRow {
  const char* start;
  Summary summary;
  std::int64_t rows_before;  ///< In its part.
};

/// The rows that begin in one piece of the text.
struct Part {
  const char* begin = nullptr;
  const char* end = nullptr;
  std::span<double> cells;                 ///< Grows into the room that is set aside for the piece.
  std::vector<const char*> row_starts;     ///< If they are wanted.
  std::map<int, Dictionary> dictionaries;  ///< Of the text columns.
  std::map<int, Oddities> oddities;
  std::vector<SummaryRow> summaries;
  const char* repeated_header = nullptr;
  std::exception_ptr failure;
};

/// The text in pieces, and room for the rows that can begin in each. Where every line is a row,
/// the room is the finished table, which saves filling as much fresh memory again.
struct Plan {
  Plan(const Layout& layout, Input& input);

  std::vector<std::string_view> pieces;
  std::vector<std::size_t> starts;  ///< In cells.
  Memory room;
  bool is_table = false;  ///< If not, nobody asks how a cell was spelled.
  /// Where rows begin that are named as totals are, but hold none. In order.
  std::vector<const char*> ordinary_rows;
  bool seeks_summaries = true;
};

std::vector<Part> parse_parts(const Plan& plan, const Layout& layout, Input& input);

// Rows that sum up other rows, and so are no data. The name alone does not make a row one.

/// Checks the rows that were set aside against those that they claim to sum up. Returns whether
/// some fail, and the plan now has them read as the others are.
bool finds_ordinary_rows(const std::vector<Part>& parts, const Layout& layout, Plan& plan,
                         Input& input);

void note_summaries(const std::vector<Part>& parts, Input& input);

}  // namespace warplight::io
