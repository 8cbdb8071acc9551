#include "compute/ops/learning/examples/examples.hpp"

#include <numeric>

namespace warplight::ops {
namespace {

constexpr int kMostClasses = 256;
constexpr std::size_t kMostWords = 256;

/// The whole numbers that a column holds, which lie from `least` to `span` above it. Words come in
/// the order of their text, so that a model does not depend on how its table came about.
std::vector<double> values_in(const Dispatcher& dispatcher, const Examples& examples, int column,
                              double least, double span) {
  const ConstCells& table = examples.table;
  const Array<bool> is_present = dispatcher.zeros<bool>(static_cast<std::int64_t>(span) + 1);
  dispatcher.each({"find classes"}, table.rows, MarkClass{table, column, least, is_present.data()});
  std::vector<double> values;
  for (const int above : dispatcher.download(flagged_indices(dispatcher, is_present)))
    values.push_back(least + above);
  if (const Column& described = examples.columns[column]; described.is_text())
    std::ranges::sort(values, {},
                      [&](double word) { return described.words[static_cast<int>(word)]; });
  return values;
}

/// Empty for a regression.
std::vector<double> classes_of(const Dispatcher& dispatcher, const Examples& examples, Task task) {
  const int target = examples.target;
  constexpr double kWidestAutomatic = 10;
  const Column& column = examples.columns[target];
  if (task == Task::regress && column.is_text())
    throw UsageError("\"{}\" holds text, which can be classified but not regressed", column.name);
  if (task == Task::regress) return {};
  const ColumnMoments all = moments_of(dispatcher, examples.table, {target}, {}).front();
  const double span = all.most - all.least;
  if (task == Task::automatic && !column.is_text() &&
      !(all.are_whole && span > 0 && span < kWidestAutomatic))
    return {};
  if (!all.are_whole || span > 1e7) {
    throw Error(
        "classes are words or small whole numbers, and \"{}\" holds others; use linreg, or "
        "task=regress with trees",
        column.name);
  }
  std::vector<double> classes = values_in(dispatcher, examples, target, all.least, span);
  if (classes.size() < 2 || classes.size() > kMostClasses) {
    throw Error("a target needs from 2 to {} classes, but \"{}\" has {}", kMostClasses, column.name,
                classes.size());
  }
  return classes;
}

}  // namespace

int target_of(const Request& request, Task task) {
  const std::string& name = request.arguments().text("target");
  const Columns& columns = columns_of(request);
  if (!name.empty()) return column_named(columns, name);
  if (task == Task::explore) return -1;
  for (int column = request.shape().cols - 1; column >= 0; --column) {
    if (!columns[column].is_derived && !(task == Task::regress && columns[column].is_text()))
      return column;
  }
  throw UsageError("no column can be the target; name one with target=");
}

std::vector<int> features_of(const Request& request, int target) {
  std::vector<int> features = listed_columns(request, "features");
  if (std::ranges::count(features, target) > 0)
    throw UsageError("the target cannot also be a feature");
  const Columns& columns = columns_of(request);
  for (int column = 0, listed = static_cast<int>(features.size());
       listed == 0 && column < std::ssize(columns); ++column) {
    if (column != target && !columns[column].is_text() && !columns[column].is_derived)
      features.push_back(column);
  }
  if (features.empty())
    throw Error("there is no column of numbers to learn from; name columns of text in features=");
  return features;
}

Parameter task_parameter() {
  return choice("task", {"auto", "classify", "regress"})
      .help("auto classifies text, and whole numbers that span less than 10.");
}

std::vector<Parameter> with_example_parameters(std::vector<Parameter> own, Task task) {
  const bool explores = task == Task::explore;
  own.insert(own.begin(),
             text("target").help(
                 explores ? "A column that is left out of the features, such as known classes."
                          : "The column to predict. If none is given, the last."));
  own.insert(own.end(),
             {text("features")
                  .help("The columns to learn from; one of text counts as a 0 or 1 for each "
                        "word. If none is given, all other numbers."),
              real("holdout", explores ? 0 : 0.2)
                  .range(0, 0.95)
                  .help("The share of rows that is only scored, and not learnt from."),
              integer("seed", 1).range(0, 0x1p53).slider(0, 100).help(
                  "Chooses the held-out rows, and all else that is random.")});
  return own;
}

Examples::Examples(const Dispatcher& dispatcher, Task task)
    : table(cells_of(dispatcher.call().in())),
      columns(columns_of(dispatcher.call())),
      target(target_of(dispatcher.call(), task)),
      roles(dispatcher.zeros<std::uint8_t>(table.rows)),
      features(features_of(dispatcher.call(), target)),
      typical_row(table.columns, NAN) {
  const Call& call = dispatcher.call();
  if (table.rows == 0) throw Error("the table has no rows to learn from");
  std::erase_if(features, [&](int column) {
    return columns[column].is_time() && items_of(call, "features").empty();
  });
  leave_out_long_ids(dispatcher.call(), "features", features);
  if (features.empty()) throw Error("there is no column of numbers to learn from");
  if (task != Task::explore && first_rounded(columns[target]))
    throw Error("{}, so it cannot be the target", why_not_numbers(columns[target]).value_or(""));
  const double share = call.arguments().real("holdout");
  const int held = lesser(static_cast<int>(std::lround(share * table.rows)), table.rows - 1);
  holds_out = share > 0;
  dispatcher.each(
      {"split rows"}, held,
      HoldOut{call.arguments().integer<std::uint64_t>("seed"), held, table.rows, roles.data()}, 30);
  training_rows = table.rows - held;
  survey(dispatcher, task);
}

Examples::Examples(const Dispatcher& dispatcher, const ConstCells& cells, Columns described)
    : table(cells),
      columns(std::move(described)),
      target(table.columns - 1),
      roles(dispatcher.zeros<std::uint8_t>(table.rows)),
      features(target),
      typical_row(table.columns, NAN) {
  std::iota(features.begin(), features.end(), 0);
  survey(dispatcher, Task::classify);
}

void Examples::survey(const Dispatcher& dispatcher, Task task) {
  std::vector<int> measured = features;
  if (task != Task::explore) {
    dispatcher.each({"split rows"}, table.rows, MarkUnknown{table, target, roles.data()});
    measured.push_back(target);
  }
  const std::vector<ColumnMoments> moments =
      moments_of(dispatcher, table, measured, rows_in(kTraining));
  if (task != Task::explore) {
    target_moments = moments.back();
    training_rows = static_cast<int>(target_moments.count);
    if (training_rows == 0)
      throw Error("\"{}\" is missing in every training row", columns[target].name);
    classes = classes_of(dispatcher, *this, task);
  }

  for (std::size_t i = 0; i < features.size(); ++i) {
    const Column& column = columns[features[i]];
    if (!column.is_text()) {
      const double mean = typical_row[features[i]] = moments[i].count > 0 ? moments[i].mean() : 0;
      terms.push_back({DesignTerm::Form::number, features[i], mean});
      term_names.push_back(column.name);
      term_moments.push_back(moments[i]);
      continue;
    }
    const std::vector<double> words =
        values_in(dispatcher, *this, features[i], 0, static_cast<double>(column.words.size()));
    if (words.size() > kMostWords) {
      throw Error("a feature has at most {} different words, but \"{}\" has {}", kMostWords,
                  column.name, words.size());
    }
    typical_row[features[i]] = moments[i].origin;
    for (const double word : words) {
      terms.push_back({DesignTerm::Form::is_word, features[i], 0, 1, word});
      term_names.push_back(column.name + "=" + column.words[static_cast<int>(word)]);
      term_moments.push_back({.count = 1.0 * training_rows, .least = 0, .most = 1});
    }
  }
}

std::vector<DesignTerm> Examples::standard_terms() const {
  std::vector<DesignTerm> standard = terms;
  for (int i = 0; i < term_count(); ++i) {
    const ColumnMoments& moments = term_moments[i];
    if (terms[i].form == DesignTerm::Form::number)
      standard[i].scale =
          moments.most > moments.least ? std::sqrt(training_rows / moments.scatter()) : 0;
  }
  return standard;
}

void Examples::mention_gaps(Call& call) const {
  double gaps = 0;
  for (const ColumnMoments& moments : term_moments) gaps += training_rows - moments.count;
  if (gaps > 0)
    call.note(fmt::format("missing numbers ({:.0f}) count as their column's mean", gaps));
}

std::pair<double, double> Examples::target_scale() const {
  if (!classes.empty()) return {0, 1};
  const double spread = std::sqrt(target_moments.scatter() / training_rows);
  return {target_moments.mean(), spread > 0 ? spread : 1};
}

Array<float> Examples::labels(const Dispatcher& dispatcher) const {
  const Array<double> placed = dispatcher.upload(classes);
  const auto [centre, spread] = target_scale();
  Array<float> all = dispatcher.array<float>(table.rows);
  dispatcher.each({"read labels"}, table.rows,
                  ReadLabel{table, target, placed.data(), placed.count(), centre, spread,
                            roles.data(), all.data()});
  return all;
}

Array<int> Examples::listed(const Dispatcher& dispatcher, RowUse role) const {
  return indices_where(dispatcher, {"list rows"}, table.rows, HasRole{rows_in(role)});
}

Value example_table(int rows, int features) {
  Columns columns = {text_column("kind", {"low", "high", "wide"}),
                     {.name = "side", .is_derived = true},
                     {.name = "amount", .is_derived = true}};
  for (int i = 0; i < features; ++i) columns.push_back({fmt::format("x{}", i + 1)});
  const Layout layout = table_layout(rows, std::move(columns));
  Storage storage = Storage::allocate(layout.shape);
  const Cells cells = cells_of(storage.view());
  for (int row = 0; row < rows; ++row) {
    double* const cell = cells.row(row);
    const int kind = row % 3;
    for (int i = 0; i < features; ++i)
      cell[3 + i] = (i + 1) * (hashed_fraction(20 + i, row) + hashed_fraction(90 + i, row) +
                               (i % 3 == kind ? 1.5 : 0));
    cell[0] = row % 41 == 40 ? NAN : 1.0 * kind;
    cell[1] = cell[3] + 0.2 * hashed_fraction(7, row) > 1.4 ? 1 : 0;
    cell[2] = 100 + cell[3] * cell[3] - 2 * cell[2 + features] + 0.3 * hashed_fraction(8, row);
    if (row % 53 == 52) cell[2 + features] = NAN;
  }
  return Value(std::move(storage), layout.facts);
}

TestCases example_cases(const std::vector<std::string>& settings) {
  return each_with_each(settings, {std::array{33, 2}, {1025, 3}, {4000, 19}},
                        [](auto size) { return std::vector{example_table(size[0], size[1])}; });
}

}  // namespace warplight::ops
