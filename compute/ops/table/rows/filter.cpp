#include "compute/ops/table/rows/clause.hpp"
#include "compute/ops/table/rows/picking.hpp"

namespace warplight::ops {
namespace {

void filter(Call& call) {
  const Dispatcher dispatcher(call);
  std::vector<Condition> conditions;
  std::vector<Array<std::uint8_t>> lookups;
  for (const std::string& text : items_of(call, "where")) {
    const HeldCondition held = condition_for(dispatcher, clause_of(text, columns_of(call)));
    conditions.push_back(held.condition);
    lookups.push_back(held.outcomes);
  }
  const ConstCells table = cells_of(call.in());
  const Array<Condition> placed = dispatcher.upload(conditions);
  const int needed =
      call.arguments().integer("match") == 0 ? placed.count() : lesser(placed.count(), 1);
  const Array<int> rows =
      indices_where(dispatcher, moving("test rows", (8.0 * placed.count() + 1) * table.rows),
                    table.rows, MeetsConditions{table, placed.data(), placed.count(), needed});
  make_from_rows(dispatcher, rows);
  call.figure("rows kept", rows.count());
}

}  // namespace

Operation filter_rows() {
  return {
      .name = "filter",
      .title = "Filter rows",
      .summary = "Keeps the rows of a table that meet conditions.",
      .inputs = {table_input()},
      .parameters =
          {text("where").help(
               "Conditions such as mass>=4000;island=Dream, with = != < <= > >=, or ~ for "
               "text that contains. A date such as 2024-03 stands for all of its time. A missing "
               "cell meets only COLUMN=missing."),
           choice("match", {"all", "any"}).help("How many conditions a row must meet.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases = table_cases({"where=a>0.25;level!=3", "where=kind~p;b=missing,match=any",
                            "where=kind<date", "where=a>5"}) +
               typed_cases({"where=long>9007199254740992", "where=day<=2024-01-20;version~0"}),
      .variants = cpu_and_gpu(filter, "All cores test rows, and then each copies its share.", "cub",
                              "A thread tests each row, CUB lists those that pass, and a thread "
                              "copies each cell."),
  };
}

}  // namespace warplight::ops
