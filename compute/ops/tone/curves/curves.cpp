// The operations that put every colour through one curve.

#include "compute/ops/tone/curves/functions.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace tone {
namespace {

Parameter gamma_parameter(double initial) {
  return real("gamma", initial)
      .range(0.1, 10)
      .slider(0.2, 5)
      .logarithmic()
      .help("Values are raised to the power 1/gamma, so more than 1 brightens the middle tones.");
}

Parameter stops_parameter(double initial) {
  return real("stops", initial)
      .range(-64, 64)
      .slider(-5, 5)
      .unit("EV")
      .help("Each stop doubles the values.");
}

Parameter level_parameter(std::string name, double initial, std::string help) {
  return real(std::move(name), initial).range(-1e30, 1e30).slider(0, 1).help(std::move(help));
}

float exponent_of(const Request& request) { return 1 / request.arguments().single("gamma"); }
float gain_of(const Request& request) { return std::exp2(request.arguments().single("stops")); }

Function levels_of(const Request& request) {
  const float black = request.arguments().single("black");
  const float span = request.arguments().single("white") - black;
  // While a slider passes the other, the curve is a step.
  const float gain = std::isfinite(1 / span) ? 1 / span : std::numeric_limits<float>::max();
  return Levels{{}, black, gain, 0, 1, exponent_of(request)};
}

Function exposure_of(const Request& request) { return Levels{.gain = gain_of(request)}; }
Function gamma_of(const Request& request) { return Levels{.exponent = exponent_of(request)}; }

Function tonemap_of(const Request& request) {
  return ToneMap{{},
                 request.arguments().choice<ToneCurve>("method"),
                 gain_of(request),
                 request.facts().is_encoded()};
}

}  // namespace
}  // namespace tone

Operation levels() {
  using namespace tone;
  return pointwise(
      {
          .name = "levels",
          .title = "Levels",
          .summary = "Stretches the range from black to white over 0..1, cuts off the rest, and "
                     "applies a gamma.",
          .effects = each_channel(Numbers::toned),
          .parameters = {level_parameter("black", 0.1,
                                         "The value that becomes 0; integers count as 0..1."),
                         level_parameter("white", 0.9, "The value that becomes 1."),
                         gamma_parameter(1)},
      },
      levels_of, {"black=0.1", "black=1.1,white=-0.1,gamma=1.7"});
}

Operation exposure() {
  using namespace tone;
  return pointwise(
      {
          .name = "exposure",
          .title = "Exposure",
          .summary =
              "Multiplies the stored colours by 2^stops. Convert to linear first to scale light "
              "as a camera would.",
          .effects = each_channel(Numbers::toned),
          .parameters = {stops_parameter(1)},
      },
      exposure_of, {"stops=1", "stops=-2.3"});
}

Operation gamma() {
  using namespace tone;
  return pointwise(
      {
          .name = "gamma",
          .title = "Gamma",
          .summary = "Raises the colours to the power 1/gamma. Negative values keep their sign.",
          .effects = each_channel(Numbers::toned),
          .parameters = {gamma_parameter(2.2)},
      },
      gamma_of, {"gamma=2.2", "gamma=0.3"});
}

Operation tonemap() {
  using namespace tone;
  return pointwise(
      {
          .name = "tonemap",
          .title = "Tone map",
          .summary = "Fits light of any brightness into 0..1, colour by colour. An sRGB image is "
                     "decoded first, and encoded again.",
          .effects = each_pixel(Numbers::toned),
          .parameters = {choice("method", {"aces", "reinhard"})
                             .help("Narkowicz's fit of the ACES film curve, or x / (1 + x)."),
                         stops_parameter(0)},
          .cases = tone_cases({"method=aces", "method=reinhard,stops=3"}) +
                   TestCases{noise_case("stops=4", {Shape::image(DType::f32, 33, 9, 3)},
                                        {.colour = {.is_linear = true}})},
      },
      tonemap_of);
}

}  // namespace warplight::ops
