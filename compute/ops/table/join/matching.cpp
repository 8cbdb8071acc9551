#include "compute/ops/table/join/matching.hpp"

#include "compute/core/cells/amounts.hpp"
#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/words.hpp"

namespace warplight::ops {
namespace {

/// Whether a column has one number in two ways that are different keys, as 1.1 and 1.10 are.
bool tells_apart(const Dispatcher& dispatcher, int input, int column,
                 const std::vector<double>& marks) {
  if (marks.empty()) return false;
  const std::vector<double> cells =
      download_column(dispatcher, cells_of(dispatcher.call().in(input)), column);
  std::map<double, double> mark_of;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!std::isnan(cells[row]) &&
        mark_of.try_emplace(cells[row], marks[row]).first->second != marks[row])
      return true;
  }
  return false;
}

// One file's 2.50 is another's 2.5, unless either file has both.
void match_numbers(const Dispatcher& dispatcher, KeyPair pair, KeyList& left, KeyList& right) {
  const Call& call = dispatcher.call();
  const Column& first = columns_of(call, 0)[pair.left];
  const Column& second = columns_of(call, 1)[pair.right];
  std::array finer = {marks_of(first), marks_of(second)};
  if ((first.type == ColumnType::real || second.type == ColumnType::real) &&
      !tells_apart(dispatcher, 0, pair.left, finer[0]) &&
      !tells_apart(dispatcher, 1, pair.right, finer[1]))
    finer = {rests_of(first), rests_of(second)};
  const bool has_finer = !finer[0].empty() || !finer[1].empty();
  // At least one, so that a table of no rows has the same parts in its key.
  for (int input = 0; input < 2 && has_finer; ++input)
    finer[input].resize(greater(call.shape(input).rows, 1));
  left.add_numbers(pair.left, finer[0]);
  right.add_numbers(pair.right, finer[1]);
}

bool is_empty(const Dispatcher& dispatcher, int input, int column) {
  return std::ranges::all_of(
      download_column(dispatcher, cells_of(dispatcher.call().in(input)), column),
      [](double cell) { return std::isnan(cell); });
}

const char* contents_of(const Column& column) {
  constexpr const char* kTimes[] = {"dates with no zone", "times with a zone", "times of day"};
  if (column.is_time()) return kTimes[static_cast<int>(column.time_form)];
  return column.is_text() ? "text" : "numbers";
}

void require_comparable(const Dispatcher& dispatcher, KeyPair pair, const Column& first,
                        const Column& second) {
  const Column& text = first.is_text() ? first : second;
  const Column& other = first.is_text() ? second : first;
  const DayOrder order = day_order_of(text);
  bool may_match = false;
  for (const std::string& word : text.words) {
    const std::optional<Time> time = other.is_time() ? time_in(word, order) : std::nullopt;
    if (time && time->is_doubtful) {
      throw Error(
          "{} in \"{}\" could have the day or the month first; open the file with --dates "
          "dmy or --dates mdy",
          word, text.name);
    }
    may_match = may_match || (other.is_time() ? time.has_value() : amount_in(word).has_value());
  }
  if (may_match || is_empty(dispatcher, 0, pair.left) || is_empty(dispatcher, 1, pair.right))
    return;
  throw Error("\"{}\" holds {} in one table and {} in the other, so no row would match", first.name,
              contents_of(first), contents_of(second));
}

}  // namespace

JoinedColumn match_keys(const Dispatcher& dispatcher, KeyPair pair, KeyList& left, KeyList& right,
                        Column& joined) {
  const Column& first = columns_of(dispatcher.call(), 0)[pair.left];
  const Column& second = columns_of(dispatcher.call(), 1)[pair.right];
  const bool is_alike = std::string_view(contents_of(first)) == contents_of(second);
  if (is_alike && !first.is_text()) {
    match_numbers(dispatcher, pair, left, right);
    if (second.type == ColumnType::real) joined.type = ColumnType::real;
    joined.is_rounded = first.is_rounded || second.is_rounded;
    joined.magnitude = greater(first.magnitude, second.magnitude);
    if (joined.day_order == DayOrder::unknown) joined.day_order = second.day_order;
    return {{pair.left}, {pair.right}};
  }

  const auto add = [&](const Alphabet& alphabet, const Array<double>& left_cells,
                       const Array<double>& right_cells) {
    const std::size_t words = alphabet.words.size();
    const Keys::Key a = left.add_words(pair.left, alphabet.ranks[0], words, left_cells);
    const Keys::Key b = right.add_words(pair.right, alphabet.ranks[1], words, right_cells);
    joined.type = ColumnType::text;
    joined.words = alphabet.words;
    joined.is_rounded = false;
    return JoinedColumn{{a.column, a.ranks, a.cells}, {b.column, b.ranks, b.cells}};
  };
  if (is_alike) return add(Alphabet({&first, &second}), {}, {});
  require_comparable(dispatcher, pair, first, second);
  const AsText a(dispatcher, 0, pair.left);
  const AsText b(dispatcher, 1, pair.right);
  return add(Alphabet({&a.column, &b.column}), a.cells, b.cells);
}

}  // namespace warplight::ops
