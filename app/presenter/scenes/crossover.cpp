// Time against size, measured one size at a time, over and over.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

using Curve = render::LineChart::Curve;

struct Job {
  /// The inputs at one size.
  std::function<std::vector<Value>(Bench&, int side)> inputs;
  std::function<std::string(const Bench&)> spec;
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

double transfers_ms(Bench& bench, const std::vector<Value>& inputs, const Value& result) {
  Device& gpu = *bench.gpu();
  gpu.take_transfers();
  for (const Value& input : inputs) gpu.transfer(input.host());
  gpu.transfer(result.nearest());
  return Report{.transfers = gpu.take_transfers()}.transfers_ms();
}

Tile chart_of(const Curves& curves, int largest, bool has_gpu) {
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

bool crossover_round(Bench& bench, const Job& job) {
  constexpr int kRepeats = 3;
  constexpr double kGrowMs = 60;
  auto& curves = bench.state<Curves>();
  if (bench.round() == 0) curves = {};
  const Stopwatch watch;
  const std::vector<int> sides = sides_up_to(bench.integer("largest"));
  const std::size_t index = bench.round() % sides.size();
  const int side = sides[index];
  const auto plot = [&](Curve& curve, double ms) {
    curve.points.resize(std::max(curve.points.size(), index + 1));
    curve.points[index] = {1.0 * side, ms};
  };
  const std::vector<Value> inputs = job.inputs(bench, side);
  Run run;
  for (int turn = 0; turn < kRepeats || (turn < 5 * kRepeats && watch.elapsed_ms() < kGrowMs);
       ++turn) {
    run = bench.run(fmt::format("CPU, side {}", side), job.spec(bench) + ",variant=cpu", inputs);
    plot(curves.cpu, run.ms);
    if (bench.gpu() == nullptr) continue;
    run = bench.run(fmt::format("GPU, side {}", side), job.spec(bench), inputs);
    plot(curves.kernels, run.ms);
    plot(curves.whole, run.ms + bench.steady(fmt::format("transfers {}", side),
                                             transfers_ms(bench, inputs, run.value())));
  }
  bench.show(0, chart_of(curves, sides.back(), bench.gpu() != nullptr));
  bench.show(1, {bench.still(run.value()), size_text(run.value().shape())});
  return curves.cpu.points.size() == sides.size();
}

Slide crossover(Slide slide, const Job& job) {
  slide.panes = split_at(0.72, "Time against size", "Result");
  slide.acts = {
      {.round = [job](Bench& bench) { return crossover_round(bench, job); }, .rest_ms = 400}};
  return slide;
}

}  // namespace

Slides crossover_scene(const Card& card) {
  const auto scaled = [](Bench& bench, const Value& source, int side) {
    return bench.make(fmt::format("side {}", side), fmt::format("resize:width={}", side), {source});
  };
  return {
      crossover({"crossover/blur",
                 "When does the GPU start to win? A blur",
                 "A launch and two copies cost tens of microseconds however small the image, so "
                 "the CPU wins at first. Later the copies, not the kernel, set the GPU's time.",
                 {real("sigma", 1).range(0.3, 16).logarithmic(),
                  amount("largest", card.size(1024, 4096, 2), 64, 8192)}},
                {[=](Bench& bench, int side) {
                   return std::vector{scaled(bench, square_photograph(bench, 400), side)};
                 },
                 [](const Bench& bench) {
                   return fmt::format("gaussian:sigma={}", bench.real("sigma"));
                 }}),
      crossover({"crossover/product",
                 "When does the GPU start to win? A product",
                 "The work grows as the cube of the side, and the data only as its square. So for "
                 "large matrices the transfers matter less and less.",
                 {amount("largest", card.size(1024, 4096, 3), 64, 6144)}},
                {[=](Bench& bench, int side) {
                   const Value waves = bench.make(fmt::format("matrix {}", side), "slice",
                                                  {scaled(bench, bench.sample("ripples"), side)});
                   return std::vector{waves, waves};
                 },
                 [](const Bench&) { return std::string("matmul:precision=full"); }}),
  };
}

}  // namespace warplight::presenter
