// Saving a table between two steps, and opening it again, changes nothing.

#include "compute/core/error.hpp"
#include "compute/core/facts/column.hpp"
#include "compute/ops/operations.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/pipelines.hpp"
#include "tests/support/properties.hpp"
#include "tests/support/tables.hpp"

namespace warplight::testing {
namespace {

using Texts = std::vector<std::string>;

/// The cells that a column may be drawn from. Whichever a filter leaves, their type still shows.
const std::vector<Texts>& key_cells() {
  static const std::vector<Texts> all_cells = {
      {"pear", "fig", "Zo\u00eb", "Zoe\u0308", "NA", "=1+1", "\"a,b\"", "Total", "12", ""},
      {"007", "07", "7", "10", "02134"},
      {"9007199254740992", "9007199254740993", "-9223372036854775807", "5", ""},
      {"1.1", "1.10", "2.0", "1e3", "NA"},
      {"13/01/2024", "25/12/2023", "14/1/2024 09:30", "1 Mar 2024", "2024-03-01", "-"},
      {"2024-03-01T09:00Z", "2024-03-01T10:00+01:00", "2024-03-01T09:00:00.000000001Z"},
      {"$7.50", "\"$1,200\"", "($3.00)", "１２"},
      {"<5", "9", "100", "9.5"},
      {"1", "2", "3", "4"}};
  return all_cells;
}

std::string draw_table(const Texts& keys) {
  const bool has_labels = draw(0, 3) == 3;
  std::string csv = has_labels ? ",from,to,x,y,kind\n" : "from,to,x,y,kind\n";
  for (int row = draw(8, 30); row > 0; --row) {
    if (has_labels) csv += draw_from<std::string>({"r", "00", "é "}) + std::to_string(row) + ',';
    csv += draw_from(keys) + ',' + draw_from(keys) + ',';
    csv += fmt::format("{:.2f},{},", draw_real(0.5, 9), draw(0, 40));
    csv += draw_from<std::string>({"wide", "low", "high"}) + '\n';
  }
  return csv;
}

/// Every operation that takes a table or a graph. Columns go by number where a step may rename
/// them.
const std::map<std::string, Texts>& settings() {
  static const std::map<std::string, Texts> all_settings = {
      {"filter",
       {"where=3>3", "where=1!=missing;2!=missing", "where=1~1", "where=kind!=low", "where=1>8"}},
      {"sort", {"by=1", "by=-2;1", "by=3"}},
      {"groupby", {"by=1,what=count;sum;max", "by=2;1,what=mean", "by=kind,what=min;max,of=1"}},
      {"join", {"with=other,on=1", "with=other,on=2=1,how=outer"}},
      {"columns", {"keep=1", "keep=2;1", "drop=2", "numbers=1"}},
      {"describe", {""}},
      {"correlation", {""}},
      {"kmeans", {"k=2", "k=2,take=centres"}},
      {"pca", {"", "take=components"}},
      {"linreg", {"target=x", "target=y,features=x;kind,take=coefficients"}},
      {"svm", {"", "target=kind,take=coefficients"}},
      {"boost", {"trees=3", "trees=3,target=x,take=importance"}},
      {"forest", {"trees=3", "trees=3,target=y,features=x;kind"}},
      {"mlp", {"steps=3,batch=8", "steps=3,batch=8,target=y,features=x;kind"}},
      {"graph", {"", "directed=false"}},
      {"bfs", {""}},
      {"sssp", {"", "directed=false"}},
      {"pagerank", {""}},
      {"components", {""}},
      {"communities", {""}},
      {"triangles", {""}},
      {"centrality", {""}},
      {"layout", {"steps=5"}}};
  return all_settings;
}

bool takes_graph(const std::string& name) {
  return ops::catalog().overloads(name).front()->inputs.front().is_graph;
}

std::string draw_step(const std::string& name) {
  const std::string drawn = draw_from(settings().at(name));
  return drawn.empty() ? name : name + ':' + drawn;
}

struct Ending {
  Value value;
  std::string error;
};

Ending ending_of(const Value& input, const Texts& specs, const Value& other) {
  try {
    return {result_of(input, specs, {{"other", other}})};
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

/// A real column whose fractions a filter has removed is a whole one, and an empty one is any.
bool is_same_type(const Column& a, const Column& b, const std::vector<double>& cells) {
  return a.type == b.type || (a.is_number() && b.is_number()) ||
         std::ranges::all_of(cells, [](double cell) { return std::isnan(cell); });
}

void require_same(const Value& a, const Value& b, const std::string& context) {
  require(a.shape() == b.shape(), context + "the shapes differ");
  const auto labels = [](const Value& v) {
    return v.facts().rows.labels ? *v.facts().rows.labels : Texts{};
  };
  require(labels(a) == labels(b), context + "the row labels differ");
  const Rows first = rows_of(a);
  const Rows second = rows_of(b);
  for (int x = 0; x < a.shape().cols; ++x) {
    const Column one = a.facts().columns ? a.facts().columns->at(x) : Column{};
    const Column two = b.facts().columns ? b.facts().columns->at(x) : Column{};
    std::vector<double> cells;
    for (int y = 0; y < a.shape().rows; ++y) {
      const double cell = cells.emplace_back(first[y][x]);
      const std::string text = cell_text(one, y, cell);
      const std::string other = cell_text(two, y, second[y][x]);
      // A GPU adds in another order each time.
      const auto is_unspelled = [&](const Column& column) {
        return column.is_number() && (!column.spellings || column.spellings->at(y).empty());
      };
      const bool is_computed =
          (is_unspelled(one) || is_unspelled(two)) && rest_of(one, y) == rest_of(two, y);
      require(text == other || (std::isnan(cell) && std::isnan(second[y][x])) ||
                  (is_computed && std::abs(cell - second[y][x]) <= 1e-9 * (1 + std::abs(cell))),
              fmt::format("{}row {} of \"{}\" is {} and {}", context, y, one.name, text, other));
    }
    require(one.name == two.name && is_same_type(one, two, cells),
            fmt::format("{}\"{}\" is {}, and \"{}\" is {}", context, one.name, name_of(one.type),
                        two.name, name_of(two.type)));
  }
}

TEST(Saving, CoversEveryOperationOnTablesAndGraphs) {
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      const std::vector<Port>& inputs = operation->inputs;
      const bool applies = !inputs.empty() && (inputs[0].kind == Kind::table || inputs[0].is_graph);
      const bool needs_a_model = name == "predict" || name == "learn";
      EXPECT_TRUE(!applies || needs_a_model || settings().contains(name)) << name;
    }
  }
}

TEST(Saving, BetweenTwoStepsChangesNothing) {
  Texts names;
  for (const auto& entry : settings()) names.push_back(entry.first);
  std::set<std::string> compared;
  check_property(1500, [&] {
    const Texts& keys = key_cells()[draw(0, static_cast<int>(key_cells().size()) - 1)];
    const std::string csv = draw_table(keys);
    const Value other = table_from(draw_table(draw_flag() ? keys : draw_from(key_cells())));
    const std::string first = draw_from(names);
    const std::string second = draw_from(names);
    // A sparse matrix is no CSV file, and a result for each node is saved without its graph.
    if (first == "graph" || (takes_graph(first) && takes_graph(second))) discard("needs a graph");
    const Texts steps = {draw_step(first), draw_step(second)};
    const Ending middle = ending_of(table_from(csv), {steps[0]}, other);
    if (!middle.value || middle.value.shape().rows == 0) discard("nothing to save");

    const std::string saved = csv_of(middle.value);
    const std::string context =
        fmt::format("{}{} gives\n{}and then in {}, ", csv, steps[0], saved, steps[1]);
    const Value reopened = table_from(saved);
    if (middle.value.shape().kind == Kind::table)
      require_same(middle.value, reopened, context + "already ");
    const Ending direct = ending_of(table_from(csv), steps, other);
    const Ending resumed = ending_of(reopened, {steps[1]}, other);
    require(direct.error.empty() == resumed.error.empty(),
            context + direct.error + " | " + resumed.error);
    if (!direct.value) return;
    require_same(direct.value, resumed.value, context);
    compared.insert({first, second});
  });
  EXPECT_EQ(compared.size(), names.size());
}

}  // namespace
}  // namespace warplight::testing
