#include "compute/ops/frequency/bandpass/cells.hpp"
#include "compute/ops/frequency/fourier/fourier.hpp"

namespace warplight::ops {
namespace frequency {
namespace {

std::vector<Layout> bandpass_layout(const Request& request) {
  Layout layout = request.layout();
  if (request.arguments().boolean("keep_mean")) return {layout};
  layout.shape.dtype = DType::f32;
  layout.facts.role = Role::measurement;
  layout.facts.colour.profile = nullptr;
  if (layout.facts.alpha != Alpha::none) --layout.shape.channels;
  layout.facts.alpha = Alpha::none;
  return {layout};
}

void bandpass_exactly(Call& call) {
  const ConstView in = call.in();
  const View out = call.out();
  const Arguments& given = call.arguments();
  const auto gain = [&](int x, int y) {
    if (x == 0 && y == 0) return given.boolean("keep_mean") ? 1.0 : 0.0;
    const double frequency = std::hypot(std::remainder(x, in.width) / in.width,
                                        std::remainder(y, in.height) / in.height);
    const auto below = [&](double cut) {
      return 1 / (1 + std::pow(frequency / cut, 2 * given.integer("order")));
    };
    return (given.real("low") > 0 ? 1 - below(given.real("low")) : 1) *
           (given.real("high") > 0 ? below(given.real("high")) : 1);
  };
  for (int c = 0; c < out.channels; ++c) {
    ExactGrid grid = filled_grid_of(in, c);
    const int cells = static_cast<int>(grid.size());
    if (c < colour_channels(call.layout())) {
      grid = transform_exactly(grid, in.width, -1);
      for (int i = 0; i < cells; ++i) grid[i] *= gain(i % in.width, i / in.width) / cells;
      grid = transform_exactly(grid, in.width, 1);
    }
    for (int i = 0; i < cells; ++i) {
      const auto sample = in.at<float>(i % in.width, i / in.width, c);
      out.set(i % in.width, i / in.width, c, is_data(sample) ? grid[i].real() : sample);
    }
  }
}

void run_bandpass(Call& call) {
  const ConstView in = call.in();
  const Arguments& given = call.arguments();
  Fourier fourier(call, DType::f32, in.height, in.width,
                  {FftKind::real_to_half, FftKind::half_to_real});
  const View plane = fourier.real_grid();
  const View half = fourier.half_spectrum();
  const PassBand band{{half},
                      1 / static_cast<float>(in.width),
                      1 / static_cast<float>(in.height),
                      given.single("low"),
                      given.single("high"),
                      given.integer("order"),
                      given.boolean("keep_mean")};
  const int colours = colour_channels(call.layout());
  for (int c = 0; c < colours; ++c) {
    call.progress(1.0 * c / colours);
    fourier.transform_channel(in, c, plane, half);
    fourier.compute(band, half.bytes());
    fourier.transform(FftKind::half_to_real, half, plane);
    fourier.compute(PutChannel{{call.out()}, in, c, plane}, plane.bytes());
  }
  if (band.keeps_mean) keep_alpha(call, fourier);
}

Parameter cut_off_parameter(std::string name, double initial, double slider_end, std::string help) {
  return real(std::move(name), initial)
      .range(0, 1)
      .slider(0, slider_end)
      .unit("cycles/px")
      .help(std::move(help));
}

}  // namespace
}  // namespace frequency

Operation bandpass() {
  using namespace frequency;
  return {
      .name = "bandpass",
      .title = "Band-pass filter",
      .summary =
          "Keeps the detail between two frequencies, with Butterworth edges that pass half "
          "at each. The image is taken to repeat. No-data counts as the mean, and stays where it "
          "is.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::measured),
      .parameters =
          {cut_off_parameter("low", 0.01, 0.1, "Slower changes are removed; 0 keeps them all."),
           cut_off_parameter("high", 0.15, 0.5, "Faster changes are removed; 0 keeps them all."),
           integer("order", 2).range(1, 8).help("Higher makes steeper edges, which ring more."),
           boolean("keep_mean", true)
               .help("Keeps the mean, the type and alpha. Otherwise the result is signed: f32 in "
                     "stored values, without alpha.")},
      .layout = bandpass_layout,
      .flops =
          [](const Request& request) {
            return colour_channels(request.layout()) *
                   fft_flops(1.0 * request.shape().rows * request.shape().cols);
          },
      .reference = bandpass_exactly,
      .cases =
          frequency_cases({"low=0.01", "low=0,high=0.3,order=5", "low=0.1,high=0,keep_mean=false"}),
      .variants =
          fourier_variants(run_bandpass, "OpenCV's real transforms on all cores.",
                           "cuFFT's real transforms; the filter is computed where it is used."),
  };
}

}  // namespace warplight::ops
