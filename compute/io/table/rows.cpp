#include "compute/io/table/rows.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "compute/core/column.hpp"
#include "compute/io/kind.hpp"
#include "compute/io/table/cells.hpp"
#include "compute/io/table/layout.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Numbers distinct words in the order in which they first appear.
class Dictionary {
 public:
  // `key` stands for the word and outlives this, so that a known word costs no copy.
  template <class MakeWord>
  double index_of(std::string_view key, const MakeWord& make_word) {
    const auto [place, is_new] = indices_.try_emplace(key, words_.size());
    if (is_new) words_.push_back(make_word());
    return static_cast<double>(place->second);
  }

  std::vector<std::string>& words() { return words_; }

 private:
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::vector<std::string> words_;
};

// The rows that begin in one piece of the text.
struct Part {
  const char* begin = nullptr;
  const char* end = nullptr;
  std::span<double> cells;                 // grows into the room that is set aside for the piece
  std::map<int, Dictionary> dictionaries;  // of the text columns
  std::map<int, std::string_view> stray_words;  // the first in each column that seemed numeric
  std::exception_ptr failure;
};

class RowParser {
 public:
  RowParser(const Layout& layout, Part& part)
      : layout_(layout),
        part_(part),
        is_all_numbers_(std::ranges::count(layout.is_text, true) == 0) {}

  void take_row(std::string_view& text) {
    if (is_all_numbers_ && take_plain_numbers(text)) return;
    if (is_comment(text, layout_.delimiter) && !is_row_that_starts_with_hash(text)) {
      take_line(text);
      return;
    }
    take_record(text, layout_.delimiter, record_);
    if (record_.extent() == 0) return;
    if (record_.size() < layout_.fewest_cells || record_.extent() > layout_.columns) {
      throw LineError(record_.start, "{} value{}, but the lines before have {}", record_.size(),
                      record_.size() == 1 ? "" : "s", layout_.columns);
    }
    record_.cells.resize(layout_.columns);
    for (int x = 0; x < layout_.columns; ++x) next_row()[x] = value_of(record_.cells[x], x);
    keep_row();
  }

 private:
  double* next_row() const { return part_.cells.data() + part_.cells.size(); }
  void keep_row() { part_.cells = {part_.cells.data(), part_.cells.size() + layout_.columns}; }

  // Most large files have nothing but such rows, which need no splitting before they are parsed.
  bool take_plain_numbers(std::string_view& text) {
    double* cell = next_row();
    const char* at = text.data();
    const char* end = at + text.size();
    const char delimiter = layout_.delimiter;
    for (int x = 1; x <= layout_.columns; ++x) {
      while (at < end && *at == ' ') ++at;
      at = scan_number(at, end, *cell++, layout_.decimal_mark);
      if (at == nullptr || at == end) break;
      if (x == layout_.columns) {
        while (at + 1 < end && is_blank(*at)) ++at;
        if (*at != '\n') break;
        text = {at + 1, end};
        keep_row();
        return true;
      }
      if (*at++ != delimiter) break;
    }
    return false;
  }

  // Colours and ticket numbers begin as comments do.
  bool is_row_that_starts_with_hash(std::string_view text) {
    std::string_view line = take_line(text);
    if (!layout_.is_text[0] || line.size() < 2 || line[1] <= '#') return false;
    if (std::ranges::count(line, '"') % 2 != 0) return false;
    take_record(line, layout_.delimiter, record_);
    return record_.size() == layout_.columns;
  }

  double value_of(const Cell& cell, int column) {
    if (layout_.is_text[column]) {
      const bool is_label = column == 0 && layout_.has_row_labels;
      if (is_missing_word(cell) && !is_label) return NAN;
      const std::string_view spelling(cell.text.begin() - int{cell.quote != 0}, cell.text.end());
      return part_.dictionaries[column].index_of(spelling, [&] { return cell.word(); });
    }
    if (cell.text.empty()) return NAN;
    double plain = 0;
    const char* end = cell.text.data() + cell.text.size();
    if (scan_number(cell.text.data(), end, plain, layout_.decimal_mark) == end) return plain;
    if (const auto number = number_in(cell.text, layout_.decimal_mark)) return *number;
    if (!is_missing_number(cell.text)) part_.stray_words.try_emplace(column, cell.text);
    return NAN;
  }

  const Layout& layout_;
  Part& part_;
  bool is_all_numbers_;
  Record record_;
};

// The text in pieces, and room for the rows that can begin in each. Where every line is a row,
// the room is the finished table, which saves filling as much fresh memory again.
struct Plan {
  Plan(const Layout& layout, Input& input)
      : pieces(pieces_of(layout.body)), starts(pieces.size() + 1) {
    input.begin_share(0.05);
    in_parallel(input, pieces.size(), [&](std::size_t i) {
      const std::string_view piece = pieces[i];
      const std::size_t lines = std::ranges::count(piece, '\n') + int{!piece.ends_with('\n')};
      starts[i + 1] = std::min(lines, piece.size() / layout.fewest_cells + 1) * layout.columns;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    // Rows may leave out their last cells, so one long line could make every short one cost as
    // much.
    constexpr std::size_t kFreeCells = 1 << 22;
    constexpr std::size_t kMostCellsInByte = 16;
    if (starts.back() > std::max(kFreeCells, kMostCellsInByte * layout.body.size())) {
      throw Error("the first row has {} cells, and most others far fewer; remove its empty cells",
                  layout.columns);
    }
    room = allocate_host(starts.back() * sizeof(double));
  }

  std::vector<std::string_view> pieces;
  std::vector<std::size_t> starts;  // in cells
  Memory room;
};

Part parse_part(const char* begin, const Plan& plan, std::size_t index, const Layout& layout) {
  const std::string_view piece = plan.pieces[index];
  double* room = reinterpret_cast<double*>(plan.room->data) + plan.starts[index];
  Part part{.begin = begin, .cells = {room, room}};
  const char* limit = piece.data() + piece.size();
  std::string_view text(begin, layout.body.data() + layout.body.size());
  RowParser parser(layout, part);
  try {
    while (text.data() < limit) parser.take_row(text);
  } catch (const LineError&) {
    part.failure = std::current_exception();
  }
  part.end = text.data();
  return part;
}

// Each piece is parsed as if a row began there. That is wrong only where a quoted cell runs over
// the cut, and such a piece is parsed again from the right place.
std::vector<Part> parse_parts(const Plan& plan, const Layout& layout, Input& input) {
  const std::vector<std::string_view>& pieces = plan.pieces;
  std::vector<Part> parts(pieces.size());
  input.begin_share(0.85);
  in_parallel(input, pieces.size(),
              [&](std::size_t i) { parts[i] = parse_part(pieces[i].data(), plan, i, layout); });
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0 && parts[i].begin != parts[i - 1].end) {
      parts[i] = parse_part(parts[i - 1].end, plan, i, layout);
      input.progress(1);
    }
    if (parts[i].failure) std::rethrow_exception(parts[i].failure);
  }
  return parts;
}

std::string name_of_column(const Layout& layout, int column, int first) {
  const bool is_named = !layout.names.empty() && !layout.names[column].empty();
  return is_named ? layout.names[column] : default_column_name(column - first);
}

// Returns whether any column turned out to hold text.
bool mark_stray_words(const std::vector<Part>& parts, Layout& layout, Input& input) {
  constexpr int kMostNotes = 5;
  int found = 0;
  for (const Part& part : parts) {
    for (const auto& [column, word] : part.stray_words) {
      if (layout.is_text[column]) continue;
      layout.is_text[column] = true;
      if (++found > kMostNotes) continue;
      input.note(fmt::format("line {}: {} is not a number, so {} is read as text",
                             input.line_of(word.data()), excerpt(word),
                             excerpt(name_of_column(layout, column, int{layout.has_row_labels}))));
    }
  }
  return found > 0;
}

// Renumbers each part's words so that they index one list for the column, which is returned.
std::vector<std::string> merge_words(std::vector<Part>& parts, int column, int columns) {
  Dictionary merged;
  for (Part& part : parts) {
    std::vector<double> indices;
    for (const std::string& word : part.dictionaries[column].words()) {
      indices.push_back(merged.index_of(word, [&] { return word; }));
    }
    for (std::size_t i = column; i < part.cells.size(); i += columns) {
      double& cell = part.cells[i];
      if (!std::isnan(cell)) cell = indices[static_cast<std::size_t>(cell)];
    }
  }
  for (Part& part : parts) part.dictionaries.erase(column);
  return std::move(merged.words());
}

std::shared_ptr<std::vector<std::string>> labels_of(std::vector<Part>& parts, int columns) {
  auto labels = std::make_shared<std::vector<std::string>>();
  for (Part& part : parts) {
    const std::vector<std::string>& words = part.dictionaries[0].words();
    for (std::size_t i = 0; i < part.cells.size(); i += columns) {
      labels->push_back(words[static_cast<std::size_t>(part.cells[i])]);
    }
  }
  return labels;
}

// A spreadsheet saves the empty columns around a table, and some programs end each line with a
// delimiter. Returns the first column worth keeping and the one after the last.
std::pair<int, int> kept_columns(const std::vector<Part>& parts, const Layout& layout) {
  const auto is_empty = [&](int column) {
    if (!layout.names.empty() && !layout.names[column].empty()) return false;
    for (const Part& part : parts) {
      for (std::size_t i = column; i < part.cells.size(); i += layout.columns) {
        if (!std::isnan(part.cells[i])) return false;
      }
    }
    return true;
  };
  int first = layout.has_row_labels ? 1 : 0;
  int end = layout.columns;
  while (end > layout.fewest_cells && is_empty(end - 1)) --end;
  while (first < layout.blank_columns && is_empty(first)) ++first;
  return {first, end};
}

}  // namespace

Value read_csv(Input& input) {
  Layout layout = find_layout(input.text(), input);
  const Plan plan(layout, input);
  std::vector<Part> parts = parse_parts(plan, layout, input);
  while (mark_stray_words(parts, layout, input)) {
    parts.clear();
    parts = parse_parts(plan, layout, input);
  }
  std::vector<std::int64_t> first_rows = {0};
  for (const Part& part : parts) {
    first_rows.push_back(first_rows.back() + std::ssize(part.cells) / layout.columns);
  }

  const std::pair<int, int> kept = kept_columns(parts, layout);
  const int width = kept.second - kept.first;
  const bool is_table = !layout.names.empty() || std::ranges::count(layout.is_text, true) > 0;
  const Shape shape = is_table ? Shape::table(first_rows.back(), width)
                               : Shape::matrix(DType::f64, first_rows.back(), width);
  Facts facts{.role = Role::measurement};
  if (layout.has_row_labels) facts.rows.labels = labels_of(parts, layout.columns);
  if (is_table) {
    auto columns = std::make_shared<std::vector<Column>>();
    for (int x = kept.first; x < kept.second; ++x) {
      columns->push_back({name_of_column(layout, x, kept.first),
                          layout.is_text[x] ? ColumnType::text : ColumnType::real});
      if (layout.is_text[x]) columns->back().words = merge_words(parts, x, layout.columns);
    }
    facts.columns = std::move(columns);
  }
  if (shape.array_sizes()[0] == plan.room->size) return Value({shape, {plan.room}}, facts);

  Storage storage = Storage::allocate(shape);
  const View view = storage.view();
  input.begin_share(1);
  in_parallel(input, parts.size(), [&](std::size_t i) {
    const std::span<const double> cells = parts[i].cells;
    auto y = static_cast<int>(first_rows[i]);
    for (std::size_t from = kept.first; from < cells.size(); from += layout.columns) {
      std::copy_n(&cells[from], width, view.row<double>(y++));
    }
  });
  return Value(std::move(storage), std::move(facts));
}

}  // namespace warplight::io
