#include "compute/ops/learning/checking/judges.hpp"
#include "compute/ops/learning/examples/outcome.hpp"
#include "compute/ops/learning/trees/training.hpp"

namespace warplight::ops {
namespace {

enum class Growth : std::uint8_t { depth, leaf };

TreeSettings settings_of(const Arguments& arguments, bool is_forest) {
  const bool by_leaf = !is_forest && arguments.choice<Growth>("grow") == Growth::leaf;
  const int rounds = arguments.integer("trees");
  return {.is_forest = is_forest,
          .rounds = rounds,
          .rate = is_forest ? 1.0 / rounds : arguments.real("rate"),
          .depth = by_leaf ? 0 : arguments.integer("depth"),
          .leaves = by_leaf ? arguments.integer("leaves") : 0,
          .lambda = is_forest ? 0 : arguments.real("lambda"),
          .row_share = arguments.real("row_share"),
          .column_share = arguments.real("column_share"),
          .seed = arguments.integer<std::uint64_t>("seed")};
}

Objective objective_of(const Examples& examples, bool is_forest, const double* classes) {
  using enum Objective::Loss;
  const auto count = static_cast<int>(examples.classes.size());
  const double spread = std::sqrt(examples.target_moments.scatter() / examples.training_rows);
  return {count == 0 || is_forest ? squared
          : count == 2            ? logistic
                                  : softmax,
          count > 2 ? count : 1,
          count > 0 ? classes : nullptr,
          count,
          examples.target_moments.mean(),
          spread > 0 ? spread : 1};
}

Predictor predictor_of(const Lesson& lesson, MarginsOf margins_of) {
  const Examples& examples = lesson.examples;
  return [objective = lesson.objective, cuts = lesson.binning.cuts, terms = examples.terms,
          classes = examples.classes, columns = examples.table.columns,
          margins_of = std::move(margins_of)](std::span<const double> rows) {
    std::vector<std::uint8_t> bins;
    for (std::size_t first = 0; first < rows.size(); first += columns) {
      for (std::size_t i = 0; i < terms.size(); ++i)
        bins.push_back(bin_of(&cuts[i * kBins], tree_feature(terms[i], &rows[first])));
    }
    Objective on_host = objective;
    if (!classes.empty()) on_host.classes = classes.data();
    const std::vector<float> margins = margins_of(bins);
    std::vector<double> answers;
    for (std::size_t first = 0; first < margins.size(); first += objective.outputs)
      answers.push_back(on_host.answer(&margins[first]));
    return answers;
  };
}

void train(Call& call, bool is_forest, bool with_xgboost) {
  const Dispatcher dispatcher(call);
  const Examples examples(dispatcher, call.arguments().choice<Task>("task"));
  const int rows = examples.table.rows;
  const Array<double> classes = dispatcher.upload(examples.classes);
  const Objective objective = objective_of(examples, is_forest, classes.data());
  const std::int64_t margins = std::int64_t{rows} * objective.outputs;
  const Array<float> labels = dispatcher.array<float>(rows);
  dispatcher.each(
      {"read labels"}, rows,
      ReadLabel{examples.table, examples.target, objective, examples.roles.data(), labels.data()});
  const Lesson lesson{dispatcher,
                      examples,
                      settings_of(call.arguments(), is_forest),
                      objective,
                      labels,
                      bin_features(dispatcher, examples, labels, call.arguments().integer("bins")),
                      dispatcher.zeros<float>(margins),
                      with_xgboost ? Array<LossSlope>() : dispatcher.array<LossSlope>(margins)};
  const std::unique_ptr<Trainer> trainer =
      with_xgboost ? xgboost_trainer(lesson) : histogram_trainer(lesson);

  const int rounds = lesson.settings.rounds;
  const double unit = examples.classes.empty() ? objective.spread * objective.spread : 1;
  for (int round = 0;; ++round) {
    const auto rescale = static_cast<float>(is_forest ? 1.0 * rounds / greater(round, 1) : 1);
    const auto [sums, steepest] = dispatcher.fold(
        moving("measure the loss", 5.0 * rows + lesson.margins.bytes() + lesson.slopes.bytes()),
        rows,
        MeasureLoss{objective, lesson.labels.data(), examples.roles.data(), lesson.margins.data(),
                    is_forest, rescale, rows, lesson.slopes.data()},
        30.0 * objective.outputs);
    if (round > 0) call.plot("training loss", unit * sums.of[1] / sums.of[0]);
    if (round > 0 && sums.of[2] > 0) call.plot("hold-out loss", unit * sums.of[3] / sums.of[2]);
    if (round == rounds) break;
    call.progress(1.0 * round / rounds);
    trainer->add_round(round, steepest);
  }
  const Learnt learnt{dispatcher.array<double>(rows), trainer->importance(),
                      predictor_of(lesson, trainer->model())};
  dispatcher.each({"predict"}, rows,
                  AnswerRow{objective, lesson.margins.data(), learnt.predictions.data()});
  report_learnt(dispatcher, examples, learnt);
}

/// What boosting and forests have in common, after a model's `own` parameters.
template <bool IsForest>
Operation trees(std::vector<Parameter> own, const std::vector<std::string>& settings) {
  own.insert(own.end(),
             {real("row_share", IsForest ? 0.632 : 1)
                  .range(0.01, 1)
                  .help("The share of training rows that each tree sees."),
              real("column_share", IsForest ? 0.5 : 1)
                  .range(0.001, 1)
                  .help("The share of features that each split chooses from."),
              integer("bins", 255)
                  .range(2, 255)
                  .help("Into how many ranges a feature with more distinct values is cut."),
              task_parameter()});
  const auto with_histograms = [](Call& call) { train(call, IsForest, false); };
  return {
      .inputs = {table_input()},
      .parameters = with_example_parameters(std::move(own), Task::automatic),
      .results = {"predictions", "importance"},
      .layout = no_layout_yet,
      // The GPU's method on the host, so that it is held against XGBoost even where there is no
      // GPU.
      .reference = with_histograms,
      // Right trees may cut features and draw rows differently, so only scores can be compared.
      .tolerance = {.twice = 0.02},
      .error =
          [](const Trial& trial) {
            return std::max(trees_error(trial, IsForest), score_gap(trial));
          },
      .cases = each_with_each(
          settings, {3, 19},
          [](int features) { return std::vector{example_table(1025 + 50 * features, features)}; }),
      .variants =
          {cpu([](Call& call) { train(call, IsForest, true); },
               "The XGBoost library's histogram method, on all cores."),
           {.name = "histogram",
            .idea = "Rows stay where they are, and add both slopes to a bin with one atomic. Only "
                    "the smaller child of a split is counted.",
            .on_gpu = true,
            .run = with_histograms}},
  };
}

Parameter depth_parameter(int initial) {
  return integer("depth", initial)
      .range(1, 16)
      .slider(1, 12)
      .help("The most splits on the way to a leaf.");
}

}  // namespace

Operation boosted_trees() {
  Operation operation =
      trees<false>({integer("trees", 100)
                        .range(1, 1e5)
                        .slider(1, 500)
                        .logarithmic()
                        .help("How many rounds. With more than two classes, each round has a tree "
                              "for every class."),
                    real("rate", 0.3)
                        .range(1e-3, 1)
                        .logarithmic()
                        .help("How much of its correction each tree applies."),
                    choice("grow", {"depth", "leaf"})
                        .help("Level by level up to depth, as XGBoost does, or the best leaf first "
                              "up to leaves, as LightGBM does."),
                    depth_parameter(6),
                    integer("leaves", 31)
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
  return operation;
}

Operation random_forest() {
  Operation operation = trees<true>(
      {integer("trees", 100)
           .range(1, 1e5)
           .slider(1, 500)
           .logarithmic()
           .help(
               "How many trees. With more than two classes, there are this many for every class."),
       depth_parameter(10)},
      {"target=kind,trees=24,depth=6", "target=side,trees=8,depth=4,column_share=1",
       "target=amount,trees=12,depth=7,column_share=0.9"});
  operation.name = "forest";
  operation.title = "Random forest";
  operation.summary =
      "Learns a column as the average of trees that each see part of the data, and adds its "
      "predictions.";
  return operation;
}

}  // namespace warplight::ops
