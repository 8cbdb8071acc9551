// Error maps beside speed. The panes of one slide share their colour scale.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

PaneContent error_tile(const SlideContext& context, const Run& run, const Value& errors,
                       render::Range range, bool has_legend) {
  Still still = context.still(
      errors, {.spacing = render::Spacing::logarithmic, .colour_map = render::ColourMap::inferno},
      range);
  still.is_annotated = has_legend;
  const render::ChannelSummary& summary = still.subject.picture->summary.channels.front();
  const std::string remark =
      "RMS error " + render::short_number(std::hypot(summary.mean, summary.deviation), 1);
  const std::vector<std::string>& notes = run.report.findings.notes;
  return {still, duration_text(run.ms), run.role(),
          notes.empty() ? remark : remark + "; " + notes.front()};
}

bool formats_round(SlideContext& context) {
  const int side = round_up(context.integer("side"), 8);
  // The factors are f32 for all, and are only widened for the reference.
  const Value a = square_matrix(context, side);
  const Value zeros =
      context.make("zeros", "multiply:value=0",
                   {context.make("identity", fmt::format("identity:size={}", side))});
  const Value wide = context.make("wide", "add", {zeros, a});
  const Run exact = context.run("f64", "matmul", {wide, wide});
  PaneContent reference = context.content_of(exact);
  reference.remark = "The product itself. In the error maps, black is 1e-9 and yellow 0.01.";
  const auto peak = context.gpu() != nullptr ? context.gpu()->info().peak_f64_gigaflops : INFINITY;
  if (exact.gigaflops() > peak) reference.remark += " This card has tensor cores for f64 too.";
  context.show(0, reference);
  const render::Range extent = std::get<Still>(reference.body).subject.picture->summary.extent;
  const double largest = std::max(-extent.low, extent.high);

  int pane = 0;
  for (const std::string precision : {"f32", "tf32", "f16", "bf16", "fp8", "int8"}) {
    const bool lacks_format =
        precision != "f32" && (context.gpu() == nullptr ||
                               (precision != "f16" && context.gpu()->info().compute_capability <
                                                          (precision == "fp8" ? 89 : 80)));
    if (++pane; lacks_format) {
      context.show(pane,
                   {.remark = context.gpu() == nullptr ? "This needs a GPU's tensor cores."
                                                       : "This card's tensor cores lack it."});
      continue;
    }
    const Run run = context.run(precision, "matmul:precision=" + precision, {a, a});
    const Value errors =
        context.make("errors", fmt::format("divide:value={}", largest),
                     {context.make("difference", "subtract", {run.value(), exact.value()})});
    context.show(pane, error_tile(context, run, errors, {1e-9, 1e-2}, false));
  }
  return context.is_steady();
}

/// One pane for each of roundoff's methods, by their titles.
Slide methods_slide(Slide slide, const std::vector<std::pair<std::string, std::string>>& methods,
                    render::Range range, const Card& card) {
  std::vector<std::string> titles;
  titles.reserve(methods.size());
  for (const auto& [title, method] : methods) titles.push_back(title);
  slide.panes = columns_of(titles);
  slide.controls.push_back(amount("side", card.size(256, 1024, 2), 64, 2048));
  const auto round = [=, amount = slide.controls.front().name](SlideContext& context) {
    for (int pane = 0; pane < std::ssize(methods); ++pane) {
      const auto& [title, method] = methods[pane];
      const Run run =
          context.run(title, fmt::format("roundoff:method={},rounds={},size={}", method,
                                         context.integer(amount), context.integer("side")));
      context.show(pane, error_tile(context, run, run.value(), range, pane == 0));
    }
    return context.is_steady();
  };
  slide.tasks = {{.round = round, .rest_ms = 200}};
  return slide;
}

}  // namespace

Slides precision_scene(const Card& card) {
  const Parameter repeats = amount("repeats", card.size(64, 512, 1), 1, 4096);
  return {
      taking(Material::matrix, {"precision/formats",
                                "Precision: from f64 to 8 bits",
                                "Brighter means further from f64, as a share of the largest "
                                "element. Tensor cores buy speed with digits: tf32 and f16 keep "
                                "three of each factor, bf16 and int8 two, and fp8 one.",
                                {amount("side", card.size(512, 4096, 3), 128, 4096)},
                                {{"f64", {0, 0, 0.25, 1}},
                                 {"f32", {0.25, 0, 0.5, 0.5}},
                                 {"tf32", {0.5, 0, 0.75, 0.5}},
                                 {"f16", {0.75, 0, 1, 0.5}},
                                 {"bf16", {0.25, 0.5, 0.5, 1}},
                                 {"fp8", {0.5, 0.5, 0.75, 1}},
                                 {"int8", {0.75, 0.5, 1, 1}}},
                                {{.round = formats_round, .rest_ms = 300}}}),
      methods_slide({"precision/fma",
                     "Precision: fused multiply-add",
                     "This is the relative error of a·b − 1, with a and b near 1. Rounding the "
                     "product first loses the very digits that survive the subtraction, and takes "
                     "an extra instruction too.",
                     {repeats}},
                    {{"Multiply, then add", "unfused"}, {"Fused", "fused"}}, {1e-9, 1e-2}, card),
      methods_slide(
          {"precision/fast",
           "Precision: fast math",
           "This is the error of a sine, with larger angles towards the top right. The hardware's "
           "own sine is several times faster, and loses digits as the angle grows.",
           {repeats}},
          {{"sinf", "sine"}, {"__sinf", "fast_sine"}}, {1e-9, 1e-4}, card),
      methods_slide({"precision/denormals",
                     "Precision: denormal numbers",
                     "The products shrink towards the top right, past the smallest normal f32. "
                     "Denormals let the digits fade one by one, at no cost on a GPU, while "
                     "flushing to zero loses them all at once.",
                     {repeats}},
                    {{"With denormals", "gradual"}, {"Flushed to zero", "flushed"}}, {1e-9, 1},
                    card),
      methods_slide({"precision/sums",
                     "Precision: the order of a sum",
                     "A long running total swamps each new term, so adding in blocks, as a GPU "
                     "does anyway, is more accurate. Kahan's method recovers what each addition "
                     "drops, for more arithmetic.",
                     {amount("terms", card.size(1024, 4096, 1), 16, 4096)}},
                    {{"In order", "forward"}, {"In blocks of 64", "blocks"}, {"Kahan", "kahan"}},
                    {1e-9, 1e-4}, card),
  };
}

}  // namespace warplight::presenter
