#include "compute/core/drawing/marks.hpp"
#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/learning/forest/growing.hpp"
#include "compute/ops/learning/network/training.hpp"
#include "compute/ops/learning/pixels/learn/gathering.hpp"
#include "compute/ops/learning/trees/declaration.hpp"

namespace warplight::ops {
namespace {

enum class Learner : std::uint8_t { forest, mlp };

constexpr const char* kTwoClasses = "it needs strokes of two classes or more";

void learn_from(Call& call, const ConstCells& table, const Facts& facts) {
  const Dispatcher dispatcher(call);
  const Arguments& arguments = call.arguments();
  if (table.rows == 0) throw Error("{}, and there are none on the image", kTwoClasses);
  const ColumnMoments painted = moments_of(dispatcher, table, {table.columns - 1}, {}).front();
  if (painted.least == painted.most)
    throw Error("{}, but all are of class {}; paint the background too", kTwoClasses,
                painted.least);
  const Examples examples(dispatcher, table, *facts.columns);
  if (examples.classes.size() > Model::kMostClassesOfPixels) {
    throw Error(
        "the strokes have {} classes, and the limit is {}; give one number to each kind of "
        "thing, not to each object",
        examples.classes.size(), Model::kMostClassesOfPixels);
  }
  Model model = arguments.choice<Learner>("model") == Learner::mlp
                    ? train_network(dispatcher, examples, network_settings(arguments))
                    : grow_forest(dispatcher, examples,
                                  {.trees = arguments.integer("trees"),
                                   .depth = arguments.integer("depth"),
                                   .row_share = 0.632,
                                   .tried = static_cast<int>(std::ceil(
                                       arguments.real("column_share") * examples.term_count())),
                                   .seed = arguments.integer<std::uint64_t>("seed"),
                                   .is_hurried = true});
  model.bank = facts.model->bank;
  model.target.name = "class";
  call.figure("examples", table.rows);
  call.figure("classes", static_cast<double>(model.classes.size()));
  make_model(dispatcher, 0, std::make_shared<const Model>(std::move(model)));
}

Value examples_of(Call& call) {
  Value examples;
  gather_examples(call, [&](const Layout& layout) {
    Storage storage = call.temporary(layout.shape);
    examples = Value(storage, layout.facts);
    return storage;
  });
  return examples;
}

void learn_from_strokes(Call& call) {
  const Value examples = examples_of(call);
  learn_from(call, cells_of(examples.nearest().view()), examples.facts());
}

void learn_from_examples(Call& call) { learn_from(call, cells_of(call.in()), call.facts()); }

Value examples_on_host(const Request& request, std::span<const Value> inputs) {
  if (inputs.size() == 1) return inputs[0];
  Value examples;
  Call(request, {inputs[0].host(), inputs[1].host()}, {})
      .run([&](Call& call) { examples = examples_of(call); }, "examples");
  return examples;
}

/// The share of its own examples that the worse of the two models gets wrong. The classes of the
/// cases lie well apart.
double learning_error(const Trial& trial) {
  const Value examples = examples_on_host(trial.request, trial.inputs);
  const ConstCells table = cells_of(examples.host().view());
  double worst = 0;
  for (const Value& result : {trial.results[0], trial.expected[0]}) {
    const std::shared_ptr<const Model>& model = result.facts().model;
    const ConstView shares = result.host().view();
    double whole = 0;
    for (int term = 0; term < shares.height; ++term) whole += shares.at(1, term);
    const std::vector<double> answers = predictor_of(model, *examples.facts().columns)(
        {table.data, static_cast<std::size_t>(examples.shape().samples())});
    double wrong = 0;
    for (int row = 0; row < table.rows; ++row)
      wrong += answers[row] != table.at(row, table.columns - 1) ? 1 : 0;
    worst = std::max({worst, wrong / table.rows, std::abs(whole - 1)});
  }
  return worst;
}

/// The examples of each file and time that has marks, each added to those before.
std::vector<Feed> example_feeds(const Step& step) {
  if (!step.settings.contains(kMarksKey)) return {};
  std::vector<std::pair<Ground, Marks>> groups;
  for (Mark& mark : parse_marks(step.settings.at(kMarksKey))) {
    const Ground ground{.file = mark.ground.file,
                        .time = std::exchange(mark.ground.time, Ground::kEvery)};
    auto group = std::ranges::find(groups, ground, &std::pair<Ground, Marks>::first);
    if (group == groups.end()) group = groups.insert(group, {ground, {}});
    group->second.push_back(std::move(mark));
  }
  if (!groups.empty() && (step.sources.contains("with") || step.sources.contains("with.more")))
    throw UsageError("it has marks of its own, so with= does not apply");
  std::vector<Feed> feeds;
  for (const auto& [ground, marks] : groups) {
    Step gather{.operation = "examples",
                .settings = {{kMarksKey, to_text(marks)}},
                .sources = {{"with.more", Feed::kEarlier}}};
    for (const Parameter& parameter : bank_parameters()) {
      if (const auto given = step.settings.find(parameter.name); given != step.settings.end())
        gather.settings.insert(*given);
    }
    Feed& feed = feeds.emplace_back(Feed{"in", Pipeline{gather}, ground.file});
    if (ground.time != Ground::kEvery)
      feed.steps.insert(feed.steps.begin(), parse_spec(fmt::format("pick:t={}", ground.time)));
  }
  return feeds;
}

std::vector<Parameter> learning_parameters() {
  std::vector<Parameter> parameters = {
      marks_parameter("Strokes, in place of with=. Those on other files are learnt from too."),
      choice("model", {"forest", "mlp"}).help("A random forest, or a small neural network."),
      trees_parameter(64, "How many trees the forest has.").only_with("model", {"forest"}),
      depth_parameter(14).only_with("model", {"forest"}),
      real("column_share", 0.33)
          .only_with("model", {"forest"})
          .range(0.001, 1)
          .help("The share of features that each of its splits chooses from.")};
  std::ranges::move(bank_parameters(), std::back_inserter(parameters));
  for (const Parameter& parameter : network_parameters(320, 512))
    parameters.push_back(parameter.only_with("model", {"mlp"}));
  parameters.push_back(
      integer("seed", 1).range(0, 0x1p53).slider(0, 100).help("Chooses all that is random."));
  return parameters;
}

const std::vector<std::string>& learning_settings() {
  static const std::vector<std::string> settings = {
      "largest=2,trees=9", "largest=1,model=mlp,steps=400,batch=100,layers=24,check_gradient=true"};
  return settings;
}

Operation learner(void (*run)(Call&)) {
  return {
      .name = "learn",
      .title = "Learn from strokes",
      .parameters = learning_parameters(),
      .tolerance = {.twice = 0.02},
      .error = learning_error,
      .variants = cpu_and_gpu(run, "Features, and then trees or layers, on all cores.", "brush",
                              "All the trees grow at once, a level with each launch; or a network "
                              "learns without waiting for the host."),
  };
}

std::vector<Layout> once_gathered(const Request& request) {
  require_fitting_examples(request);
  return {};
}

}  // namespace

Operation learn_pixels() {
  Operation operation = learner(learn_from_strokes);
  operation.summary =
      "Makes a model that tells an image's pixels apart, for classify. It learns from painted "
      "marks, or from with=, which has a class from 1 to 255 on some pixels and 0 on the others.";
  operation.inputs = example_ports();
  operation.feeds = example_feeds;
  operation.layout = once_gathered;
  operation.cases = stroke_cases(learning_settings());
  return operation;
}

Operation learn_examples() {
  Operation operation = learner(learn_from_examples);
  operation.summary =
      "Makes a model that tells pixels apart, for classify, from the examples under strokes.";
  operation.inputs = {table_input()};
  operation.layout = [](const Request& request) {
    const std::shared_ptr<const Model>& model = request.facts().model;
    if (!model || !model->bank || model->is_trained())
      throw Error(
          "it takes an image or the result of an examples step; for a table, use forest or mlp");
    return std::vector<Layout>{};
  };
  operation.cases = [] {
    CaseList cases = stroke_cases(learning_settings())();
    for (TestCase& one : cases) {
      one.inputs = [images = one.inputs, settings = settings_of(one)] {
        const std::vector<Value> given = images();
        const Request request(
            {learning_parameters(), settings},
            {{given[0].shape(), given[0].facts()}, {given[1].shape(), given[1].facts()}});
        return std::vector{examples_on_host(request, given)};
      };
    }
    return cases;
  };
  return operation;
}

Operation pixel_examples() {
  std::vector<Parameter> parameters = bank_parameters();
  parameters.insert(parameters.begin(), marks_parameter("Strokes, in place of with=."));
  return {
      .name = "examples",
      .title = "Examples from strokes",
      .summary =
          "Makes a table of the features and the class of each painted pixel, after the rows of "
          "with.more=. Chain one for each image, and learn from the last.",
      .inputs = example_ports(),
      .parameters = std::move(parameters),
      .feeds = [](const Step& step) { return painted_for(step, "with"); },
      .layout = once_gathered,
      // As for features, which are f32.
      .tolerance = {.twice = 1e-4},
      .cases = stroke_cases({"largest=2"}),
      .variants = cpu_and_gpu(
          [](Call& call) {
            gather_examples(call, [&](const Layout& layout) { return call.make(0, layout); });
          },
          "The features of the tiles that have strokes, on all cores.", "bank",
          "The kernels of features, and one that copies the painted pixels out."),
  };
}

}  // namespace warplight::ops
