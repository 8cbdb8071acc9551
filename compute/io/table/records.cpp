#include "compute/io/table/records.hpp"

#include <algorithm>

#include "compute/io/input.hpp"
#include "compute/io/text/encoding.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

class Splitter {
 public:
  Splitter(std::string_view text, char delimiter)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter) {}

  // Returns what follows the record.
  std::string_view split(std::vector<Cell>& cells) {
    while (true) {
      skip_padding();
      const bool is_aligned = delimiter_ == kBlanks;
      if (is_aligned && !cells.empty() && starts_remark()) at_ = std::find(at_, end_, '\n');
      if (is_aligned && is_at_line_end()) break;
      Cell& cell = cells.emplace_back();
      if (!take_quoted(cell)) cell.text = take_plain();
      if (is_at_line_end()) break;
      ++at_;
    }
    return {at_ == end_ ? end_ : at_ + 1, end_};
  }

 private:
  bool is_at_line_end() const { return at_ == end_ || *at_ == '\n'; }
  bool is_padding(char c) const { return is_blank(c) && (c != '\t' || delimiter_ != '\t'); }
  bool starts_remark() const { return end_ - at_ > 1 && *at_ == '#' && at_[1] == ' '; }

  bool is_at_cell_end() const {
    return is_at_line_end() || *at_ == delimiter_ || (delimiter_ == kBlanks && is_blank(*at_));
  }

  void skip_padding() {
    while (at_ < end_ && is_padding(*at_)) ++at_;
  }

  std::string_view take_plain() {
    const char* start = at_;
    while (!is_at_cell_end()) ++at_;
    const char* stop = at_;
    while (stop > start && is_blank(stop[-1])) --stop;
    return {start, stop};
  }

  // False if the cell is not in quotes.
  bool take_quoted(Cell& cell) {
    if (at_ == end_ || *at_ != '"') return false;
    const char* opening = at_;
    const char* closing = std::find(opening + 1, end_, '"');
    while (end_ - closing > 1 && closing[1] == '"') closing = std::find(closing + 2, end_, '"');
    if (closing == end_) {
      throw LineError(opening, "a quote is never closed; close it, or check for truncation");
    }
    at_ = closing + 1;
    if (delimiter_ != kBlanks) skip_padding();
    if (is_at_cell_end()) {
      cell = {{opening + 1, closing}, '"'};
      return true;
    }
    // Text follows the closing quote, as in `"Big" Joe`, so the quotes are part of the text.
    at_ = opening;
    return false;
  }

  const char* at_;
  const char* end_;
  char delimiter_;
};

}  // namespace

std::string Cell::word() const {
  if (quote == 0 && !text.starts_with('\'')) return valid_utf8(text);
  std::string word;
  for (std::size_t i = text.starts_with('\'') && needs_formula_guard(text) ? 1 : 0; i < text.size();
       ++i) {
    word += text[i];
    if (quote != 0 && text[i] == quote) ++i;
  }
  return valid_utf8(word);
}

bool Cell::has_needless_quotes() const {
  return quote != 0 && !text.empty() && text.find_first_of(",;|\t\r\n\"") == text.npos &&
         text == trimmed(text) && !is_comment(text, kNoDelimiter);
}

int Record::extent() const {
  int count = size();
  while (count > 0 && cells[count - 1].text.empty()) --count;
  return count;
}

int Record::filled() const {
  return static_cast<int>(
      std::ranges::count_if(cells, [](const Cell& cell) { return !cell.text.empty(); }));
}

const Cell& Record::first_filled() const {
  return *std::ranges::find_if(cells, [](const Cell& cell) { return !cell.text.empty(); });
}

void take_record(std::string_view& text, char delimiter, Record& record) {
  record.start = text.data();
  record.cells.clear();
  text = Splitter(text, delimiter).split(record.cells);
}

bool is_comment(std::string_view text, char delimiter) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with("//")) return true;
  if (!text.starts_with('#') && !text.starts_with('%')) return false;
  // A column may be called "#", and a spreadsheet writes a missing value as #N/A.
  return !(delimiter != kBlanks && delimiter != kNoDelimiter &&
           text.substr(1).starts_with(delimiter)) &&
         !text.starts_with("#N/A") && !text.starts_with("#DIV/0!") && !text.starts_with("#NUM!") &&
         !text.starts_with("#VALUE!") && !text.starts_with("#REF!");
}

bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \n");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

}  // namespace warplight::io
