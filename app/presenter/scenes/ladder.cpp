// An operation's variants, from the plainest to the fastest.

#include "app/instruments/roofline.hpp"
#include "app/presenter/scenes/scenes.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::presenter {
namespace {

struct Ladder {
  std::vector<std::string> rungs;  ///< What each adds to the spec.
  std::function<std::vector<Value>(SlideContext&)> inputs;
  std::function<std::string(const SlideContext&)> spec;
};

bool ladder_round(SlideContext& context, const Ladder& ladder) {
  const std::vector<Value> inputs = ladder.inputs(context);
  render::BarChart chart;
  std::vector<Timing> places;
  for (const std::string& rung : std::span(ladder.rungs).first(context.integer("rungs"))) {
    const std::string spec = ladder.spec(context) + rung;
    const Step step = parse_spec(spec);
    const engine::Binding binding =
        engine::bind_step(ops::catalog(), step, engine::descriptions_of(inputs));
    const Variant& variant = *binding.operation->find_variant(step.variant);
    const bool is_rounded =
        step.settings.contains("precision") && step.settings.at("precision") != "full";
    const std::string name =
        variant.name + (is_rounded ? ", " + step.settings.at("precision") : "");
    render::BarChart::Bar& bar =
        chart.bars.emplace_back(render::BarChart::Bar{.name = name, .detail = variant.idea});
    if (variant.on_gpu &&
        (context.gpu() == nullptr || variant.lack(binding.request, context.gpu()->info()))) {
      bar.readout = context.gpu() == nullptr ? "no GPU" : "not on this card";
      continue;
    }
    const Run run = context.run(name, spec, inputs);
    bar = {name, {run.role()}, run.gigaflops(), duration_text(run.ms), variant.idea};
    places.push_back(
        {name, variant.on_gpu ? Activity::kernel : Activity::cpu, run.ms, run.report.cost});
  }
  const instruments::Peaks peaks = instruments::peaks_of(context.gpu(), context.monitor());
  const std::optional<instruments::Verdict> verdict = instruments::verdict_of(places.back(), peaks);
  context.show(0, {chart, "longer is faster", &Palette::quiet});
  context.show(1, {instruments::roofline_of(peaks, places),
                   peaks.of_gpu ? "measured on this GPU" : "of the CPU", &Palette::quiet,
                   verdict ? places.back().name + ": " + verdict->sentence : ""});
  return context.is_steady();
}

Slide ladder_slide(Slide slide, const Ladder& ladder) {
  const auto count = std::ssize(ladder.rungs);
  slide.controls.insert(slide.controls.begin(),
                        integer("rungs", count).range(1, static_cast<double>(count)));
  slide.panes = split_at(0.66, "The rungs", "Roofline");
  slide.tasks = {
      {.round = [ladder](SlideContext& context) { return ladder_round(context, ladder); },
       .rest_ms = 400}};
  return slide;
}

}  // namespace

Slides ladder_scene(const Card& card) {
  const bool is_hopper = card.gpu != nullptr && card.gpu->compute_capability == 90;
  return {
      taking(Material::matrix,
             ladder_slide(
                 {"ladder/matmul",
                  "The ladder: a matrix product",
                  "Every rung does the same sums, and differs in how often it fetches each number. "
                  "Only tensor cores, with rounded inputs, can pass the f32 roof.",
                  {amount("side", card.size(1024, 2048, 3), 128, 4096)}},
                 {{"cpu", "naive", "coalesced", "shared", "registers", "tuned",
                   is_hopper ? "wgmma,precision=bf16" : "tensor,precision=bf16"},
                  [](SlideContext& context) {
                    const int side = context.integer("side");
                    return std::vector(
                        2, context.input()
                               ? square_matrix(context, side)
                               : context.make("a", fmt::format("random:rows={0},cols={0}", side)));
                  },
                  [](const SlideContext&) { return std::string("matmul:variant="); }})),
      taking(Material::picture,
             ladder_slide(
                 {"ladder/blur",
                  "The ladder: a blur",
                  "The naive kernel reads each pixel again for every neighbour, and the last rung "
                  "reads it once. With a small sigma, that leaves only the speed of memory.",
                  {real("sigma", 2).range(0.5, 6),
                   amount("side", card.size(1024, 4096, 2), 256, 6144)}},
                 {{"cpu", "naive", "texture", "shared", "tuned"},
                  [](SlideContext& context) {
                    return std::vector{
                        context.make("floats", "convert:dtype=f32",
                                     {square_photograph(context, context.integer("side"))})};
                  },
                  [](const SlideContext& context) {
                    return fmt::format("gaussian:sigma={},variant=", context.real("sigma"));
                  }})),
  };
}

}  // namespace warplight::presenter
