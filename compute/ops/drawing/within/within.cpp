#include "compute/core/text/text.hpp"
#include "compute/ops/drawing/drawing.hpp"
#include "compute/ops/drawing/within/kernels.hpp"

namespace warplight::ops {
namespace {

enum class Outside : std::uint8_t { before, zero, nan };

/// What was there before is no mask, label or measurement of what the step found, so those get
/// zero.
Outside outside_of(const Request& request) {
  const auto asked = request.arguments().choice<Outside>("outside");
  if (asked != Outside::before) return asked;
  if (!request.has_input(2)) {
    throw UsageError("there is no step before it to limit; put it after one, or set outside=zero");
  }
  const Role role = request.facts().role;
  return role == request.facts(2).role || role == Role::picture ? asked : Outside::zero;
}

bool is_soft(const Request& request) {
  return !is_categorical(request.facts().role) &&
         (request.arguments().boolean("soft") || request.arguments().real("feather") > 0);
}

Layout limited_layout(const Request& request) {
  if (!request.has_input(1))
    throw UsageError("it needs an area: paint one, or name a mask in with=");
  Layout layout = request.layout();
  const Shape& mask = request.shape(1);
  if (!mask.has_grid_of(layout.shape) || mask.channels > 1) {
    throw Error("the mask must be one channel of {}×{}, not a {}", layout.shape.cols,
                layout.shape.rows, describe(mask));
  }
  const Outside outside = outside_of(request);
  if (outside == Outside::nan && is_integer(layout.shape.dtype) &&
      !is_categorical(layout.facts.role))
    layout.shape.dtype = DType::f32;
  if (outside != Outside::before) return layout;
  const Layout& before = request.layout(2);
  if (!before.shape.has_grid_of(layout.shape)) {
    throw Error(
        "the step before it changes the size, from {} to {}; crop instead, or set outside=zero",
        size_text(before.shape), size_text(layout.shape));
  }
  const int colours = colour_channels(layout);
  if (colours != colour_channels(before) && colours != 1 && colour_channels(before) != 1)
    throw Error("the step before it changes the channels; set outside=zero");
  if (colours < colour_channels(before)) {
    layout = {before.shape.with_dtype(layout.shape.dtype), before.facts};
    layout.facts.role = request.facts().role;
  }
  return layout;
}

void mix(Call& call) {
  const Layout layout = limited_layout(call);
  const bool has_white = !is_categorical(layout.facts.role);
  const double white = full_scale(layout.shape.dtype);
  const auto layer_of = [&](int input) {
    const bool is_scaled = has_white && call.facts(input).role == Role::picture;
    return Layer{call.in(input), colour_channels(call.layout(input)),
                 is_scaled || layout.facts.role == Role::mask
                     ? white / full_scale(call.shape(input).dtype)
                     : 1,
                 white};
  };
  const Outside outside = outside_of(call);
  const Layer flat{{.channels = 0}, 0, 1, outside == Outside::nan && has_white ? NAN : 0.0};
  const View out = call.out();
  dispatcher_of(call).grid(
      {"mix"}, out.width, out.height,
      MixLayers{layer_of(0), outside == Outside::before ? layer_of(2) : flat, call.in(1),
                is_soft(call) ? 1.0 / full_scale(call.shape(1).dtype) : 0,
                call.arguments().boolean("invert"), colour_channels(layout), out},
      10.0 * out.channels);
}

std::vector<Feed> area_feeds(const Step& step) {
  std::vector<Feed> feeds = painted_for(step, "with", {{"mask", "true"}});
  const auto feather = step.settings.find("feather");
  if (feather == step.settings.end() || !(parse_number(feather->second) > 0)) return feeds;
  if (feeds.empty())
    throw UsageError("feather softens painted marks; blur a mask, and set soft=true");
  const double sigma = std::max(parse_number(feather->second).value_or(0), 0.1);
  feeds[0].steps.push_back(parse_spec(fmt::format("gaussian:sigma={}", sigma)));
  return feeds;
}

CaseList mixing_cases() {
  CaseList cases =
      image_cases({"", "soft=true", "outside=zero,invert=true", "outside=nan,soft=true"}, 2)();
  for (TestCase& one : cases) {
    one.inputs = [pair = one.inputs] {
      std::vector<Value> inputs = pair();
      const Shape& shape = inputs[0].shape();
      const Storage mask = Storage::allocate(Shape::image(DType::u8, shape.cols, shape.rows, 1));
      set_each_sample(mask.view(), [](int x, int y, int) { return (x + 2 * y + 1) % 4 * 85.0; });
      inputs.insert(inputs.begin() + 1, Value(mask));
      return inputs;
    };
  }
  return cases;
}

}  // namespace

Operation within() {
  const Port pixels = grid_input().reaching([](const Request&) { return 0; });
  Port before = optional(pixels);
  before.name = "with.before";
  before.defaults_to_earlier_input = true;
  return {
      .name = "within",
      .title = "Limit to an area",
      .summary =
          "Limits the step before it to painted marks, or to the mask in with=. Elsewhere the "
          "image "
          "is as that step found it. To limit a measurement, put this before it, with outside=nan "
          "or zero.",
      .inputs = {pixels, under_first(optional(pixels)), before},
      .effects = each_pixel(Numbers::described),
      .parameters = {marks_parameter("The area, in place of with=."),
                     real("feather", 0)

                         .range(0, 64)
                         .unit("px")
                         .help("The σ of a blur that softens the edge of the marks."),
                     boolean("invert", false).help("Takes all but the area."),
                     boolean("soft", false)
                         .help("Takes the mask's numbers as shares, from black to white. Otherwise "
                               "all but zero is inside."),
                     choice("outside", {"before", "zero", "nan"})
                         .help("What lies outside. Where the step before made a mask, labels or a "
                               "measurement of something else, before is zero too.")},
      .feeds = area_feeds,
      .layout = limited_layout,
      .cases = mixing_cases,
      .variants = cpu_and_gpu(mix, "A loop on all cores.", "mix", "A thread mixes each pixel."),
  };
}

}  // namespace warplight::ops
