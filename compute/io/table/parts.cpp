#include "compute/io/table/parts.hpp"

#include <algorithm>
#include <numeric>

#include "compute/io/table/cells.hpp"
#include "compute/io/text/scanning.hpp"

namespace warplight::io {
namespace {

// Whether a plain number has nothing of an id about it: no zero in front, and no long run of
// digits.
bool is_ordinary(const char* from, const char* end, double number) {
  return !(std::abs(number) >= kLongWhole) &&
         !(*from == '0' && end - from > 1 && is_digit(from[1]));
}

class RowParser {
 public:
  RowParser(const Plan& plan, const Layout& layout, Part& part)
      : plan_(plan),
        layout_(layout),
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
    if (repeats_header()) {
      if (part_.repeated_header == nullptr) part_.repeated_header = record_.start;
      return;
    }
    if (record_.size() < layout_.fewest_cells || record_.extent() > layout_.columns) {
      throw LineError(record_.start, "{} value{}, but the lines before have {}", record_.size(),
                      record_.size() == 1 ? "" : "s", layout_.columns);
    }
    record_.cells.resize(layout_.columns);
    if (plan_.seeks_summaries && sets_summary_aside()) return;
    for (int x = 0; x < layout_.columns; ++x) {
      const Cell& cell = record_.cells[x];
      next_row()[x] = layout_.is_text[x] ? word_of(cell, x) : number_of(cell, x);
    }
    keep_row(record_.start);
  }

 private:
  double* next_row() const { return part_.cells.data() + part_.cells.size(); }

  void keep_row(const char* start) {
    part_.cells = {part_.cells.data(), part_.cells.size() + layout_.columns};
    if (plan_.is_table) part_.row_starts.push_back(start);
  }

  // Most large files have nothing but such rows, which need no splitting before they are parsed.
  bool take_plain_numbers(std::string_view& text) {
    double* cell = next_row();
    const char* at = text.data();
    const char* end = at + text.size();
    const char delimiter = layout_.delimiter;
    for (int x = 1; x <= layout_.columns; ++x) {
      while (at < end && *at == ' ') ++at;
      const char* from = at;
      at = scan_number(from, end, *cell, layout_.decimal_mark);
      if (at == nullptr || at == end || !is_ordinary(from, at, *cell++)) break;
      if (x == layout_.columns) {
        while (at + 1 < end && is_blank(*at)) ++at;
        if (*at != '\n') break;
        keep_row(text.data());
        text = {at + 1, end};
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

  // Files that were put one after another.
  bool repeats_header() const {
    return layout_.columns > 1 && !layout_.header_is_guessed && !layout_.names.empty() &&
           std::ranges::equal(record_.cells, layout_.names, {}, &Cell::text) &&
           !record_.first_filled().has_needless_quotes() && !number_from(record_.cells[1].text);
  }

  bool sets_summary_aside() {
    const Cell& label = record_.first_filled();
    const std::optional<Summary> summary = summary_named(label.text);
    // Quotes that the column's other cells lack say that the word is only a word.
    if (!summary || (label.quote != 0 && !layout_.quotes_words[&label - record_.cells.data()]) ||
        std::ranges::binary_search(plan_.ordinary_rows, record_.start))
      return false;
    part_.summaries.push_back({record_.start, *summary, std::ssize(part_.cells) / layout_.columns});
    return true;
  }

  double word_of(const Cell& cell, int column) {
    const bool is_label = column == 0 && layout_.has_row_labels;
    const bool is_missing = is_missing_word(cell) ||
                            (cell.text == "NA" && cell.quote == 0 && layout_.quotes_words[column]);
    if (is_missing && !is_label) return NAN;
    const std::string_view spelling(cell.text.begin() - int{cell.quote != 0}, cell.text.end());
    return part_.dictionaries[column].index_of(spelling, [&] { return cell.word(); });
  }

  double number_of(const Cell& cell, int column) {
    if (cell.text.empty()) return NAN;
    double plain = 0;
    const char* end = cell.text.data() + cell.text.size();
    const bool is_plain = scan_number(cell.text.data(), end, plain, layout_.decimal_mark) == end;
    if (is_plain && is_ordinary(cell.text.data(), end, plain)) return plain;

    const std::optional<Amount> amount = amount_in_bytes(cell.text, layout_.decimal_mark);
    if (!amount && is_plain) return plain;
    if (!amount && is_missing_number(cell.word())) return NAN;
    Oddities& odd = part_.oddities[column];
    const auto keep_first = [&](std::string_view& first, bool is_one) {
      if (is_one && first.empty()) first = cell.text;
    };
    keep_first(odd.with_comma, !layout_.knows_mark && cell.text.find(',') != cell.text.npos);
    keep_first(odd.word, !amount);
    if (!amount) return NAN;
    keep_first(odd.padded, amount->is_padded() && amount->unit.empty());
    if (std::abs(amount->number) >= kLongWhole) {
      constexpr std::size_t kDigitsOfMeasurement = 15;
      const bool fits = amount->whole().has_value();
      keep_first(odd.rounded, fits);
      keep_first(odd.too_long, !fits && amount->plain.find_first_of(".e") == std::string::npos &&
                                   amount->plain.find_last_not_of('0') >= kDigitsOfMeasurement);
    }
    if (!amount->unit.empty()) odd.by_unit.try_emplace(amount->unit, cell.text);
    odd.percentages += int{amount->unit == "%" && amount->number != 0};
    return amount->number;
  }

  const Plan& plan_;
  const Layout& layout_;
  Part& part_;
  bool is_all_numbers_;
  Record record_;
};

Part parse_part(const char* begin, const Plan& plan, std::size_t index, const Layout& layout) {
  const std::string_view piece = plan.pieces[index];
  double* room = reinterpret_cast<double*>(plan.room->data) + plan.starts[index];
  Part part{.begin = begin, .cells = {room, room}};
  const char* limit = piece.data() + piece.size();
  std::string_view text(begin, layout.body.data() + layout.body.size());
  if (plan.is_table)
    part.row_starts.reserve((plan.starts[index + 1] - plan.starts[index]) / layout.columns);
  RowParser parser(plan, layout, part);
  try {
    while (text.data() < limit) parser.take_row(text);
  } catch (const LineError&) {
    part.failure = std::current_exception();
  }
  part.end = text.data();
  for (auto& [column, dictionary] : part.dictionaries) dictionary.close();
  return part;
}

}  // namespace

void Oddities::merge(const Oddities& later) {
  for (const auto first : {&Oddities::word, &Oddities::padded, &Oddities::rounded,
                           &Oddities::too_long, &Oddities::with_comma}) {
    if ((this->*first).empty()) this->*first = later.*first;
  }
  by_unit.insert(later.by_unit.begin(), later.by_unit.end());
  percentages += later.percentages;
}

Plan::Plan(const Layout& layout, Input& input)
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

}  // namespace warplight::io
