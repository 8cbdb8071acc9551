// Time against size, measured one size at a time, over and over.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

using Curve = render::LineChart::Curve;

struct Problem {
  /// The inputs at one size.
  std::function<std::vector<Value>(SlideContext&, int side)> inputs;
  std::function<std::string(const SlideContext&)> spec;
};

struct Curves {
  Curve cpu{all_cores_label(), {&Palette::cpu}};
  Curve whole{"GPU with transfers", {&Palette::transfer}};
  Curve kernels{"GPU kernels alone", {&Palette::gpu}};
};

std::vector<int> sides_up_to(int largest) {
  std::vector<int> sides;
  for (int side = 4; side <= largest; side *= 2) {
    sides.push_back(side);
    if (side * 3 / 2 <= largest) sides.push_back(side * 3 / 2);
  }
  return sides;
}

double transfers_ms(SlideContext& context, const std::vector<Value>& inputs, const Value& result) {
  Device& gpu = *context.gpu();
  gpu.take_transfers();
  for (const Value& input : inputs) gpu.transfer(input.host());
  gpu.transfer(result.nearest());
  return Report{.transfers = gpu.take_transfers()}.transfers_ms();
}

PaneContent chart_of(const Curves& curves, int largest, bool has_gpu) {
  render::LineChart chart{.x = {"side of the square", true, false, {4, 1.0 * largest}},
                          .y = {"time", true, true, {0.002, 10}},
                          .curves = {curves.cpu}};
  if (!has_gpu)
    return {chart, "", &Palette::text, "There is no GPU, so its two curves are missing."};
  std::string verdict;
  for (const auto& [curve, words] : {std::pair{&curves.kernels, "The kernels alone"},
                                     {&curves.whole, "With transfers, the GPU"}}) {
    chart.curves.push_back(*curve);
    const std::optional<render::Point> from = render::overtaking(curves.cpu, *curve);
    if (from)
      chart.marks.push_back({fmt::format("{0:.0f}×{0:.0f}", from->x), {&Palette::text}, *from});
    const bool leads = curve->points.back().y < curves.cpu.points.back().y;
    verdict += fmt::format("{}: {}. ", words,
                           from    ? fmt::format("ahead from {0:.0f}×{0:.0f}", from->x)
                           : leads ? "ahead throughout"
                                   : "behind so far");
  }
  return {chart, "", &Palette::text, verdict};
}

bool crossover_round(SlideContext& context, const Problem& problem) {
  constexpr int kRepeats = 3;
  constexpr double kGrowMs = 60;
  auto& curves = context.state<Curves>();
  if (context.round() == 0) curves = {};
  const Stopwatch watch;
  const std::vector<int> sides = sides_up_to(context.integer("largest"));
  const std::size_t index = context.round() % sides.size();
  const int side = sides[index];
  const auto plot = [&](Curve& curve, double ms) {
    curve.points.resize(std::max(curve.points.size(), index + 1));
    curve.points[index] = {1.0 * side, ms};
  };
  const std::vector<Value> inputs = problem.inputs(context, side);
  Run run;
  for (int turn = 0; turn < kRepeats || (turn < 5 * kRepeats && watch.elapsed_ms() < kGrowMs);
       ++turn) {
    run = context.run(fmt::format("CPU, side {}", side), problem.spec(context) + ",variant=cpu",
                      inputs);
    plot(curves.cpu, run.ms);
    if (context.gpu() == nullptr) continue;
    run = context.run(fmt::format("GPU, side {}", side), problem.spec(context), inputs);
    plot(curves.kernels, run.ms);
    plot(curves.whole, run.ms + context.steady(fmt::format("transfers {}", side),
                                               transfers_ms(context, inputs, run.value())));
  }
  context.show(0, chart_of(curves, sides.back(), context.gpu() != nullptr));
  context.show(1, {context.still(run.value()), size_text(run.value().shape())});
  return curves.cpu.points.size() == sides.size();
}

Slide crossover(Slide slide, const Problem& problem) {
  slide.panes = split_at(0.72, "Time against size", "Result");
  slide.tasks = {
      {.round = [problem](SlideContext& context) { return crossover_round(context, problem); },
       .rest_ms = 400}};
  return slide;
}

}  // namespace

Slides crossover_scene(const Card& card) {
  const auto scaled = [](SlideContext& context, const Value& source, int side) {
    return context.make(fmt::format("side {}", side), fmt::format("resize:width={}", side),
                        {source});
  };
  return {
      taking(Material::picture,
             crossover(
                 {"crossover/blur",
                  "When does the GPU start to win? A blur",
                  "A launch and two copies cost tens of microseconds however small the image, so "
                  "the CPU wins at first. Later the copies, not the kernel, set the GPU's time.",
                  {real("sigma", 1).range(0.3, 16).logarithmic(),
                   amount("largest", card.size(1024, 4096, 2), 64, 8192)}},
                 {[=](SlideContext& context, int side) {
                    return std::vector{scaled(context, square_photograph(context, 400), side)};
                  },
                  [](const SlideContext& context) {
                    return fmt::format("gaussian:sigma={}", context.real("sigma"));
                  }})),
      taking(Material::matrix,
             crossover(
                 {"crossover/product",
                  "When does the GPU start to win? A product",
                  "The work grows as the cube of the side, and the data only as its square. So for "
                  "large matrices the transfers matter less and less.",
                  {amount("largest", card.size(1024, 4096, 3), 64, 6144)}},
                 {[=](SlideContext& context, int side) {
                    const Value waves =
                        square_matrix(context, side, fmt::format("matrix {}", side));
                    return std::vector{waves, waves};
                  },
                  [](const SlideContext&) { return std::string("matmul:precision=full"); }})),
  };
}

}  // namespace warplight::presenter
