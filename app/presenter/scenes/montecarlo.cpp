// π from pseudo-random points, and from Sobol's.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

struct Engine {
  const char* name;
  const char* title;
  render::PaletteRole role;
};

constexpr std::array<Engine, 2> kEngines = {
    {{"philox", "Pseudo-random", &Palette::error}, {"sobol", "Sobol", &Palette::accent}}};

/// For each engine and count of points, the squared errors of all seeds so far.
using Errors = std::array<std::map<int, std::vector<double>>, 2>;

Run estimate(SlideContext& context, const Engine& engine, const std::string& label, int points,
             int seed, int picture_side) {
  const Run drawn = context.run(
      label + ": draw", fmt::format("random:distribution=uniform,cols=2,rows={},engine={},seed={}",
                                    points, engine.name, seed));
  Run counted = context.run(label + ": count", fmt::format("montecarlo:size={}", picture_side),
                            {drawn.value()});
  counted.ms += drawn.ms;
  return counted;
}

bool montecarlo_round(SlideContext& context) {
  constexpr int kFewest = 16;
  constexpr int kSeedsForAWholeChart = 4;
  auto& errors = context.state<Errors>();
  if (context.round() == 0) errors = {};
  std::vector<int> counts;
  for (int count = kFewest; count <= context.integer("most"); count *= 4) counts.push_back(count);
  const int count = counts[context.round() % counts.size()];
  const auto seed = static_cast<int>(1 + context.round() / counts.size());

  render::LineChart chart{.x = {"points", true, false, {kFewest, 1.0 * counts.back()}},
                          .y = {"typical error", true, false, {0.5, 1e-4}}};
  for (int i = 0; i < 2; ++i) {
    const Engine& engine = kEngines.at(i);
    const Run sample = estimate(context, engine, fmt::format("{}, {} points", engine.title, count),
                                count, seed, 1);
    errors.at(i)[count].push_back(std::pow(sample.figure("error"), 2));
    chart.curves.push_back({engine.title, {engine.role}});
    for (const auto& [points, squares] : errors.at(i)) {
      const double mean =
          std::reduce(squares.begin(), squares.end()) / static_cast<double>(squares.size());
      chart.curves.back().points.push_back({1.0 * points, std::sqrt(mean)});
    }
    const Run shown = estimate(context, engine, engine.title, context.integer("points"),
                               1 + static_cast<int>(context.seconds()), 768);
    PaneContent content = context.content_of(shown);
    content.remark = fmt::format("π is about {:.4f}", shown.figure("estimate"));
    context.show(i, std::move(content));
  }
  context.show(2, {chart, fmt::format("{} seed{}", seed, seed == 1 ? "" : "s"), &Palette::quiet});
  return seed > kSeedsForAWholeChart;
}

}  // namespace

Slides montecarlo_scene(const Card& card) {
  return {{"montecarlo",
           "Monte Carlo: pseudo-random against Sobol",
           "A quarter of π is the share of points that land in the disc. Random points clump, so "
           "each further digit takes a hundred times as many, while Sobol's fill the gaps and "
           "converge faster.",
           {amount("points", 1024, 16, 8192),
            amount("most", card.size(1 << 18, 1 << 24, 1), 1024, 1 << 26)},
           {{kEngines[0].title, {0, 0, 0.29, 1}},
            {kEngines[1].title, {0.29, 0, 0.58, 1}},
            {"Convergence", {0.58, 0, 1, 1}}},
           {{.round = montecarlo_round, .rest_ms = 40}}}};
}

}  // namespace warplight::presenter
