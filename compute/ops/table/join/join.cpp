#include "compute/core/text/unicode.hpp"
#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/join/matching.hpp"

namespace warplight::ops {
namespace {

enum class How : std::uint8_t { inner, left, right, outer };

std::vector<KeyPair> key_pairs(const Request& request) {
  const Columns& left = columns_of(request, 0);
  const Columns& right = columns_of(request, 1);
  std::vector<KeyPair> pairs;
  for (const std::string& name : items_of(request, "on")) {
    const std::size_t sign = find_column(left, name) ? std::string::npos : name.find('=');
    pairs.push_back(
        {column_named(left, name.substr(0, sign)),
         column_named(right, sign == std::string::npos ? name : name.substr(sign + 1))});
  }
  // Names that differ in their letter case are keys only where none are the same.
  for (const auto form : {key_form, caseless}) {
    if (!pairs.empty()) return pairs;
    for (int i = 0; i < std::ssize(left); ++i) {
      const auto found = std::ranges::find(right, form(left[i].name),
                                           [&](const Column& column) { return form(column.name); });
      if (found != right.end()) pairs.push_back({i, static_cast<int>(found - right.begin())});
    }
  }
  if (pairs.empty())
    throw UsageError("the tables have no column name in common; give on=LEFT=RIGHT");
  return pairs;
}

Array<RowPair> pair_rows(const Dispatcher& dispatcher, const Keys& left, const Keys& right,
                         int columns) {
  const auto how = dispatcher.call().arguments().choice<How>("how");
  const bool keeps_right = how == How::right || how == How::outer;
  const int right_rows = right.table.rows;
  const Grouping grouping = group_by_hash(dispatcher, right);
  const Array<std::uint64_t> leaders = dispatcher.array<std::uint64_t>(right_rows);
  dispatcher.each({"read keys"}, right_rows,
                  WidenLeaders{grouping.leader_of.data(), leaders.data()});
  const Runs runs = runs_of(dispatcher, leaders, bits_below(right_rows));
  const Array<int> run_led_by = dispatcher.array<int>(right_rows);
  dispatcher.each({"number runs"}, runs.count(), NumberRuns{runs.list(), run_led_by.data()});

  const int left_rows = left.table.rows;
  const Array<int> run_of = dispatcher.array<int>(left_rows);
  const Array<std::int64_t> ends = dispatcher.array<std::int64_t>(left_rows);
  const Array<int> is_matched = keeps_right ? dispatcher.zeros<int>(right_rows) : Array<int>();
  dispatcher.each(
      moving("probe", (8.0 * left.count + 12) * left_rows), left_rows,
      Probe{left, grouping.leaders, runs.list(), run_led_by.data(),
            how == How::left || how == How::outer, run_of.data(), ends.data(), is_matched.data()},
      40);
  const std::int64_t paired = running_total(dispatcher, ends);
  const Array<int> unmatched =
      indices_where(dispatcher, {"find unmatched rows"}, is_matched.count(),
                    IsUnmatched{grouping.leader_of.data(), is_matched.data()});

  // This refuses a result past the limits before there is any memory for it.
  const int count = Shape::table(paired + unmatched.size(), columns).rows;
  Array<RowPair> pairs = dispatcher.array<RowPair>(count);
  dispatcher.each(moving("pair rows", pairs.bytes() + ends.bytes()),
                  divide_up(count, PairRows::kStretch),
                  PairRows{ends.data(), left_rows, run_of.data(), runs.list(), unmatched.data(),
                           static_cast<int>(paired), count, pairs.data()},
                  100);
  return pairs;
}

/// A row has the label of its left row, or else that of its right one.
Names joined_labels(const Call& call, const std::vector<RowPair>& pairs) {
  const Names& left = call.facts(0).rows.labels;
  const Names& right = call.facts(1).rows.labels;
  if (!left && !right) return nullptr;
  auto labels = std::make_shared<std::vector<std::string>>();
  for (const RowPair& pair : pairs) {
    labels->push_back(left && pair.left != kNoRow     ? left->at(pair.left)
                      : right && pair.right != kNoRow ? right->at(pair.right)
                                                      : "");
  }
  return labels;
}

void respell(const Call& call, const std::vector<RowPair>& pairs,
             const std::vector<JoinedColumn>& plan, Columns& columns) {
  auto left = std::make_shared<std::vector<int>>();
  auto right = std::make_shared<std::vector<int>>();
  for (const RowPair& pair : pairs) {
    left->push_back(pair.left);
    right->push_back(pair.right);
  }
  const auto spellings_of = [&](int input, JoinedColumn::Side side) {
    return side.column < 0 ? nullptr : columns_of(call, input)[side.column].spellings;
  };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    SpellingsPointer others = picked_spellings(spellings_of(1, plan[i].right), right);
    // One column must not have the day first in some rows, and the month in others.
    if (others && columns[i].is_time()) {
      const DayOrder order = columns_of(call, 1)[plan[i].right.column].day_order;
      if (order != DayOrder::unknown && order != columns[i].day_order) others = nullptr;
      columns[i].is_rounded = columns[i].is_rounded && (others || spellings_of(0, plan[i].left));
    }
    columns[i].spellings = plan[i].left.column < 0
                               ? others
                               : picked_spellings(spellings_of(0, plan[i].left), left, others);
  }
}

void join(Call& call) {
  const std::vector<KeyPair> keys = key_pairs(call);
  const Dispatcher dispatcher(call);
  Columns columns = columns_of(call, 0);
  std::vector<JoinedColumn> plan(columns.size());
  for (int column = 0; column < std::ssize(plan); ++column) plan[column].left.column = column;

  KeyList left(dispatcher, 0);
  KeyList right(dispatcher, 1);
  for (const KeyPair& key : keys)
    plan[key.left] = match_keys(dispatcher, key, left, right, columns[key.left]);
  for (int column = 0; column < call.shape(1).cols; ++column) {
    if (std::ranges::count(keys, column, &KeyPair::right) > 0) continue;
    Column other = columns_of(call, 1)[column];
    if (std::ranges::count(columns, other.name, &Column::name) > 0) other.name += "_right";
    add_column(columns, std::move(other));
    plan.push_back({.right = {column}});
  }

  const Array<JoinedColumn> sources = dispatcher.upload(plan);
  const Array<RowPair> pairs = pair_rows(dispatcher, left.keys(), right.keys(), sources.count());
  Names labels;
  if (has_spellings(columns_of(call, 0)) || has_spellings(columns_of(call, 1)) ||
      call.facts(0).rows.labels || call.facts(1).rows.labels) {
    call.untimed([&] {
      const std::vector<RowPair> rows = dispatcher.download(pairs);
      respell(call, rows, plan, columns);
      labels = joined_labels(call, rows);
    });
  }
  Layout layout = table_layout(pairs.size(), std::move(columns));
  layout.facts.rows.labels = std::move(labels);
  const Cells out = cells_of(call.make(0, layout).view());
  dispatcher.cells(
      moving("gather rows", 2 * out.bytes()), out.rows, out.columns,
      JoinCells{left.keys().table, right.keys().table, pairs.data(), sources.data(), out}, 4);
}

}  // namespace

Operation join_tables() {
  return {
      .name = "join",
      .title = "Join tables",
      .summary =
          "Puts each row beside every row of the table in with= that has the same keys. Rows "
          "keep their order, and a missing key matches nothing.",
      .inputs = {table_input(), table_input()},
      .parameters = {text("on").help(
                         "The key columns, as NAME or LEFT=RIGHT. If none is given, all "
                         "that the tables share."),
                     choice("how", {"inner", "left", "right", "outer"})
                         .help("Whose rows stay even without a match: nobody's, this table's, the "
                               "other's, which come last, or both.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases = table_cases({"on=id", "on=kind;level,how=outer", "on=level=id,how=left",
                            "on=id;kind,how=right"},
                           2) +
               typed_cases({"on=long;version,how=outer", "on=long=code,how=right"}, 2),
      .variants = cpu_and_gpu(join, "A hash join on all cores.", "hash",
                              "Each row looks its key up in a hash table, and a running total of "
                              "the matches gives each pair its place."),
  };
}

}  // namespace warplight::ops
