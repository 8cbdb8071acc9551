#include "app/session/batch/item.hpp"

#include <nlohmann/json.hpp>

#include "compute/core/cells/spellings.hpp"
#include "compute/core/error.hpp"

namespace warplight {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, type, words, is_rounded, time_form, day_order)
}  // namespace warplight

namespace warplight::session {

using Json = nlohmann::json;

std::vector<std::string> notes_of_item(const Source& source, std::vector<std::string> of_reading,
                                       const Report& report) {
  std::vector<std::string> notes = std::move(of_reading);
  // Each page has an item of its own, and so need not say which it is.
  if (source.pages)
    std::erase_if(notes, [](const auto& note) { return note.starts_with("read page "); });
  for (const StepReport& step : report.steps) {
    for (const std::string& note : step.findings.notes)
      notes.push_back(step.operation + ": " + note);
  }
  return notes;
}

void require_table(const Shape& result) {
  if (result.kind != Kind::table)
    throw Error(
        "the sheet needs a table, but the result is a {}; end with a step such as count or regions",
        describe(result));
}

std::string packed(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

Json table_json(const Value& table) {
  const ConstView cells = table.host().view();
  const Facts& facts = table.facts();
  Json json = {{"rows", cells.height},
               {"columns", *facts.columns},
               {"cells", std::vector(cells.row<double>(0), cells.row<double>(cells.height))}};
  if (facts.rows.labels) json["labels"] = *facts.rows.labels;
  for (const Column& column : *facts.columns) {
    Json& spellings = json["spellings"].emplace_back(Json::array());
    for (int row = 0; column.spellings && row < cells.height; ++row)
      spellings.push_back(column.spellings->at(row));
  }
  return json;
}

Value table_from(const Json& json) {
  auto columns = json.at("columns").get<std::vector<Column>>();
  const auto cells = json.at("cells").get<std::vector<double>>();
  const Storage table = Storage::allocate(Shape::table(json.at("rows"), std::ssize(columns)));
  if (std::ssize(cells) != table.shape.samples()) throw Error("the worker's table is damaged");
  std::ranges::copy(cells, table.view().row<double>(0));
  for (std::size_t x = 0; x < columns.size(); ++x) {
    if (const Json& texts = json.at("spellings").at(x); !texts.empty())
      columns[x].spellings = listed_spellings(texts);
  }
  Facts facts{.role = Role::measurement,
              .columns = std::make_shared<const std::vector<Column>>(std::move(columns))};
  if (json.contains("labels"))
    facts.rows.labels = std::make_shared<const std::vector<std::string>>(
        json["labels"].get<std::vector<std::string>>());
  return Value(table, facts);
}

}  // namespace warplight::session
