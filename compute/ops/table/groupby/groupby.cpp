#include "compute/ops/table/contents.hpp"
#include "compute/ops/table/groupby/exact.hpp"
#include "compute/ops/table/keys/keys.hpp"

namespace warplight::ops {
namespace {

constexpr std::array<std::string_view, 5> kStatistics = {"count", "sum", "mean", "min", "max"};

/// What the result holds.
struct Plan {
  std::vector<int> keys;
  std::vector<int> tallied;
  std::vector<GroupColumn> sources;
  Columns columns;

  bool wants(Statistic statistic) const {
    return std::ranges::count(sources, statistic, &GroupColumn::statistic) > 0;
  }
};

Column statistic_column(const Column& of, Statistic statistic, int rows) {
  const bool is_sum = statistic == Statistic::sum;
  if (is_sum && of.is_time() && of.time_form != TimeForm::clock)
    throw UsageError("\"{}\" holds dates, which have no sum; leave it out of of=", of.name);
  return {.name = fmt::format("{}_{}", of.name, kStatistics[static_cast<int>(statistic)]),
          .type = statistic == Statistic::mean && of.is_number() ? ColumnType::real : of.type,
          .magnitude = of.magnitude * (is_sum ? rows : 1),
          .time_form = of.time_form};
}

Plan plan_of(const Request& request) {
  const Columns& columns = columns_of(request);
  Plan plan{.keys = listed_columns(request, "by")};
  if (plan.keys.empty()) {
    const auto text = std::ranges::find_if_not(columns, &Column::is_number);
    plan.keys = {text != columns.end() ? static_cast<int>(text - columns.begin()) : 0};
  }
  for (const int key : plan.keys) {
    plan.sources.push_back({Statistic::key, key});
    plan.columns.push_back(columns[key]);
  }
  std::vector<Statistic> statistics;
  for (const std::string& name : items_of(request, "what")) {
    const auto index = std::ranges::find(kStatistics, name) - kStatistics.begin();
    if (index == std::ssize(kStatistics))
      throw UsageError("what= takes count, sum, mean, min and max, not \"{}\"", name);
    if (index > 0) {
      statistics.push_back(static_cast<Statistic>(index));
    } else {
      plan.sources.push_back({Statistic::count, 0});
      add_column(
          plan.columns,
          {.name = name, .type = ColumnType::whole, .magnitude = 1.0 * request.shape().rows});
    }
  }
  if (!statistics.empty()) plan.tallied = listed_numbers(request, "of", plan.keys);
  for (int i = 0; i < std::ssize(plan.tallied); ++i) {
    for (const Statistic statistic : statistics) {
      plan.sources.push_back({statistic, i});
      add_column(plan.columns,
                 statistic_column(columns[plan.tallied[i]], statistic, request.shape().rows));
    }
  }
  return plan;
}

/// With too many groups for a copy on each core, each core takes the rows of a range of them.
void aggregate_by_range(Call& call, const AggregateRow& job) {
  call.phase("aggregate rows");
  const int ranges = thread_count();
  for_each_band(ranges, job.table.rows, [&](std::int64_t first, std::int64_t end) {
    const std::int64_t low = first * job.into.groups / ranges;
    const std::int64_t high = end * job.into.groups / ranges;
    for (int row = 0; row < job.table.rows; ++row) {
      if (const int group = job.group_of(row); group >= low && group < high) job({row, 0, 0});
    }
  });
}

void spell_keys(const Dispatcher& dispatcher, const AggregateRow& job, Plan& plan) {
  if (!has_spellings(plan.columns)) return;
  const Array<unsigned> inverted = dispatcher.zeros<unsigned>(job.into.groups);
  dispatcher.each(moving("find first rows", 8.0 * job.table.rows), job.table.rows,
                  FindFirstRow{job.leader_of, job.group_led_by, inverted.data()});
  dispatcher.call().untimed([&] {
    auto rows = std::make_shared<std::vector<int>>();
    for (const unsigned bits : dispatcher.download(inverted))
      rows->push_back(static_cast<int>(~bits));
    for (Column& column : plan.columns) column.spellings = picked_spellings(column.spellings, rows);
  });
}

/// The columns of the result that f64 may get wrong, by their numbers.
std::map<int, std::vector<double>> exact_columns(const Dispatcher& dispatcher,
                                                 const AggregateRow& job, Plan& plan) {
  std::map<int, std::vector<double>> exact;
  std::vector<int> group_of;
  for (int i = 0; i < std::ssize(plan.sources); ++i) {
    const auto [statistic, source] = plan.sources[i];
    if (statistic == Statistic::key || statistic == Statistic::count) continue;
    const Column& column = columns_of(dispatcher.call())[plan.tallied[source]];
    if (job.table.rows == 0 || !needs_exact(column, statistic, job.table.rows)) continue;
    if (group_of.empty()) {
      group_of = dispatcher.download(job.leader_of, job.table.rows);
      const std::vector<int> led_by = dispatcher.download(job.group_led_by, job.table.rows);
      for (int& leader : group_of) leader = led_by[leader];
    }
    exact[i] = exact_statistic(column, download_column(dispatcher, job.table, plan.tallied[source]),
                               statistic, group_of, job.into.groups, plan.columns[i]);
  }
  return exact;
}

void group(Call& call) {
  Plan plan = plan_of(call);
  const Dispatcher dispatcher(call);
  const ConstCells table = cells_of(call.in());
  KeyList list(dispatcher, 0);
  for (const int key : plan.keys) list.add_distinct(key);
  const Array<int> leader_of = group_by_hash(dispatcher, list.keys()).leader_of;
  const Array<int> leaders =
      sorted_rows(dispatcher, list.keys(),
                  indices_where(dispatcher, moving("find groups", 5.0 * table.rows), table.rows,
                                IsLeader{leader_of.data()}));
  const int groups = leaders.count();
  const Array<int> group_led_by = dispatcher.array<int>(table.rows);
  dispatcher.each({"number groups"}, groups, NumberGroups{leaders.data(), group_led_by.data()});

  const Array<int> tallied = dispatcher.upload(plan.tallied);
  const int stride = round_up(groups, 16);
  const double copy_bytes = (4.0 + 1.0 * sizeof(Aggregate) * tallied.count()) * stride;
  const bool goes_by_range =
      !dispatcher.is_gpu() && copy_bytes * thread_count() > table.bytes() + 1e6;
  const int copies = goes_by_range ? 1 : dispatcher.copies_of(copy_bytes);
  const Array<int> sizes = dispatcher.zeros<int>(std::int64_t{copies} * stride);
  const Array<Aggregate> room = dispatcher.zeros<Aggregate>(sizes.size() * tallied.size());
  const Aggregates aggregates{sizes.data(), room.data(), groups, stride, tallied.count(), copies};
  const AggregateRow job{table,
                         leader_of.data(),
                         group_led_by.data(),
                         tallied.data(),
                         aggregates,
                         plan.wants(Statistic::sum) || plan.wants(Statistic::mean),
                         plan.wants(Statistic::min) || plan.wants(Statistic::max)};
  if (goes_by_range) {
    aggregate_by_range(call, job);
  } else {
    dispatcher.cells(moving("aggregate rows", (8.0 * tallied.count() + 4) * table.rows), table.rows,
                     1, job);
  }
  spell_keys(dispatcher, job, plan);
  const std::map<int, std::vector<double>> exact = exact_columns(dispatcher, job, plan);

  const auto first_figure = static_cast<int>(lesser(plan.keys.size(), plan.columns.size() - 1));
  const PlotHint bars{.form = PlotHint::Form::bars,
                      .x = 0,
                      .y = first_figure,
                      .last_key = static_cast<int>(plan.keys.size()) - 1};
  const Cells out = cells_of(call.make(0, table_layout(groups, plan.columns, bars)).view());
  const Array<GroupColumn> sources = dispatcher.upload(plan.sources);
  dispatcher.cells({"finish groups"}, groups, out.columns,
                   FinishGroup{table, leaders.data(), aggregates, sources.data(), out},
                   4.0 * copies);
  for (const auto& [column, numbers] : exact) upload_column(dispatcher, numbers, out, column);
  call.figure("groups", groups);
}

}  // namespace

Operation group_rows() {
  return {
      .name = "groupby",
      .title = "Group rows",
      .summary =
          "Gives a row of statistics for each distinct key, in the keys' order. Missing keys "
          "make a group, and other missing cells are skipped.",
      .inputs = {table_input()},
      .parameters = {text("by").help(
                         "The key columns. If none is given, the first that holds text or dates."),
                     text("what", "count;mean").help("Any of count, sum, mean, min and max."),
                     text("of").help(
                         "The columns to summarise. If none is given, all other numbers.")},
      .layout = no_layout_yet,
      .cases =
          table_cases({"", "by=level;kind,what=min;max;sum,of=a;b", "by=id,what=count;mean;max"}) +
          typed_cases({"by=long;version,what=count", "by=code,what=sum;min;max,of=long"}) +
          TestCases{{"by=a,what=count;sum", [] { return std::vector{mixed_table(300'000, 3)}; }}},
      .variants = cpu_and_gpu(
          group, "A shared hash table finds the groups, and each core keeps its own totals.",
          "hash",
          "Threads claim slots of a hash table, and then add their rows to one "
          "of many copies of the totals."),
  };
}

}  // namespace warplight::ops
