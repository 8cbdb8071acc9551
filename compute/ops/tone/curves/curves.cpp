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

void run_levels(Call& call) {
  const float black = call.arguments().single("black");
  const float span = call.arguments().single("white") - black;
  // While a slider passes the other, the curve is a step.
  const float gain = std::isfinite(1 / span) ? 1 / span : std::numeric_limits<float>::max();
  apply(call, "levels", pointwise_of(call), Levels{{}, black, gain, 0, 1, exponent_of(call)});
}

void run_exposure(Call& call) {
  Levels line;
  line.gain = gain_of(call);
  apply(call, "exposure", pointwise_of(call), line);
}

void run_gamma(Call& call) {
  Levels curve;
  curve.exponent = exponent_of(call);
  apply(call, "gamma", pointwise_of(call), curve);
}

void run_tonemap(Call& call) {
  apply(call, "tonemap", pointwise_of(call),
        ToneMap{{},
                call.arguments().choice<ToneCurve>("method"),
                gain_of(call),
                call.facts().is_encoded()});
}

}  // namespace
}  // namespace tone

Operation levels() {
  using namespace tone;
  return {
      .name = "levels",
      .title = "Levels",
      .summary =
          "Stretches the range from black to white over 0..1, cuts off the rest, and "
          "applies a gamma.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::toned),
      .parameters = {level_parameter("black", 0.1,
                                     "The value that becomes 0; integers count as 0..1."),
                     level_parameter("white", 0.9, "The value that becomes 1."),
                     gamma_parameter(1)},
      .flops = samples_of,
      .cases =
          [] {
            return tone_cases({"black=0.1", "black=1.1,white=-0.1,gamma=1.7"});
          },
      .variants = pointwise_variants(run_levels),
  };
}

Operation exposure() {
  using namespace tone;
  return {
      .name = "exposure",
      .title = "Exposure",
      .summary =
          "Multiplies the stored colours by 2^stops. Convert to linear first to scale light "
          "as a camera would.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::toned),
      .parameters = {stops_parameter(1)},
      .flops = samples_of,
      .cases =
          [] {
            return tone_cases({"stops=1", "stops=-2.3"});
          },
      .variants = pointwise_variants(run_exposure),
  };
}

Operation gamma() {
  using namespace tone;
  return {
      .name = "gamma",
      .title = "Gamma",
      .summary = "Raises the colours to the power 1/gamma. Negative values keep their sign.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::toned),
      .parameters = {gamma_parameter(2.2)},
      .flops = samples_of,
      .cases =
          [] {
            return tone_cases({"gamma=2.2", "gamma=0.3"});
          },
      .variants = pointwise_variants(run_gamma),
  };
}

Operation tonemap() {
  using namespace tone;
  return {
      .name = "tonemap",
      .title = "Tone map",
      .summary =
          "Fits light of any brightness into 0..1, colour by colour. An sRGB image is "
          "decoded first, and encoded again.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::toned),
      .parameters = {choice("method", {"aces", "reinhard"})
                         .help("Narkowicz's fit of the ACES film curve, or x / (1 + x)."),
                     stops_parameter(0)},
      .flops = samples_of,
      .cases =
          [] {
            return tone_cases({"method=aces", "method=reinhard,stops=3"}) +
                   TestCases{noise_case("stops=4", {Shape::image(DType::f32, 33, 9, 3)},
                                        {.colour = {.is_linear = true}})};
          },
      .variants = pointwise_variants(run_tonemap),
  };
}

}  // namespace warplight::ops
