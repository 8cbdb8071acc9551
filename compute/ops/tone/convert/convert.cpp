#include "compute/ops/measure/objects/objects.hpp"
#include "compute/ops/tone/convert/profile.hpp"
#include "compute/ops/tone/curves/functions.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace tone {
namespace {

constexpr std::array kTargetTypes = {DType::f32, DType::u8,  DType::u16,
                                     DType::f64, DType::c64, DType::c128};

enum class TargetSpace : std::uint8_t { same, srgb, linear };

std::vector<Parameter> conversion_parameters() {
  std::vector<std::string> types;
  types.reserve(kTargetTypes.size() + 1);
  for (const DType dtype : kTargetTypes) types.emplace_back(name_of(dtype));
  types.emplace_back("same");
  return {choice("dtype", types)
              .help("The result's type. u8 and u16 hold 0..1 and make an image; f64, c64 and c128 "
                    "make a matrix."),
          choice("space", {"same", "srgb", "linear"})
              .help("Encodes for a screen, or decodes to linear light. Either takes a colour "
                    "profile to sRGB's colours. Measurements count as linear.")};
}

std::vector<Layout> converted_layout(const Request& request) {
  const Shape& shape = request.shape();
  const auto chosen = request.arguments().integer<std::size_t>("dtype");
  const DType dtype = chosen < kTargetTypes.size() ? kTargetTypes[chosen] : shape.dtype;
  const auto space = request.arguments().choice<TargetSpace>("space");
  if (is_complex(shape.dtype) && !is_complex(dtype)) {
    throw Error("{} cannot hold complex numbers; add an abs or real step before it",
                name_of(dtype));
  }
  const bool is_image =
      dtype == DType::u8 || dtype == DType::u16 ||
      (dtype == DType::f32 && (shape.kind == Kind::image || space != TargetSpace::same));
  if (!is_image) {
    if (space != TargetSpace::same)
      throw Error("space= is for images; choose dtype=u8, u16 or f32");
    if (shape.channels > 1) {
      throw Error("only a matrix can be {}; add a grayscale or channel step before it",
                  name_of(dtype));
    }
  }
  Facts facts = request.facts();
  if (!is_image) {
    if (facts.role == Role::picture || is_complex(dtype)) facts.role = Role::measurement;
    facts.alpha = Alpha::none;
    return {{Shape::matrix(dtype, shape.rows, shape.cols), facts}};
  }
  if (shape.kind != Kind::image) facts = {.role = facts.role};
  if (space != TargetSpace::same) {
    const bool to_linear = space == TargetSpace::linear;
    if (colours_of(facts.colour.profile) == 3 && colour_channels(request.layout()) > 3) {
      throw Error("its colour profile is for 3 channels, but it has {}; leave out space=",
                  shape.channels);
    }
    facts.colour.profile = nullptr;
    facts.role = Role::picture;
    facts.colour.is_linear = to_linear;
  }
  return {{Shape::image(dtype, shape.cols, shape.rows, shape.channels), facts}};
}

/// Labels have no white, and scaling them to one would merge them.
void convert_labels(Call& call) {
  const DType dtype = call.out().dtype;
  const double most = is_integer(dtype) && dtype != DType::i32 ? full_scale(dtype)
                      : dtype == DType::f32                    ? 0x1p24
                                                               : INFINITY;
  const ObjectNumbers numbers = scan_objects(call);
  if (numbers.most > most || numbers.least < (is_integer(dtype) ? 0 : -most)) {
    throw Error("{} cannot hold labels from {} to {}; choose a wider type, or threshold for a mask",
                name_of(dtype), numbers.least, numbers.most);
  }
  dispatcher_of(call).convert(call.in(), call.out());
}

Transfer transfer_of(const Request& request) {
  const bool was_srgb = request.facts().is_encoded();
  const auto space = request.arguments().choice<TargetSpace>("space");
  return {{}, was_srgb && space == TargetSpace::linear, !was_srgb && space == TargetSpace::srgb};
}

std::optional<Function> conversion_function(const Request& request) {
  const bool keeps_space = request.arguments().choice<TargetSpace>("space") == TargetSpace::same;
  if (request.facts().is_labels() || (!keeps_space && request.facts().colour.profile))
    return std::nullopt;
  return transfer_of(request);
}

void run_convert(Call& call) {
  const Layout target = converted_layout(call).front();
  if (target.facts.is_labels()) return convert_labels(call);
  const Dispatcher dispatcher = dispatcher_of(call);
  const Shape floats = Shape::image(DType::f32, call.in().width, call.in().height, 1);
  Operand in = operand_of(call);
  View out = call.out();
  Storage between;
  if (call.shape().kind == Kind::matrix) {
    if (target.shape.kind == Kind::matrix) return dispatcher.convert(call.in(), call.out());
    between = call.temporary(floats);
    dispatcher.convert(call.in(), between.view());
    in.image = between.view();
  } else if (target.shape.kind == Kind::matrix) {
    between = call.temporary(floats);
    out = between.view();
    in.alpha = Alpha::none;
  }

  const auto space = call.arguments().choice<TargetSpace>("space");
  if (const auto table = space == TargetSpace::same ? nullptr : profile_table(call)) {
    return leave_profile(call, *table, call.out(), space == TargetSpace::srgb);
  }
  map_samples(call, "convert samples", in, out, transfer_of(call));
  if (target.shape.kind == Kind::matrix) dispatcher.convert(out, call.out());
}

Operation conversion_of(Port input, TestCases cases) {
  return {
      .name = "convert",
      .title = "Convert",
      .summary =
          "Changes the type of an image or a matrix, or goes between sRGB and linear light. "
          "White stays white: 255, 65535 and 1 stand for each other. Labels keep their numbers.",
      .inputs = {std::move(input)},
      .effects = each_channel(Numbers::stated),
      .parameters = conversion_parameters(),
      .layout = converted_layout,
      .cases = std::move(cases),
      .variants = cpu_and_gpu(run_convert, kCpuIdea, "tuned", kGpuIdea),
      .fusion = fusion_of(conversion_function),
  };
}

}  // namespace
}  // namespace tone

Operation convert_image() {
  return tone::conversion_of(pixel_input(), [] {
    return (tone::tone_cases({"dtype=u8", "dtype=u16,space=linear", "dtype=f32"}) +
            TestCases{noise_case("dtype=u16,space=srgb", {Shape::image(DType::f32, 33, 9, 3)},
                                 {.colour = {.is_linear = true}}),
                      noise_case("dtype=u16,space=linear", {Shape::image(DType::u8, 33, 9, 4)},
                                 {.alpha = Alpha::straight,
                                  .colour = {.profile = make_profile(kSrgbPrimaries, 1.8, 3)}}),
                      noise_case("dtype=c64", {Shape::image(DType::u8, 33, 9, 1)})})();
  });
}

Operation convert_matrix() {
  return tone::conversion_of(
      matrix_input({DType::i32, DType::f32, DType::f64, DType::c64, DType::c128}),
      matrix_cases({"dtype=f32", "dtype=f64", "dtype=u8"}) +
          matrix_cases({"dtype=c64"}, 1, {DType::f32, DType::c128}));
}

}  // namespace warplight::ops
