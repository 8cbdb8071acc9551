#include "compute/ops/learning/model/applying.hpp"

#include <numeric>

#include "compute/core/text/text.hpp"
#include "compute/ops/learning/model/kernels.hpp"
#include "compute/ops/learning/network/network.hpp"

namespace warplight::ops {
namespace {

/// Fills the outputs for some rows.
using Evaluate = std::function<void(const Design&, const Cells&)>;

Evaluate by_trees(const Dispatcher& dispatcher, const Model& model) {
  return [&, roots = dispatcher.upload(model.roots), nodes = dispatcher.upload(model.nodes),
          leaves = dispatcher.upload(model.leaves)](const Design& design, const Cells& outputs) {
    dispatcher.fill(outputs.data, static_cast<std::size_t>(outputs.bytes()));
    dispatcher.each(moving("walk the trees", design.table.bytes()), outputs.rows,
                    WalkTrees{design, 1, roots.data(), 0, roots.count(), nodes.data(),
                              leaves.data(), model.leaf_width, outputs},
                    50.0 * roots.count());
  };
}

Evaluate by_one_layer(const Dispatcher& dispatcher, const Model& model) {
  return
      [&, weights = dispatcher.upload(model.weights)](const Design& design, const Cells& outputs) {
        dispatcher.cells(moving("predict", design.table.bytes()), outputs.rows, outputs.columns,
                         WeighTerms{design, weights.data(), outputs}, 4.0 * design.count);
      };
}

Evaluate by_network(const Dispatcher& dispatcher, const Model& model, int most_rows) {
  return [&, network = Perceptron(dispatcher, model, most_rows)](const Design& design,
                                                                 const Cells& outputs) {
    network.read(design, {.count = outputs.rows});
    network.forward(outputs.rows);
    dispatcher.cells({"gather outputs"}, outputs.rows, outputs.columns,
                     WidenOutputs{network.outputs(), network.pitch(), outputs});
  };
}

const char* noun_for(bool is_text, bool is_time) {
  return is_text ? "text" : is_time ? "dates or times" : "numbers";
}

}  // namespace

Model model_for(const Examples& examples, const std::vector<DesignTerm>& terms,
                std::string learner) {
  Model model{.learner = std::move(learner)};
  for (const DesignTerm& term : std::span(terms).first(examples.terms.size())) {
    const Column& column = examples.columns[term.column];
    model.terms.push_back({column.name, column.is_text(),
                           column.is_text() ? column.words[static_cast<int>(term.word)] : "",
                           term.centre, term.scale, column.is_time()});
  }
  if (examples.target >= 0)
    model.target = derived_like(examples.columns[examples.target], "prediction");
  model.classes = examples.classes;
  model.answer = model.classes.empty() ? Model::Answer::amount : Model::Answer::chosen;
  model.outputs = greater(static_cast<int>(model.classes.size()), 1);
  return model;
}

void share_importance(Model& model, std::span<const double> amounts) {
  const double whole = greater(std::reduce(amounts.begin(), amounts.end()), 1e-300);
  for (std::size_t i = 0; i < amounts.size(); ++i) model.terms[i].importance = amounts[i] / whole;
}

std::vector<DesignTerm> terms_in(const Model& model, const Columns& columns) {
  std::map<std::string_view, int> places;
  for (int i = 0; i < std::ssize(columns); ++i) places.emplace(columns[i].name, i);
  std::vector<DesignTerm> terms;
  for (const Model::Term& term : model.terms) {
    const auto exact = places.find(term.column);
    // A name such as "2019" is no position here.
    const std::optional<int> place = exact != places.end() ? exact->second
                                     : parse_number(term.column)
                                         ? std::nullopt
                                         : find_column(columns, term.column);
    if (!place) throw Error("the model reads a column \"{}\", which the table lacks", term.column);
    const Column& column = columns[*place];
    if (column.is_text() != term.is_word || column.is_time() != term.is_time) {
      throw Error("the model learnt from {} in \"{}\", but here that column holds {}",
                  noun_for(term.is_word, term.is_time), term.column,
                  noun_for(column.is_text(), column.is_time()));
    }
    const auto word = std::ranges::find(column.words, term.word) - column.words.begin();
    terms.push_back({term.is_word ? DesignTerm::Form::is_word : DesignTerm::Form::number, *place,
                     term.centre, term.scale, static_cast<double>(word)});
  }
  return terms;
}

Array<double> answers_of(const Dispatcher& dispatcher, const Model& model,
                         const std::vector<DesignTerm>& terms, const ConstCells& table) {
  constexpr int kNumbersAtOnce = 1 << 24;
  const bool is_deep = model.widths.size() > 2;
  const bool gives_all = model.answer == Model::Answer::components;
  const int width = is_deep ? std::reduce(model.widths.begin(), model.widths.end()) : model.outputs;
  const int most_rows = clamp_to(kNumbersAtOnce / width, 1, greater(table.rows, 1));
  const Evaluate evaluate = !model.roots.empty() ? by_trees(dispatcher, model)
                            : is_deep            ? by_network(dispatcher, model, most_rows)
                                                 : by_one_layer(dispatcher, model);
  const Array<DesignTerm> placed = dispatcher.upload(terms);
  const Array<double> classes = dispatcher.upload(model.classes);
  Array<double> answers =
      dispatcher.array<double>(std::int64_t{table.rows} * (gives_all ? model.outputs : 1));
  const auto room =
      dispatcher.array<double>(gives_all ? 0 : std::int64_t{most_rows} * model.outputs);
  for (int first = 0; first < table.rows; first += most_rows) {
    const int rows = lesser(most_rows, table.rows - first);
    const Cells outputs{
        gives_all ? answers.data() + std::int64_t{first} * model.outputs : room.data(), rows,
        model.outputs};
    evaluate({{table.row(first), rows, table.columns}, placed.data(), placed.count()}, outputs);
    if (gives_all) continue;
    dispatcher.each({"answer"}, rows,
                    GiveAnswer{outputs, model.classes.empty() ? nullptr : classes.data(),
                               model.centre, model.spread, answers.data() + first},
                    model.outputs);
  }
  return answers;
}

Predictor predictor_of(std::shared_ptr<const Model> model, const Columns& columns) {
  std::vector<DesignTerm> terms = terms_in(*model, columns);
  return [model = std::move(model), terms = std::move(terms),
          width = static_cast<int>(columns.size())](std::span<const double> rows) {
    const Dispatcher on_host(nullptr);
    return on_host.download(answers_of(
        on_host, *model, terms, {rows.data(), static_cast<int>(rows.size() / width), width}));
  };
}

void make_model(const Dispatcher& dispatcher, int result, std::shared_ptr<const Model> model) {
  const Value value = value_of(std::move(model));
  const double* cells = value.host().view().row<double>(0);
  make_table(dispatcher, result, {value.shape(), value.facts()},
             {cells, cells + value.shape().samples()});
}

const Model& model_in(const Request& request, int input) {
  const std::shared_ptr<const Model>& model = request.facts(input).model;
  if (model && model->is_trained()) return *model;
  throw Error(
      "with= must be a model: a .wlmodel file, a learn step, or a learner's result \"model\"");
}

}  // namespace warplight::ops
