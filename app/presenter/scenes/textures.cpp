// What the texture unit does in hardware.

#include <numbers>

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

/// Scales and turns a source about a point of it, which lands in the middle of the result.
std::string view_of(render::Point centre, double zoom, double degrees, int width, int height) {
  const double c = zoom * std::cos(degrees * std::numbers::pi / 180);
  const double s = zoom * std::sin(degrees * std::numbers::pi / 180);
  return fmt::format(
      "affine:variant=texture,width={},height={},matrix={:.6g} {:.6g} {:.6g};{:.6g} {:.6g} {:.6g}",
      width, height, c, s, width / 2.0 - c * centre.x - s * centre.y, -s, c,
      height / 2.0 + s * centre.x - c * centre.y);
}

/// One pane for each value of a parameter.
void show_each(SlideContext& context, const std::string& spec, const char* key, const Value& source,
               const std::vector<std::pair<std::string, std::string>>& values_and_remarks) {
  for (int pane = 0; pane < std::ssize(values_and_remarks); ++pane) {
    const auto& [value, remark] = values_and_remarks[pane];
    PaneContent content =
        context.content_of(context.run(value, fmt::format("{},{}={}", spec, key, value), {source}));
    content.remark = remark;
    context.show(pane, std::move(content));
  }
}

bool filters_round(SlideContext& context) {
  const Value picture = context.footage("cat").picture;
  show_each(
      context,
      view_of({0.382 * picture.shape().cols, 0.373 * picture.shape().rows}, context.real("zoom"),
              context.real("degrees") + 6 * swing(context, 12), 600, 600),
      "filter", picture,
      {{"nearest", "One texel"},
       {"bilinear", "Four texels, in one fetch"},
       {"bicubic", "Sixteen texels"}});
  return context.is_steady();
}

bool mipmaps_round(SlideContext& context) {
  constexpr int kWidth = 920;
  constexpr int kHeight = 560;
  const Value board = context.input()
                          ? square_photograph(context, 256)
                          : context.make("board", "resize:width=256,filter=nearest",
                                         {context.make("squares", "identity:size=2,dtype=f32")});
  // A floor: row y of the result shows row far / (y + horizon) + shift of the source.
  const double horizon = context.real("horizon");
  const double far = 256.0 * kHeight * context.real("distance");
  const double shift = std::fmod(60 * context.seconds(), 256);
  const std::string spec = fmt::format(
      "perspective:variant=texture,border=wrap,width={},height={},matrix={} {} {:.8g};0 {} "
      "{:.8g};0 1 {:.8g}",
      kWidth, kHeight, kWidth / 2, kWidth / 2, -kWidth / 2.0 * shift, -horizon,
      far + horizon * shift, -shift);
  const render::DisplaySettings grey{.colour_map = render::ColourMap::grey};
  for (const auto& [pane, filter] : {std::pair{0, "bilinear"}, {1, "mipmap"}})
    context.show(
        pane, context.content_of(
                  context.run(filter, fmt::format("{},filter={}", spec, filter), {board}), grey));
  return context.is_steady();
}

bool borders_round(SlideContext& context) {
  show_each(context,
            view_of({128, 128}, context.real("zoom"),
                    context.real("degrees") + 10 * swing(context, 12), 440, 560),
            "border", square_photograph(context, 256),
            {{"clamp", "The edge goes on"},
             {"mirror", "The image is reflected"},
             {"wrap", "The image repeats"},
             {"zero", "A fixed colour"}});
  return context.is_steady();
}

bool weights_round(SlideContext& context) {
  constexpr int kSamples = 512;
  const double span = context.real("span");
  const double first = std::min(context.real("start"), 1 - span);
  const double zoom = kSamples / span;
  const std::string spec = fmt::format("affine:border=clamp,width={},height=1,matrix={} 0 {};0 1 0",
                                       kSamples, zoom, -(0.5 + first) * zoom);
  const Value step = context.state<Value>(matrix_of({{0, 1}}, DType::f32));
  render::LineChart blend{.x = {"position between a black texel and a white one"}, .y = {"value"}};
  render::LineChart error{.x = blend.x, .y = {"error, in 256ths", false, false, {-0.6, 0.6}}};
  for (const auto& [variant, name, role] : {std::tuple{"global", "arithmetic", &Palette::accent},
                                            {"texture", "texture unit", &Palette::gpu}}) {
    const Run run = context.run(name, fmt::format("{},variant={}", spec, variant), {step});
    const ConstView values = context.on_host(run.value());
    for (render::LineChart* chart : {&blend, &error})
      chart->curves.push_back({name, {role}, {}, false});
    for (int i = 0; i < kSamples; ++i) {
      const double position = first + (i + 0.5) / zoom;
      blend.curves.back().points.push_back({position, values.at(i, 0)});
      error.curves.back().points.push_back({position, 256 * (values.at(i, 0) - position)});
    }
    context.show(0, {blend, duration_text(run.ms), run.role()});
    if (context.gpu() == nullptr) break;
  }
  context.show(
      1, {error, "", &Palette::text,
          context.gpu() == nullptr ? "There is no GPU, so the texture unit's steps are missing."
                                   : ""});
  return context.is_steady();
}

}  // namespace

Slides textures_scene(const Card& /*card*/) {
  constexpr double kFrameMs = 16;
  const Parameter degrees = real("degrees", 10).range(-180, 180).unit("°");
  return {
      taking(Material::picture,
             {"textures/filters",
              "Textures: reading between the pixels",
              "The texture unit blends four texels for about the price of reading one. Bicubic is "
              "smoother still, but the kernel must put it together from more fetches.",
              {real("zoom", 14).range(1, 60).logarithmic(), degrees},
              columns_of({"Nearest", "Bilinear", "Bicubic"}),
              {{.round = filters_round, .rest_ms = kFrameMs}}}),
      taking(
          Material::picture,
          {"textures/mipmaps",
           "Textures: mipmaps",
           "In the distance one pixel covers many texels, and picking four of them makes patterns "
           "that are not there. A mipmap reads a smaller copy in which they are already averaged.",
           {real("distance", 2).range(0.5, 12).logarithmic(),
            real("horizon", 12).range(1, 200).logarithmic()},
           columns_of({"Bilinear", "Mipmapped"}),
           {{.round = mipmaps_round, .rest_ms = kFrameMs}}}),
      taking(Material::picture, {"textures/borders",
                                 "Textures: address modes",
                                 "A texture says what lies beyond its edge, so the kernel needs no "
                                 "test for it. All four modes take about the same time.",
                                 {real("zoom", 0.8).range(0.2, 3).logarithmic(), degrees},
                                 columns_of({"Clamp", "Mirror", "Wrap", "Border"}),
                                 {{.round = borders_round, .rest_ms = kFrameMs}}}),
      {"textures/weights",
       "Textures: the hardware's 8-bit weights",
       "The texture unit rounds a position to a 256th of a texel, so a smooth ramp becomes a "
       "staircase. That is fine for 8-bit photographs, and too coarse for measurements.",
       {real("span", 0.04).range(0.01, 1).logarithmic(), real("start", 0.4).range(0, 1)},
       columns_of({"A blend of two texels", "Its error"}),
       {{weights_round}}},
  };
}

}  // namespace warplight::presenter
