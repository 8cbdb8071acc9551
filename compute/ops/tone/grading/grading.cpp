// The operations with which a photograph's colours are graded.

#include "compute/ops/tone/grading/spline.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace tone {
namespace {

void require_colours(const Request& request) {
  if (colour_channels(request.layout()) == 3) return;
  throw Error("it takes red, green and blue, and these channels are not those");
}

Function balance_of(const Request& request) {
  require_colours(request);
  const std::vector<double>& given = request.arguments().grid("neutral").numbers;
  if (!given.empty() &&
      (given.size() != 3 || !(std::ranges::min(given) >= 1e-6) || std::ranges::max(given) > 1e9))
    throw UsageError("neutral must be a red, a green and a blue above 0, such as 0.5 0.48 0.4");
  const bool is_srgb = request.facts().is_encoded();
  std::array<double, 3> cast = {1, 1, 1};
  for (std::size_t c = 0; c < given.size(); ++c)
    cast[c] = is_srgb ? decode_srgb(static_cast<float>(given[c])) : given[c];
  const double warmth = std::exp2(request.arguments().real("temperature") / 2);
  const std::array shifts = {warmth, std::exp2(-request.arguments().real("tint") / 2), 1 / warmth};
  // What was neutral stays as bright as it was.
  const double keep = luma_of(cast[0], cast[1], cast[2]) / luma_of(shifts[0], shifts[1], shifts[2]);
  const auto gain = [&](int c) { return static_cast<float>(keep * shifts[c] / cast[c]); };
  return Balance{{}, gain(0), gain(1), gain(2), is_srgb};
}

Function curve_of(const Request& request) {
  const Knots knots = knots_through(request.arguments().grid("points"));
  const int channel = request.arguments().integer("channel") - 1;
  if (channel < 0) return Spline<false>{{}, knots, 0};
  require_colours(request);
  return Spline<true>{{}, knots, channel};
}

Function saturation_of(const Request& request) {
  if (colour_channels(request.layout()) != 1) require_colours(request);
  return Saturate{{}, request.arguments().single("amount")};
}

Function shadows_of(const Request& request) {
  if (colour_channels(request.layout()) != 1) require_colours(request);
  // Past these, some tones would change places.
  const double shadows = request.arguments().real("shadows");
  const double highlights = request.arguments().real("highlights");
  return LiftShadows{{},
                     static_cast<float>(shadows > 0 ? 1.5 * shadows : shadows),
                     static_cast<float>(highlights < 0 ? 1.5 * highlights : highlights),
                     request.facts().colour.is_linear};
}

TestCases colour_cases(const std::vector<std::string>& settings) {
  return [=] {
    CaseList cases;
    for (const std::string& setting : settings) {
      for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
        cases.push_back(noise_case(setting, {Shape::image(dtype, 131, 9, 3)}));
        cases.push_back(
            noise_case(setting, {Shape::image(dtype, 33, 2, 4)}, {.alpha = Alpha::straight}));
      }
      cases.push_back(noise_case(setting, {Shape::image(DType::f32, 1, 7, 4)},
                                 {.alpha = Alpha::premultiplied, .colour = {.is_linear = true}}));
    }
    return cases;
  };
}

/// Settings are checked as the step is planned.
Operation grading(Operation declared, Function (*body)(const Request&)) {
  declared.effects = each_colour(Numbers::toned);
  declared.layout = [body](const Request& request) {
    body(request);
    return request.layout();
  };
  return pointwise(std::move(declared), body);
}

}  // namespace
}  // namespace tone

Operation white_balance() {
  using namespace tone;
  return grading(
      {.name = "white_balance",
       .title = "White balance",
       .summary = "Scales the light of red, green and blue so that a neutral colour becomes grey, "
                  "and then warms or tints the picture.",
       .parameters = {grid("neutral").help("The red, green and blue of something that should be "
                                           "grey, from 0 to 1."),
                      real("temperature", 0)
                          .range(-4, 4)
                          .slider(-1.5, 1.5)
                          .unit("EV")
                          .help("How many stops red gains on blue. Above 0 is warmer."),
                      real("tint", 0).range(-4, 4).slider(-1, 1).help(
                          "Above 0 is towards magenta, and below towards green.")},
       .cases = colour_cases({"neutral=0.6 0.5 0.3", "temperature=0.7,tint=-0.3"})},
      balance_of);
}

Operation curves() {
  using namespace tone;
  return grading(
      {.name = "curves",
       .title = "Curves",
       .summary = "Takes each colour through a smooth curve, which never overshoots its points. "
                  "Integers count as 0..1.",
       .parameters = {grid("points", "0 0;0.25 0.2;0.75 0.8;1 1")
                          .help(
                              "Up to 12 rows of a value and what it becomes. Beyond the first and "
                              "the last, the curve is level."),
                      choice("channel", {"all", "red", "green", "blue"})
                          .help("The colours that it changes.")},
       .cases = tone_cases({"", "points=0.1 1;0.3 0.2;0.35 0.9;0.9 0"}) +
                colour_cases({"channel=green"})},
      curve_of);
}

Operation saturation() {
  using namespace tone;
  return grading({.name = "saturation",
                  .title = "Saturation",
                  .summary = "Moves colours away from the grey of their luma, or towards it.",
                  .parameters = {real("amount", 1.3)
                                     .range(0, 10)
                                     .slider(0, 3)
                                     .help("0 gives grey, and 1 changes nothing.")},
                  .cases = colour_cases({"amount=0", "amount=1.8"})},
                 saturation_of);
}

Operation shadows() {
  using namespace tone;
  return grading(
      {.name = "shadows",
       .title = "Shadows and highlights",
       .summary = "Brightens or darkens the dark and the light tones apart. Black, white and hues "
                  "stay as they are.",
       .parameters =
           {real("shadows", 0.4).range(-1, 1).help("Above 0 lifts the shadows."),
            real("highlights", -0.3).range(-1, 1).help("Below 0 brings the highlights down.")},
       .cases = colour_cases({"", "shadows=-1,highlights=1"})},
      shadows_of);
}

}  // namespace warplight::ops
