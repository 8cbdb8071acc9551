#include "compute/core/text.hpp"
#include "compute/ops/table/rows/clause.hpp"
#include "compute/ops/table/rows/picking.hpp"

namespace warplight::ops {
namespace {

using enum Condition::Outcome;

void filter(Call& call) {
  const Place place(call);
  std::vector<Condition> conditions;
  std::vector<Array<std::uint8_t>> lookups;
  for (const std::string& text : items_of(call, "where")) {
    const Clause clause = clause_of(text, columns_of(call));
    const Column& column = columns_of(call)[clause.column];
    const std::string_view symbol = clause.comparator.symbol;
    Condition& condition =
        conditions.emplace_back(Condition{clause.column, clause.comparator.passing});
    if (clause.value == "missing" && (symbol == "=" || symbol == "==" || symbol == "!=")) {
      condition.passing = symbol == "!=" ? kLess | kEqual | kMore : kMissing;
    } else if (column.is_text()) {
      condition.outcomes = lookups.emplace_back(place.upload(outcomes_of(clause, column))).data();
    } else if (symbol == "~") {
      throw UsageError("~ looks within text, but \"{}\" holds numbers", column.name);
    } else {
      condition.number = parse_number(clause.value).value_or(NAN);
      if (std::isnan(condition.number)) {
        throw UsageError(
            "\"{}\" holds numbers, and \"{}\" is not one; conditions are separated by ;",
            column.name, clause.value);
      }
    }
  }
  const ConstCells table = cells_of(call.in());
  const Array<Condition> placed = place.upload(conditions);
  const int needed =
      call.arguments().integer("match") == 0 ? placed.count() : lesser(placed.count(), 1);
  const Array<int> rows =
      indices_where(place, moving("test rows", (8.0 * placed.count() + 1) * table.rows), table.rows,
                    MeetsConditions{table, placed.data(), placed.count(), needed});
  make_from_rows(place, rows);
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
               "text that contains. A missing cell meets only COLUMN=missing."),
           choice("match", {"all", "any"}).help("How many conditions a row must meet.")},
      .layout = no_layout_yet,
      .tolerance = kExact,
      .cases =
          [] {
            return table_cases({"where=a>0.25;level!=3", "where=kind~p;b=missing,match=any",
                                "where=kind<date", "where=a>5"});
          },
      .variants = cpu_and_gpu(filter, "All cores test rows, and then each copies its share.", "cub",
                              "A thread tests each row, CUB lists those that pass, and a thread "
                              "copies each cell."),
  };
}

}  // namespace warplight::ops
