#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/model/applying.hpp"
#include "compute/ops/learning/model/samples.hpp"

namespace warplight::ops {
namespace {

std::vector<Layout> predicted_layout(const Request& request) {
  const Model& model = model_in(request, 1);
  Columns columns = columns_of(request);
  terms_in(model, columns);
  if (model.answer != Model::Answer::components) add_column(columns, model.target);
  for (int i = 0; model.answer == Model::Answer::components && i < model.outputs; ++i)
    add_column(columns, {fmt::format("PC{}", i + 1)});
  const bool chooses = model.answer == Model::Answer::chosen;
  Layout layout = table_layout(
      request.shape().rows, std::move(columns),
      chooses ? std::optional(PlotHint{.colour = request.shape().cols, .shows_classes = true})
              : std::nullopt);
  layout.facts.rows.labels = request.facts().rows.labels;
  return {layout};
}

void predict_rows(Call& call) {
  const Dispatcher dispatcher(call);
  const Model& model = model_in(call, 1);
  const ConstCells table = cells_of(call.in());
  const Cells out = cells_of(call.out());
  const Array<double> answers =
      answers_of(dispatcher, model, terms_in(model, columns_of(call)), table);
  const Array<int> kept = numbers_below(dispatcher, table.columns);
  dispatcher.cells(moving("write the table", 2 * out.bytes()), out.rows, out.columns,
                   AppendColumns{table,
                                 kept.data(),
                                 kept.count(),
                                 {answers.data(), out.rows, out.columns - table.columns},
                                 nullptr,
                                 out},
                   3);
}

CaseList predict_cases() {
  CaseList cases;
  for (const int hidden_layers : {-1, 0, 2}) {
    for (const int rows : {1, 1025}) {
      cases.push_back({"", [=] {
                         Model model{.learner = "test", .target = {"prediction"}};
                         model.terms = {{"x2", false, "", 2, 0.5}, {"kind", true, "high"}, {"x3"}};
                         return std::vector{example_table(rows, 3),
                                            with_random_numbers(model, hidden_layers, 4)};
                       }});
    }
  }
  return cases;
}

}  // namespace

Operation predict() {
  return {
      .name = "predict",
      .title = "Apply a model",
      .summary =
          "Adds to a table what a model answers for each row. with= is a .wlmodel file, or a "
          "learner's result \"model\". Columns are matched by name, in any order.",
      .inputs = {table_input(), table_input()},
      .layout = predicted_layout,
      // A network is f32.
      .tolerance = {.twice = 1e-6},
      .cases = predict_cases,
      .variants = cpu_and_gpu(predict_rows, "All cores take rows through the model.", "rows",
                              "A thread takes each row through trees or one layer; a network is "
                              "a product of matrices for each layer."),
  };
}

}  // namespace warplight::ops
