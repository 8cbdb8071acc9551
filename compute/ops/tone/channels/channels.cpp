// The operations that make one channel from several.

#include "compute/ops/tone/channels/channels.hpp"

#include "compute/core/facts/luma.hpp"
#include "compute/core/limits.hpp"
#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/tone/channels/kernels.hpp"
#include "compute/ops/tone/convert/profile.hpp"

namespace warplight::ops {
namespace tone {
namespace {

enum class Luma : std::uint8_t { rec709, rec601, mean };

template <class T, int Channels>
void mix_on_cpu(const Mix& mix) {
  for_each_row(mix.in.image, [mix](int y) {
    const Mix own = mix;  // No store in the loop can change a copy.
    const T* from = own.in.image.row<T>(y);
    T* to = own.out.row<T>(y);
    for (int x = 0; x < own.out.width; ++x, from += Channels) {
      float sum = 0;
      for (int c = 0; c < Channels; ++c) {
        const bool counts = std::is_integral_v<T> || own.weights[c] != 0;
        // Fused on every processor, so that the sum rounds as it does on the GPU.
        sum = std::fma(own.weights[c], counts ? static_cast<float>(from[c]) : 0, sum);
      }
      const float alpha = static_cast<float>(from[Channels - 1]) * (1 / full_scale(kDTypeOf<T>));
      to[x] = to_pixel<T>(own.over_black ? sum * alpha : sum);
    }
  });
}

void run_mix(Call& call, const Mix& mix) {
  if (launched<launch_mix>(call, mix, std::nullopt)) return;
  call.phase("mix channels");
  with_pixel_type(mix.out.dtype, [&]<class T>(T) {
    with_channel_count(mix.in.image.channels, [&](auto channels) { mix_on_cpu<T, channels>(mix); });
  });
}

Mix luma_mix(const Call& call, const View& out, Luma luma, bool over_black) {
  const Operand in{call.in(), call.facts().alpha};
  Mix mix{in, out, {}, over_black && in.alpha == Alpha::straight};
  if (in.colours() < 3 || luma == Luma::mean) {
    std::fill_n(mix.weights, in.colours(), 1 / static_cast<float>(in.colours()));
  } else {
    std::ranges::copy(luma == Luma::rec709 ? std::array{kRedLuma, kGreenLuma, kBlueLuma}
                                           : std::array{0.299F, 0.587F, 0.114F},
                      mix.weights);
  }
  return mix;
}

void run_grayscale(Call& call) {
  Mix mix = luma_mix(call, call.out(), call.arguments().choice<Luma>("weights"), true);
  // One channel cannot keep a profile of three, and the weights are those of sRGB's colours.
  Storage srgb;
  if (const auto table = mix.in.colours() > 1 ? profile_table(call) : nullptr) {
    srgb = call.temporary(call.shape());
    leave_profile(call, *table, srgb.view(), call.facts().is_encoded());
    mix.in.image = srgb.view();
  }
  run_mix(call, mix);
}

void run_channel(Call& call) {
  const ChannelCopy copy{call.in(), call.out(), call.arguments().integer("index"), 0, 1};
  if (call.shape().channels > kKernelChannels) return dispatcher_of(call).copy_channels(copy);
  Mix mix{{copy.from}, copy.to, {}, false};
  mix.weights[copy.first_from] = 1;
  run_mix(call, mix);
}

std::vector<Layout> channel_layout(const Request& request) {
  const int index = request.arguments().integer("index");
  if (index >= request.shape().channels) {
    throw Error("a {} has no channel {}; they count from 0", describe(request.shape()), index);
  }
  Layout layout = gray_layout(request);
  // Alpha is a share, not light, and must not be encoded as light is.
  if (index >= colour_channels(request.layout())) layout.facts.colour = {};
  if (const Names& names = request.facts().channel_names)
    layout.facts.channel_names = std::make_shared<std::vector<std::string>>(1, names->at(index));
  return {layout};
}

std::vector<Variant> mixing_variants(void (*run)(Call&)) {
  return cpu_and_gpu(run, "A vectorised loop on all cores.", "tuned",
                     "Each thread loads four pixels at once, and sums their channels.");
}

}  // namespace

ConstStorage brightness_of(Call& call, bool over_black) {
  if (call.shape().channels == 1) return call.input_data();
  const Storage gray = call.temporary(gray_layout(call).shape);
  run_mix(call, luma_mix(call, gray.view(), Luma::rec709, over_black));
  return ConstStorage(gray);
}

bool has_cut_brightness(Call& call, const Cut& cut) {
  return call.shape().channels > 1 &&
         launched<launch_mix>(call, luma_mix(call, call.out(), Luma::rec709, true), cut);
}

Layout gray_layout(const Request& request) {
  Layout layout{request.shape(),
                {.role = request.facts().role, .colour = {request.facts().colour.is_linear}}};
  layout.shape.channels = 1;
  // A profile for three colours does not describe one.
  if (colour_channels(request.layout()) == 1) {
    layout.facts.colour.profile = request.facts().colour.profile;
  }
  return layout;
}

}  // namespace tone

Operation grayscale() {
  using namespace tone;
  return {
      .name = "grayscale",
      .title = "Grayscale",
      .summary =
          "Makes one channel, a weighted sum of the colours, once any profile has taken them to "
          "sRGB. Whatever is transparent becomes black.",
      .inputs = {pixel_input()},
      .effects = each_pixel(Numbers::picked),
      .parameters = {choice("weights", {"rec709", "rec601", "mean"})
                         .help("The luma of sRGB (0.2126, 0.7152, 0.0722), that of JPEG and OpenCV "
                               "(0.299, 0.587, 0.114), or equal shares.")},
      .layout = gray_layout,
      .flops = [](const Request& request) { return 2 * samples_of(request); },
      .tolerance = kExact,
      .cases = image_cases({"weights=rec709", "weights=mean"}),
      .variants = mixing_variants(run_grayscale),
  };
}

Operation channel() {
  using namespace tone;
  Port image = pixel_input();
  image.takes_any_channels = true;
  return {
      .name = "channel",
      .title = "Pick a channel",
      .summary = "Keeps one channel of an image, as it is stored.",
      .inputs = {image},
      .effects = each_pixel(Numbers::picked),
      .parameters = {integer("index", 0)
                         .range(0, limits::kMaxChannels - 1)
                         .slider(0, 3)
                         .help("Which one, from 0: red, green, blue and alpha in a colour image.")},
      .layout = channel_layout,
      .tolerance = kExact,
      .cases = image_cases({"index=0"}) +
               TestCases{noise_case("index=1", {Shape::image(DType::f32, 33, 9, 2)}),
                         noise_case("index=2", {Shape::image(DType::u8, 131, 9, 3)}),
                         noise_case("index=5", {Shape::image(DType::u16, 33, 9, 7)}),
                         noise_case("index=3", {Shape::image(DType::u16, 33, 9, 4)})},
      .variants = mixing_variants(run_channel),
  };
}

}  // namespace warplight::ops
