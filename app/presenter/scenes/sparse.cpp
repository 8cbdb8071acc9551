// When it pays to store only what is not zero, and what such a matrix is for.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

bool density_round(SlideContext& context, int side) {
  constexpr std::array kPercentages = {0.1, 0.3, 1.0, 3.0, 10.0, 20.0, 40.0, 70.0, 100.0};
  const Value dense =
      context.make("dense", fmt::format("random:distribution=uniform,rows={0},cols={0}", side));
  const Value vector = context.make("vector", fmt::format("random:rows={},cols=1", side));
  const auto thinned = [&](const std::string& label, double percent) {
    return context.make(label, fmt::format("sparse:threshold={}", 1 - percent / 100), {dense});
  };
  const Run whole = context.run("dense", "matmul", {dense, vector});
  render::LineChart::Curve flat{"dense", {&Palette::accent}, {}, false};
  render::LineChart::Curve sparse{"sparse", {whole.role()}};
  for (const double percent : kPercentages) {
    const std::string label = fmt::format("sparse, {}%", percent);
    flat.points.push_back({percent, whole.ms});
    sparse.points.push_back(
        {percent, context.run(label, "matmul", {thinned(label, percent), vector}).ms});
  }
  const Value chosen = thinned("chosen", context.real("density"));
  const Run run = context.run("sparse, as the slider says", "matmul", {chosen, vector});
  render::LineChart chart{
      {"per cent of the elements that are not zero", true},
      {"time", true, true},
      {flat, sparse},
      {{speed_text(whole.ms / run.ms), {&Palette::text}, {context.real("density"), run.ms}}}};
  const std::optional<render::Point> even = render::overtaking(sparse, flat);
  context.show(0, {context.still(context.make("corner", "slice:rows=96,cols=96", {chosen}),
                                 {.colour_map = render::ColourMap::viridis}, {{-4, 1}}),
                   bytes_text(chosen.shape().bytes()), &Palette::text,
                   fmt::format("A corner of {0}×{0}, which takes {1} when dense", side,
                               bytes_text(dense.shape().bytes()))});
  context.show(1, {chart, duration_text(run.ms), run.role(),
                   even ? fmt::format("Sparse is faster below {:.0f}%.", even->x) : ""});
  return context.is_steady();
}

// The right-hand side is A times a photograph, so the photograph is what the solver finds.
bool gradients_round(SlideContext& context) {
  constexpr double kTolerance = 1e-8;
  constexpr double kGrowth = 1.05;
  struct Progress {
    int iterations = 0;
    int rounds_at_the_end = 0;
    bool has_converged = false;
  };
  auto& progress = context.state<Progress>();
  if (context.round() == 0) progress = {};
  if (progress.rounds_at_the_end > 40) progress = {.has_converged = true};
  const int side = context.integer("side");
  const Value matrix = context.make("A", fmt::format("poisson:size={}", side));
  const Value picture =
      context.input()
          ? context.make("bytes", "convert:dtype=u8",
                         {context.make("one channel", "channel",
                                       {context.make("grey", "grayscale",
                                                     {square_photograph(context, side)})})})
          : context.make("photograph", fmt::format("resize:width={}", side),
                         {context.sample("camera")});
  const Value answer = context.make("x", "reshape", {picture});
  const Value b = context.make("b", "matmul", {matrix, answer});
  if (progress.rounds_at_the_end == 0)
    progress.iterations = static_cast<int>(progress.iterations * kGrowth + 1);
  const Run run =
      context.run("cg",
                  fmt::format("cg:tol={},max_iterations={},precondition=none,partial=true",
                              kTolerance, progress.iterations),
                  {matrix, b});

  const std::vector<double>& residuals = run.report.findings.series.front().values;
  render::LineChart chart{{"iteration", false, false, {0, 3.0 * side}},
                          {"relative residual", true, false, {1, kTolerance}},
                          {{"", {run.role()}, {}, false}}};
  for (std::size_t i = 0; i < residuals.size(); i += 1 + residuals.size() / 400)
    chart.curves[0].points.push_back({static_cast<double>(i), residuals[i]});
  const auto done = static_cast<int>(run.figure("iterations"));
  if (done < progress.iterations) {
    ++progress.rounds_at_the_end;
    progress.has_converged = true;
  }
  context.show(
      0,
      {context.still(context.make("picture", fmt::format("reshape:cols={}", side), {run.value()}),
                     {.colour_map = render::ColourMap::grey}, {{0, 255}}),
       fmt::format("iteration {}", done), &Palette::text,
       fmt::format("{} unknowns, {} non-zeros", matrix.shape().rows, matrix.shape().entries)});
  context.show(1, {chart, duration_text(run.report.ms()), run.role()});
  return progress.has_converged || done > side / 2;
}

}  // namespace

Slides sparse_scene(const Card& card) {
  return {
      {"sparse/density",
       "When does sparse beat dense?",
       "A matrix times a vector reads each stored number once, so the time follows the bytes. A "
       "sparse entry also carries its column, so half of the matrix must be zeros.",
       {real("density", 3).range(0.1, 100).logarithmic().unit("%")},
       split_at(0.38, "The matrix", "Matrix times vector"),
       {{.round = [side = card.side_beyond_the_cache()](
                      SlideContext& context) { return density_round(context, side); },
         .rest_ms = 200}}},
      taking(Material::picture, {"sparse/cg",
                                 "Conjugate gradients, converging",
                                 "The solver is given only how each pixel differs from its four "
                                 "neighbours. Edges come back at once and even tones last, since "
                                 "one iteration carries news just one pixel further.",
                                 {amount("side", card.size(128, 512, 3), 32, 1024)},
                                 split_at(0.42, "The solution so far", "Residual"),
                                 {{.round = gradients_round, .rest_ms = 60}}}),
  };
}

}  // namespace warplight::presenter
