#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/trees/declaration.hpp"
#include "compute/ops/learning/trees/training.hpp"

namespace warplight::ops {
namespace {

enum class Growth : std::uint8_t { depth, leaf };

TreeSettings settings_of(const Arguments& arguments) {
  const bool by_leaf = arguments.choice<Growth>("grow") == Growth::leaf;
  return {.rounds = arguments.integer("trees"),
          .rate = arguments.real("rate"),
          .depth = by_leaf ? 0 : arguments.integer("depth"),
          .leaves = by_leaf ? arguments.integer("leaves") : 0,
          .lambda = arguments.real("lambda"),
          .row_share = arguments.real("row_share"),
          .column_share = arguments.real("column_share"),
          .seed = arguments.integer<std::uint64_t>("seed")};
}

template <bool WithXgboost>
void train(Call& call) {
  using enum Objective::Loss;
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, call.arguments().choice<Task>("task"));
  const int rows = examples.table.rows;
  Model model = model_for(examples, examples.terms, "boost");
  std::tie(model.centre, model.spread) = examples.target_scale();
  if (model.outputs == 2) model.outputs = 1;
  const Objective objective{model.classes.empty() ? squared
                            : model.outputs == 1  ? logistic
                                                  : softmax,
                            model.outputs};
  const std::int64_t margins = std::int64_t{rows} * objective.outputs;
  const Array<float> labels = examples.labels(dispatcher);
  const Lesson lesson{dispatcher,
                      examples,
                      settings_of(call.arguments()),
                      objective,
                      labels,
                      bin_features(dispatcher, examples, labels, call.arguments().integer("bins")),
                      dispatcher.zeros<float>(margins),
                      WithXgboost ? Array<LossSlope>() : dispatcher.array<LossSlope>(margins)};
  const std::unique_ptr<Trainer> trainer =
      WithXgboost ? xgboost_trainer(lesson) : histogram_trainer(lesson);

  const int rounds = lesson.settings.rounds;
  const double unit = model.spread * model.spread;
  for (int round = 0;; ++round) {
    const auto [sums, steepest] = dispatcher.fold(
        moving("measure the loss", 5.0 * rows + lesson.margins.bytes() + lesson.slopes.bytes()),
        rows,
        MeasureLoss{objective, lesson.labels.data(), examples.roles.data(), lesson.margins.data(),
                    rows, lesson.slopes.data()},
        30.0 * objective.outputs);
    if (round > 0) call.plot("training loss", unit * sums.of[1] / sums.of[0]);
    if (round > 0 && sums.of[2] > 0) call.plot("hold-out loss", unit * sums.of[3] / sums.of[2]);
    if (round == rounds) break;
    call.progress(1.0 * round / rounds);
    trainer->add_round(round, steepest);
  }
  trainer->add_trees_to(model);
  share_importance(model, trainer->importance());
  const Array<double> classes = dispatcher.upload(model.classes);
  const Array<double> predictions = dispatcher.array<double>(rows);
  dispatcher.each(
      {"predict"}, rows,
      AnswerRow{objective, lesson.margins.data(), model.classes.empty() ? nullptr : classes.data(),
                model.centre, model.spread, predictions.data()});
  report_learnt(dispatcher, examples, std::move(model), predictions);
}

}  // namespace

Operation boosted_trees() {
  Operation operation = learner_of_trees(
      false,
      {trees_parameter(100,
                       "How many rounds. With more than two classes, each round has a tree for "
                       "every class."),
       real("rate", 0.3)
           .range(1e-3, 1)
           .logarithmic()
           .help("How much of its correction each tree applies."),
       choice("grow", {"depth", "leaf"})
           .help("Level by level up to depth, as XGBoost does, or the best leaf first "
                 "up to leaves, as LightGBM does."),
       depth_parameter(6).only_with("grow", {"depth"}),
       integer("leaves", 31)
           .only_with("grow", {"leaf"})
           .range(2, 4096)
           .slider(2, 256)
           .logarithmic()
           .help("The most leaves, with grow=leaf."),
       real("lambda", 1)
           .range(0, 1e6)
           .slider(0, 20)
           .help("Shrinks the values of leaves with few rows.")},
      {"target=kind,trees=6", "target=side,trees=5,grow=leaf,leaves=7",
       "target=amount,trees=12,depth=4,row_share=0.8,bins=64"});
  operation.name = "boost";
  operation.title = "Boosted trees";
  operation.summary =
      "Learns a column with trees that each correct those before, and adds its predictions.";
  // The GPU's method on the host, so that it is held against XGBoost even where there is no GPU.
  operation.reference = train<false>;
  operation.variants = {cpu(train<true>, "The XGBoost library's histogram method, on all cores."),
                        gpu(train<false>, "histogram",
                            "Rows stay where they are, and add both slopes to a bin with one "
                            "atomic. Only the smaller child of a split is counted.")};
  return operation;
}

}  // namespace warplight::ops
