#include "compute/ops/table/join/kernels.hpp"
#include "compute/ops/table/keys/keys.hpp"

namespace warplight::ops {
namespace {

enum class How : std::uint8_t { inner, left, right, outer };

struct KeyPair {
  int left;
  int right;
};

std::vector<KeyPair> key_pairs(const Request& request) {
  const Columns& left = columns_of(request, 0);
  const Columns& right = columns_of(request, 1);
  std::vector<std::string> names = items_of(request, "on");
  for (std::size_t i = 0, given = names.size(); given == 0 && i < left.size(); ++i) {
    if (std::ranges::count(right, left[i].name, &Column::name) > 0) names.push_back(left[i].name);
  }
  if (names.empty())
    throw UsageError("the tables have no column name in common; give on=LEFT=RIGHT");
  std::vector<KeyPair> pairs;
  for (const std::string& name : names) {
    const std::size_t sign = find_column(left, name) ? std::string::npos : name.find('=');
    const KeyPair pair = pairs.emplace_back(
        KeyPair{column_named(left, name.substr(0, sign)),
                column_named(right, sign == std::string::npos ? name : name.substr(sign + 1))});
    if (left[pair.left].is_text() != right[pair.right].is_text()) {
      throw Error("\"{}\" holds text in one table and numbers in the other, so no row would match",
                  name);
    }
  }
  return pairs;
}

Array<RowPair> pair_rows(const Place& place, const Keys& left, const Keys& right, int columns) {
  const auto how = place.call().arguments().choice<How>("how");
  const bool keeps_right = how == How::right || how == How::outer;
  const int right_rows = right.table.rows;
  const Grouping grouping = group_by_hash(place, right);
  const Array<std::uint64_t> leaders = place.array<std::uint64_t>(right_rows);
  place.each({"read keys"}, right_rows, WidenLeaders{grouping.leader_of.data(), leaders.data()});
  const Runs runs = runs_of(place, leaders, bits_below(right_rows));
  const Array<int> run_led_by = place.array<int>(right_rows);
  place.each({"number runs"}, runs.count(), NumberRuns{runs.list(), run_led_by.data()});

  const int left_rows = left.table.rows;
  const Array<int> run_of = place.array<int>(left_rows);
  const Array<std::int64_t> ends = place.array<std::int64_t>(left_rows);
  const Array<int> is_matched = keeps_right ? place.zeros<int>(right_rows) : Array<int>();
  place.each(
      moving("probe", (8.0 * left.count + 12) * left_rows), left_rows,
      Probe{left, grouping.leaders, runs.list(), run_led_by.data(),
            how == How::left || how == How::outer, run_of.data(), ends.data(), is_matched.data()},
      40);
  const std::int64_t paired = running_total(place, ends);
  const Array<int> unmatched =
      indices_where(place, {"find unmatched rows"}, is_matched.count(),
                    IsUnmatched{grouping.leader_of.data(), is_matched.data()});

  // This refuses a result past the limits before there is any memory for it.
  const int count = Shape::table(paired + unmatched.size(), columns).rows;
  Array<RowPair> pairs = place.array<RowPair>(count);
  place.each(moving("pair rows", pairs.bytes() + ends.bytes()),
             divide_up(count, PairRows::kStretch),
             PairRows{ends.data(), left_rows, run_of.data(), runs.list(), unmatched.data(),
                      static_cast<int>(paired), count, pairs.data()},
             100);
  return pairs;
}

void join(Call& call) {
  const std::vector<KeyPair> keys = key_pairs(call);
  const Place place(call);
  Columns columns = columns_of(call, 0);
  std::vector<JoinedColumn> plan(columns.size());
  for (int column = 0; column < std::ssize(plan); ++column) plan[column].left.column = column;

  KeyList left(place, 0);
  KeyList right(place, 1);
  for (const KeyPair& key : keys) {
    std::vector<std::string>& words = columns[key.left].words;
    words = alphabet_of({&columns_of(call, 0)[key.left], &columns_of(call, 1)[key.right]});
    left.add(key.left, false, &words);
    right.add(key.right, false, &words);
    const int added = left.keys().count - 1;
    plan[key.left] = {{key.left, left.keys().keys[added].ranks},
                      {key.right, right.keys().keys[added].ranks}};
  }
  for (int column = 0; column < call.shape(1).cols; ++column) {
    if (std::ranges::count(keys, column, &KeyPair::right) > 0) continue;
    Column other = columns_of(call, 1)[column];
    if (std::ranges::count(columns, other.name, &Column::name) > 0) other.name += "_right";
    add_column(columns, std::move(other));
    plan.push_back({.right = {column}});
  }

  const Array<JoinedColumn> sources = place.upload(plan);
  const Array<RowPair> pairs = pair_rows(place, left.keys(), right.keys(), sources.count());
  const Cells out = cells_of(call.make(0, table_layout(pairs.size(), std::move(columns))).view());
  place.cells(moving("gather rows", 2 * out.bytes()), out.rows, out.columns,
              JoinCells{left.keys().table, right.keys().table, pairs.data(), sources.data(), out},
              4);
  if (call.facts(0).rows.labels || call.facts(1).rows.labels)
    call.note("row labels are left out of a join");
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
      .cases =
          [] {
            return table_cases({"on=id", "on=kind;level,how=outer", "on=level=id,how=left",
                                "on=id;kind,how=right"},
                               2);
          },
      .variants = cpu_and_gpu(join, "A hash join on all cores.", "hash",
                              "Each row looks its key up in a hash table, and a running total of "
                              "the matches gives each pair its place."),
  };
}

}  // namespace warplight::ops
