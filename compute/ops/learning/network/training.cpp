#include "compute/ops/learning/network/training.hpp"

#include <numbers>
#include <numeric>

#include "compute/ops/learning/network/network.hpp"

namespace warplight::ops {
namespace {

/// He's: the variance that keeps a signal's size through a layer of ReLUs. No bias is zero, since
/// a row of zeros would then lie exactly on a unit's bend.
std::vector<double> first_weights(const std::vector<int>& widths, std::uint64_t seed) {
  std::vector<double> weights;
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    const int inputs = widths[layer - 1];
    for (int i = 0; i < widths[layer] * (inputs + 1); ++i) {
      const double most = i % (inputs + 1) == inputs ? 0.1 : std::sqrt(6.0 / (inputs + 1));
      weights.push_back(static_cast<float>(most * (2 * hashed_fraction(seed, weights.size()) - 1)));
    }
  }
  return weights;
}

class Training {
 public:
  static constexpr int kJudgedRows = 1024;

  Training(const Dispatcher& dispatcher, const Examples& examples, const Model& model,
           const NetworkSettings& settings)
      : dispatcher_(dispatcher),
        model_(model),
        settings_(settings),
        terms_(dispatcher.upload(examples.standard_terms())),
        design_{examples.table, terms_.data(), terms_.count()},
        labels_(examples.labels(dispatcher)),
        learnt_from_(examples.listed(dispatcher, kTraining)),
        held_out_(examples.listed(dispatcher, kHeldOut)),
        network_(dispatcher, model, greater(settings.batch, kJudgedRows)),
        errors_(network_.room_for_errors()),
        losses_(dispatcher.zeros<float>(network_.pitch())),
        gradient_(dispatcher.array<float>(network_.weights().size())),
        means_(dispatcher.zeros<float>(gradient_.size())),
        squares_(dispatcher.zeros<float>(gradient_.size())) {}

  void check_gradient() const {
    constexpr double kRounding = 1e-4;
    const Batch batch = drawn_from(learnt_from_, 16, 0);
    find_gradient(batch);
    take_loss(1);
    const std::vector<int> listed = dispatcher_.download(learnt_from_);
    const std::vector<float> units =
        dispatcher_.download(network_.inputs(), std::int64_t{design_.count} * network_.pitch());
    std::vector<double> inputs;
    std::vector<float> labels;
    for (int i = 0; i < batch.count; ++i) {
      for (std::size_t term = 0; term < model_.terms.size(); ++term)
        inputs.push_back(units[term * network_.pitch() + i]);
      const int row = Batch{batch.count, listed.data(), batch.listed_count, batch.seed}.row(i);
      labels.push_back(dispatcher_.read(labels_.data() + row));
    }
    const double error = gradient_error(model_, inputs, labels, dispatcher_.download(gradient_));
    dispatcher_.call().figure("gradient error", error);
    if (!(error < kRounding))
      throw Error("back-propagation is {:.2g} away from central differences", error);
  }

  std::vector<float> run() const {
    constexpr int kPoints = 40;
    Call& call = dispatcher_.call();
    const double unit = model_.spread * model_.spread;
    const int stride = divide_up(settings_.steps, kPoints);
    for (int first = 0; first < settings_.steps; first += stride) {
      const int end = lesser(first + stride, settings_.steps);
      dispatcher_.timed({"train the network"}, [&] {
        for (int step = first; step < end; ++step) {
          if (step % 256 == 0) call.progress(1.0 * step / settings_.steps);
          take_step(step);
        }
      });
      const double loss = take_loss(1.0 * settings_.batch * (end - first));
      if (!std::isfinite(loss)) throw Error("the loss has blown up; lower the rate");
      call.plot("training loss", unit * loss);
      if (held_out_.size() > 0) {
        find_errors(drawn_from(held_out_, kJudgedRows, 0));
        call.plot("hold-out loss", unit * take_loss(kJudgedRows));
      }
      call.progress(1.0 * end / settings_.steps);
    }
    return dispatcher_.download(network_.weights());
  }

 private:
  Batch drawn_from(const Array<int>& rows, int count, int step) const {
    return {count, rows.data(), rows.count(), hashed(settings_.seed + 1, step)};
  }

  void find_errors(const Batch& batch) const {
    network_.read(design_, batch);
    network_.forward(batch.count);
    dispatcher_.each({"loss"}, batch.count,
                     FindErrors{batch, labels_.data(), network_.outputs(), model_.outputs,
                                network_.pitch(), errors_.back().data(), losses_.data()});
  }

  void find_gradient(const Batch& batch) const {
    find_errors(batch);
    network_.backward(batch.count, errors_, gradient_.data());
  }

  /// The rate falls along half a cosine, so the last steps only polish.
  void take_step(int step) const {
    constexpr double kDecay = 0.01;
    find_gradient(drawn_from(learnt_from_, settings_.batch, step));
    const double rate =
        settings_.rate * (1 + std::cos(std::numbers::pi * step / settings_.steps)) / 2;
    const double correction = std::sqrt(1 - std::pow(TakeStep::kSquareKept, step + 1)) /
                              (1 - std::pow(TakeStep::kMeanKept, step + 1));
    dispatcher_.each(
        {"step"}, gradient_.count(),
        TakeStep{gradient_.data(), means_.data(), squares_.data(), network_.weights().data(),
                 static_cast<float>(rate * correction), static_cast<float>(1 - rate * kDecay)},
        2);
  }

  /// The mean since it was last taken.
  double take_loss(double rows) const {
    const std::vector<float> losses = dispatcher_.download(losses_);
    dispatcher_.fill(losses_.data(), losses.size() * sizeof(float));
    return std::accumulate(losses.begin(), losses.end(), 0.0) / rows;
  }

  const Dispatcher& dispatcher_;
  const Model& model_;
  const NetworkSettings& settings_;
  Array<DesignTerm> terms_;
  Design design_;
  Array<float> labels_;
  Array<int> learnt_from_;
  Array<int> held_out_;
  Perceptron network_;
  std::vector<Array<float>> errors_;
  Array<float> losses_;
  Array<float> gradient_;
  Array<float> means_;
  Array<float> squares_;
};

}  // namespace

std::vector<Parameter> network_parameters(int steps, int batch) {
  return {grid("layers", "64;32").help("How many units each hidden layer of the network has."),
          integer("steps", steps)
              .range(1, 1e7)
              .slider(10, 10'000)
              .logarithmic()
              .help("How many batches the network learns from."),
          integer("batch", batch)
              .range(1, 65'536)
              .slider(16, 4096)
              .logarithmic()
              .help("How many examples each of those has, drawn at random."),
          real("rate", 0.01)
              .range(1e-6, 1)
              .slider(1e-4, 0.1)
              .logarithmic()
              .help("How far Adam's first steps move a weight. Later ones move less."),
          boolean("check_gradient", false)
              .help("First holds back-propagation against central differences in f64, and reports "
                    "how far apart they are.")};
}

NetworkSettings network_settings(const Arguments& arguments) {
  constexpr std::size_t kMostLayers = 8;
  constexpr int kMostUnits = 1024;
  const std::vector<double>& layers = arguments.grid("layers").numbers;
  const auto is_width = [](double units) {
    return units >= 1 && units <= kMostUnits && units == std::floor(units);
  };
  if (layers.size() > kMostLayers || !std::ranges::all_of(layers, is_width)) {
    throw UsageError("layers must be up to {} whole numbers from 1 to {}, such as 64;32",
                     kMostLayers, kMostUnits);
  }
  return {{layers.begin(), layers.end()},
          arguments.integer("steps"),
          arguments.integer("batch"),
          arguments.real("rate"),
          arguments.integer<std::uint64_t>("seed"),
          arguments.boolean("check_gradient")};
}

Model train_network(const Dispatcher& dispatcher, const Examples& examples,
                    const NetworkSettings& settings) {
  if (examples.term_count() > Model::kMostOutputs)
    throw Error("a network reads at most {} features; name fewer in features=",
                Model::kMostOutputs);
  Model model = model_for(examples, examples.standard_terms(), "mlp");
  std::tie(model.centre, model.spread) = examples.target_scale();
  model.widths = {examples.term_count(), model.outputs};
  model.widths.insert(model.widths.begin() + 1, settings.hidden.begin(), settings.hidden.end());
  model.weights = first_weights(model.widths, settings.seed);
  const Training training(dispatcher, examples, model, settings);
  if (settings.checks_gradient) training.check_gradient();
  std::ranges::copy(training.run(), model.weights.begin());
  if (!std::ranges::all_of(model.weights, [](double weight) { return std::isfinite(weight); }))
    throw Error("the weights have blown up; lower the rate");

  std::vector<double> importance(model.terms.size());
  for (std::size_t unit = 0; unit < static_cast<std::size_t>(model.widths[1]); ++unit) {
    for (std::size_t term = 0; term < importance.size(); ++term) {
      if (model.terms[term].scale != 0)
        importance[term] += std::pow(model.weights[unit * (importance.size() + 1) + term], 2);
    }
  }
  share_importance(model, importance);
  return model;
}

}  // namespace warplight::ops
