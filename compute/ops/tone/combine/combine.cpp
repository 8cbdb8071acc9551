// The operations that make one image from two, sample by sample.

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/tone/combine/functions.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace tone {
namespace {

constexpr const char* kPairingRules =
    " The result has the wider of the two types, and the first image's alpha. A second image with "
    "one colour applies to every colour.";

std::vector<Layout> combined_layout(const Request& request) {
  Layout layout = request.layout();
  if (request.input_count() == 1) return {layout};
  const Shape& other = request.shape(1);
  if (other.width() != layout.shape.width() || other.height() != layout.shape.height()) {
    throw Error("the images are {} and {}; add a resize or crop step to make them the same size",
                size_text(layout.shape), size_text(other));
  }
  const int colours = colour_channels(request.layout(1));
  if (colours != 1 && colours != colour_channels(layout)) {
    throw Error(
        "the second image has {} colours, but the first has {}; add a grayscale or channel step "
        "for the second, or swap them",
        colours, colour_channels(layout));
  }
  layout.shape.dtype = std::max(layout.shape.dtype, other.dtype);
  return {layout};
}

/// Returns false where OpenCV would give something else, as it does for a division by zero.
bool combine_with_opencv(const Call& call, Operator what) {
  const ConstView in = call.in();
  const ConstView other = call.in(1);
  if (what == Operator::divide || operand_of(call).has_alpha() || operand_of(call, 1).has_alpha() ||
      in.dtype != other.dtype || in.channels != other.channels) {
    return false;
  }
  for_each_band(in.height, in.row_samples(), [&](int first, int end) {
    const auto band = [&](const ConstView& image) {
      return as_mat(image.band(first, end - first));
    };
    if (what == Operator::add) return cv::add(band(in), band(other), band(call.out()));
    if (what == Operator::subtract) return cv::subtract(band(in), band(other), band(call.out()));
    cv::multiply(band(in), band(other), band(call.out()), unit_of(in.dtype));
  });
  return true;
}

template <Operator What>
Function arithmetic_function(const Request& request) {
  return Operate<What == Operator::divide>{{}, What, request.arguments().single("value")};
}

template <Operator What>
void run_arithmetic(Call& call) {
  if (call.input_count() > 1 && call.device() == nullptr && combine_with_opencv(call, What)) return;
  map_samples(call, "arithmetic", operand_of(call), call.out(), arithmetic_function<What>(call),
              operand_of(call, 1));
}

Function blend_of(const Request& request) {
  return Blend{{},
               request.arguments().choice<BlendMode>("mode"),
               request.arguments().single("opacity"),
               request.facts(1).alpha == Alpha::premultiplied};
}

TestCases pair_cases(const std::vector<std::string>& settings) {
  const auto image = [](DType dtype, int channels) {
    return Shape::image(dtype, 150, 7, channels);
  };
  return tone_cases(settings, 2) +
         TestCases{noise_case(settings[0], {image(DType::u8, 3), image(DType::u16, 1)}),
                   noise_case(settings[0], {image(DType::f32, 2), image(DType::u8, 2)}),
                   noise_case(settings[0], {image(DType::u8, 4), image(DType::f32, 2)},
                              {.alpha = Alpha::straight})};
}

template <Operator What>
Operation arithmetic_of(const char* name, const char* title, const std::string& summary,
                        double initial) {
  const bool is_sum = What == Operator::add || What == Operator::subtract;
  return {
      .name = name,
      .title = title,
      .summary = summary + " Integers count as 0..1, and saturate." + kPairingRules,
      .inputs = {pixel_input(), optional(pixel_input())},
      .effects = each_channel(Numbers::toned),
      .parameters = {real("value", initial)
                         .not_with("with", {})
                         .range(-1e30, 1e30)
                         .slider(is_sum ? -1 : 0, is_sum ? 1 : 4)
                         .help("The number that is used where there is no second input.")},
      .layout = combined_layout,
      .flops = samples_of,
      .cases = pair_cases({""}) + tone_cases({"value=0.3"}),
      .variants = cpu_and_gpu(
          run_arithmetic<What>, "OpenCV or a vectorised loop, on all cores.", "tuned",
          "Each thread loads four pixels of each image at once, and works on them in registers."),
      // OpenCV rounds a product of 16-bit numbers in a way of its own.
      .fusion = fusion_of([](const Request& request) {
        const bool differs = What == Operator::multiply && request.input_count() > 1 &&
                             request.shape().dtype == DType::u16;
        return differs ? std::nullopt : std::optional(arithmetic_function<What>(request));
      }),
  };
}

}  // namespace
}  // namespace tone

Operation add_images() {
  return tone::arithmetic_of<tone::Operator::add>("add", "Add", "Adds an image or a number.", 0.2);
}

Operation subtract_images() {
  return tone::arithmetic_of<tone::Operator::subtract>("subtract", "Subtract",
                                                       "Subtracts an image or a number.", 0.2);
}

Operation multiply_images() {
  return tone::arithmetic_of<tone::Operator::multiply>("multiply", "Multiply",
                                                       "Multiplies by an image or a number.", 2);
}

Operation divide_images() {
  return tone::arithmetic_of<tone::Operator::divide>("divide", "Divide",
                                                     "Divides by an image or a number.", 2);
}

Operation blend() {
  using namespace tone;
  const std::vector<std::string> modes = {"normal", "multiply", "screen",    "overlay",
                                          "darken", "lighten",  "difference"};
  std::vector<std::string> settings = modes;
  for (std::string& setting : settings) setting.insert(0, "opacity=0.7,mode=");
  return pointwise(
      {
          .name = "blend",
          .title = "Blend",
          .summary =
              std::string("Lays a second image over the first, as far as its alpha covers it.") +
              kPairingRules,
          .inputs = {pixel_input(), pixel_input()},
          .effects = each_channel(Numbers::toned),
          .parameters =
              {real("opacity", 0.5).range(0, 1).help("How much of the second image shows."),
               choice("mode", modes).help("How the colours mix, as in CSS and image editors.")},
          .layout = combined_layout,
          .flops = [](const Request& request) { return 6 * samples_of(request); },
          .cases = pair_cases(settings),
      },
      blend_of);
}

}  // namespace warplight::ops
