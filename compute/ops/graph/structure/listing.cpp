#include "compute/ops/graph/structure/listing.hpp"

#include "compute/core/cells/amounts.hpp"
#include "compute/core/text/text.hpp"
#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/contents.hpp"

namespace warplight::ops {
namespace {

bool has_word(const Column& column, std::string_view list) {
  const std::vector<std::string> wanted = split(list, ' ');
  const std::vector<std::string> words = words_in_name(column.name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

/// The column with one of these words in its name. A name that says no more, or only that it is an
/// id, wins over one such as source_type.
std::optional<int> column_called(const Columns& columns, std::string_view list,
                                 std::span<const int> taken = {}) {
  const std::vector<std::string> plain =
      split(fmt::format("{} id nid node vertex name", list), ' ');
  std::optional<int> best;
  for (int x = 0; x < std::ssize(columns); ++x) {
    if (columns[x].is_time() || std::ranges::count(taken, x) > 0 || !has_word(columns[x], list))
      continue;
    const auto is_plain = [&](const std::string& word) {
      return std::ranges::count(plain, word) > 0;
    };
    if (std::ranges::all_of(words_in_name(columns[x].name), is_plain)) return x;
    if (!best) best = x;
  }
  return best;
}

std::optional<std::pair<int, int>> named_ends(const Columns& columns) {
  constexpr std::string_view kTails = "from source src origin orig tail sender von quelle";
  constexpr std::string_view kHeads =
      "to target tgt dst dest destination head receiver recipient nach ziel";
  const std::optional<int> tail = column_called(columns, kTails);
  const std::optional<int> head = column_called(columns, kHeads, std::array{tail.value_or(-1)});
  if (tail && head) return std::pair(*tail, *head);
  // One name alone, such as the "source" of the data, says little unless it is among the ends.
  if (tail == 1) return std::pair(1, 0);
  if (head == 0) return std::pair(1, 0);
  // These are also the names of times and of amounts, so they count only among the first columns.
  for (const auto& [first, second] : {std::pair{"u", "v"}, {"start", "end"}}) {
    const std::optional<int> from = column_called(columns, first);
    const std::optional<int> to = column_called(columns, second);
    if (from && to && from != to && greater(*from, *to) < 3) return std::pair(*from, *to);
  }
  return std::nullopt;
}

constexpr std::string_view kWeights = "weight weights w wt gewicht poids peso";
constexpr std::string_view kAmounts =
    "cost distance dist length km miles metres meters value count amount capacity price strength "
    "score duration minutes seconds flow";

std::string fault_of_weights(const Dispatcher& dispatcher, const Columns& columns, int weight) {
  const Column& column = columns[weight];
  const std::vector<bool> is_used = used_words(dispatcher, 0, weight);
  const std::string* stray = nullptr;
  int numbers_ahead = 0;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (!is_used[i]) continue;
    const bool is_number = amount_in(column.words[i]).has_value();
    numbers_ahead += is_number ? 1 : -1;
    if (!is_number && stray == nullptr) stray = &column.words[i];
  }
  // Otherwise it is the edge's kind or label.
  if (numbers_ahead < 0 && !has_word(column, kWeights) && !has_word(column, kAmounts)) return "";
  if (stray != nullptr) {
    return fmt::format("the weight {} in \"{}\" is no number; mend it, or give weighted=false",
                       *stray, column.name);
  }
  return fmt::format(
      "the weights in \"{0}\" are text; add a step columns:numbers={0}, or give "
      "weighted=false",
      column.name);
}

/// Whether numbers that could be two or three edges look more like a matrix.
bool looks_like_matrix(const std::vector<double>& numbers, int side) {
  const ConstCells cells{numbers.data(), side, side};
  bool is_symmetric = side > 2;
  bool is_hollow = true;
  bool is_binary = true;
  bool has_odd_edge = false;
  for (int y = 0; y < side; ++y) {
    is_hollow = is_hollow && cells.at(y, y) == 0;
    for (int x = 0; x < side; ++x) {
      const double cell = cells.at(y, x);
      is_symmetric = is_symmetric && cell == cells.at(x, y);
      is_binary = is_binary && (cell == 0 || cell == 1);
      has_odd_edge = has_odd_edge || (x < 2 ? cell != std::floor(cell) : cell == 0);
    }
  }
  return is_symmetric || is_hollow || is_binary || has_odd_edge;
}

/// An empty cell is no edge, as a zero is.
Value sparse_from(const Dispatcher& dispatcher, int first_column, std::vector<std::string> ids) {
  const ConstCells placed = cells_of(dispatcher.call().in());
  const std::vector<double> numbers =
      dispatcher.download(placed.data, std::int64_t{placed.rows} * placed.columns);
  const ConstCells cells{numbers.data(), placed.rows, placed.columns};
  std::vector<int> offsets = {0};
  std::vector<int> heads;
  std::vector<double> weights;
  for (int tail = 0; tail < cells.rows; ++tail) {
    for (int head = 0; head < cells.rows; ++head) {
      const double weight = cells.at(tail, first_column + head);
      if (weight == 0 || std::isnan(weight)) continue;
      heads.push_back(head);
      weights.push_back(weight);
    }
    offsets.push_back(static_cast<int>(heads.size()));
  }
  return Value({Shape::sparse(DType::f64, cells.rows, cells.rows, std::ssize(heads)),
                {dispatcher.upload(offsets).memory(), dispatcher.upload(heads).memory(),
                 dispatcher.upload(weights).memory()}},
               {.role = Role::measurement,
                .rows = {.labels = std::make_shared<std::vector<std::string>>(std::move(ids))}});
}

}  // namespace

Columns columns_or_defaults(const Call& call) {
  if (call.shape().kind == Kind::table) return columns_of(call);
  Columns columns;
  for (int x = 0; x < call.shape().cols; ++x) columns.push_back({default_column_name(x)});
  return columns;
}

EdgeColumns edge_columns(const Dispatcher& dispatcher, const Columns& columns) {
  EdgeColumns found;
  if (const auto ends = named_ends(columns)) {
    std::tie(found.tail, found.head) = *ends;
  } else if (columns[0].name_is_guessed) {
    throw Error(
        "the file's first line could be a header, or an edge from {} to {}; say which with "
        "--header yes or --header no",
        columns[0].name, columns[1].name);
  } else if (columns.size() > 2 && has_word(columns[0], kWeights)) {
    found = {.tail = 1, .head = 2};
  }
  const std::array ends = {found.tail, found.head};
  std::optional<int> weight = column_called(columns, kWeights, ends);
  int other = 0;
  while (other < std::ssize(columns) &&
         (std::ranges::count(ends, other) > 0 || has_word(columns[other], "id key index")))
    ++other;
  const std::optional<int> amount = column_called(columns, kAmounts, ends);
  if (!weight && amount && columns[*amount].is_number()) weight = amount;
  if (!weight && other < std::ssize(columns) && !columns[other].is_time()) weight = other;
  if (weight && columns[*weight].is_text()) {
    found.weight_fault = fault_of_weights(dispatcher, columns, *weight);
  } else {
    found.weight = weight.value_or(-1);
  }
  return found;
}

std::optional<Value> read_adjacency_matrix(const Dispatcher& dispatcher, const Columns& columns) {
  Call& call = dispatcher.call();
  const ConstCells table = cells_of(call.in());
  const int first = table.columns - table.rows;
  if (table.rows == 0 || first < 0 || first > 1 ||
      !std::all_of(columns.begin() + first, columns.end(), std::mem_fn(&Column::is_number)))
    return std::nullopt;
  const bool is_table = call.shape().kind == Kind::table;
  const Names& labels = call.facts().rows.labels;
  const std::vector<double> corner =
      first > 0 ? download_column(dispatcher, table, 0) : std::vector<double>();
  std::vector<std::string> ids;
  bool rows_match_columns = is_table && (first > 0 || labels);
  for (int node = 0; node < table.rows; ++node) {
    ids.push_back(first > 0 ? cell_text(columns[0], node, corner[node])
                  : labels  ? labels->at(node)
                            : std::to_string(node));
    rows_match_columns =
        rows_match_columns && key_form(ids.back()) == key_form(columns[first + node].name);
  }
  if (rows_match_columns || (!is_table && first == 0 && (labels || table.rows > 3)))
    return sparse_from(dispatcher, first, std::move(ids));

  const bool is_told =
      is_table && (columns[0].name == default_column_name(0) || named_ends(columns));
  if (first > 0 || table.rows < 2 || is_told) return std::nullopt;
  if (table.rows > 3 ||
      looks_like_matrix(dispatcher.download(table.data, std::int64_t{table.rows} * table.rows),
                        table.rows)) {
    throw Error(
        "this could be the matrix of {0} nodes, or a list of {0} edges; open the file with "
        "--kind sparse for a matrix, or {1} for a list",
        table.rows, is_table ? "name two columns from and to" : "--kind table");
  }
  return std::nullopt;
}

}  // namespace warplight::ops
