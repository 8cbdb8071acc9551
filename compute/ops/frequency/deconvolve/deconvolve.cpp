#include <opencv2/core.hpp>

#include "compute/ops/common/volumes.hpp"
#include "compute/ops/frequency/deconvolve/cells.hpp"
#include "compute/ops/frequency/fourier/fourier.hpp"

namespace warplight::ops {
namespace frequency {
namespace {

/// The PSF's size alone, which is all that there is of a Gaussian one.
ConstVolume spread_extent(const Request& request) {
  const auto side = [&](double stretch) {
    return 2 * static_cast<int>(
                   std::ceil(std::min(3 * request.arguments().real("sigma") * stretch, 1e4))) +
           1;
  };
  const bool is_given = request.input_count() > 1;
  const int planes = is_given                     ? request.shape(1).planes
                     : request.shape().planes > 1 ? side(planes_per_pixel(request))
                                                  : 1;
  return {{.width = is_given ? request.shape(1).cols : side(1),
           .height = planes * (is_given ? request.shape(1).rows : side(1))},
          planes};
}

/// Has room for the PSF's reach on both sides, is even, and has only small prime factors.
int padded_size(int size, int spread) {
  return 2 * cv::getOptimalDFTSize((size + 1) / 2 + spread / 2);
}

Shape padded_shape(const Request& request) {
  const Shape& shape = request.shape();
  const ConstVolume spread = spread_extent(request);
  return Shape::matrix(DType::f32, padded_size(shape.rows, spread.height),
                       padded_size(shape.cols, spread.width()))
      .stacked(1, shape.planes > 1 ? padded_size(shape.planes, spread.depth) : 1);
}

std::vector<Layout> deconvolved_layout(const Request& request) {
  if (request.input_count() > 1 && request.shape(1).channels > 1) {
    throw Error("the PSF must have one channel, but is a {}; add a grayscale step for it",
                describe(request.shape(1)));
  }
  return {request.layout()};
}

double iteration_flops(const Request& request) {
  return 2 * fft_flops(static_cast<double>(padded_shape(request).samples()));
}

class RichardsonLucy {
 public:
  RichardsonLucy(Call& call, const ConstVolume& spread, const Shape& padded)
      : call_(call),
        fourier_(call, DType::f32, padded.rows, padded.cols,
                 {FftKind::real_to_half, FftKind::half_to_real}, padded.planes),
        estimate_(call.temporary(Shape::matrix(DType::f32, call.shape().rows, call.shape().cols)
                                     .stacked_like(call.shape()))) {
    const float sigma = call.arguments().single("sigma");
    fourier_.compute(
        PlaceSpread{{padded_}, spread, sigma, sigma * static_cast<float>(planes_per_pixel(call))},
        0);
    fourier_.transform(FftKind::real_to_half, padded_, response_);
    const float sum = dispatcher_of(call).read(response_.row<float>(0));
    if (!(sum > 0 && std::isfinite(sum))) {
      throw Error("the PSF's values add up to {}; give one whose sum is positive", sum);
    }
    scale_ = static_cast<float>(1 / (sum * static_cast<double>(padded_.samples())));
  }

  void run() {
    const int colours = colour_channels(call_.layout());
    const int iterations = call_.arguments().integer("iterations");
    // Each convolution moves a grid eight times, and the steps between them five times in all.
    const Cost cost{21 * padded_.bytes() * iterations * colours,
                    iteration_flops(call_) * iterations * colours};
    dispatcher_of(call_).timed({"Richardson-Lucy iterations", cost}, [&] {
      for (int c = 0; c < colours; ++c) {
        const float stand_in = is_integer(call_.in().dtype)
                                   ? 0
                                   : fourier_.transform_channel(call_.in(), c, padded_, half_);
        for (int i = 0; i < iterations; ++i) {
          pause((c + 1.0 * i / iterations) / colours);
          iterate(c, stand_in, i == 0);
        }
        fourier_.compute(PutChannel{{call_.out()}, call_.in(), c, estimate_.view()}, 0);
      }
    });
    keep_alpha(call_, fourier_);
  }

 private:
  /// Waiting for the GPU leaves it idle for a moment, so small grids wait seldom.
  void pause(double fraction) {
    constexpr std::int64_t kCellsBetweenWaits = 50'000'000;
    cells_queued_ += padded_.samples();
    if (call_.device() != nullptr && cells_queued_ > kCellsBetweenWaits) {
      queue_of(call_)->checkpoint();
      cells_queued_ = 0;
    }
    call_.progress(fraction);
  }

  void blur(bool reversed) {
    fourier_.transform(FftKind::real_to_half, padded_, half_);
    fourier_.compute(Convolve{{half_}, response_, scale_, reversed}, 0);
    fourier_.transform(FftKind::half_to_real, half_, blurred_);
  }

  void iterate(int channel, float stand_in, bool is_first) {
    const Border border = border_of(call_);
    fourier_.compute(PadEstimate{{padded_}, estimate_.volume(), border, is_first}, 0);
    blur(false);
    fourier_.compute(
        PadRatio{
            {padded_}, call_.input_data().volume(), channel, stand_in, blurred_, border, is_first},
        0);
    blur(true);
    fourier_.compute(Correct{{estimate_.view()}, blurred_, call_.shape().rows, is_first}, 0);
  }

  Call& call_;
  Fourier fourier_;
  Storage estimate_;
  View padded_ = fourier_.real_grid();
  View blurred_ = fourier_.real_grid();
  View half_ = fourier_.half_spectrum();
  View response_ = fourier_.half_spectrum();
  float scale_ = 0;
  std::int64_t cells_queued_ = 0;
};

void run_deconvolve(Call& call) {
  RichardsonLucy(call, call.input_count() > 1 ? call.input_data(1).volume() : spread_extent(call),
                 padded_shape(call))
      .run();
}

void deconvolve_exactly(Call& call) {
  const ConstView in = call.in();
  const ConstVolume extent = spread_extent(call);
  const double sigma = call.arguments().real("sigma");
  const Border border = border_of(call);
  std::vector<std::tuple<int, int, int, double>> taps;
  double total = 0;
  for (int i = 0; i < extent.rows.samples(); ++i) {
    const int row = i / extent.width();
    const int dx = i % extent.width() - (extent.width() - 1) / 2;
    const int dy = row % extent.height - (extent.height - 1) / 2;
    const int dz = row / extent.height - (extent.depth - 1) / 2;
    const double squared = dx * dx + dy * dy + std::pow(dz / planes_per_pixel(call), 2);
    const double weight = call.input_count() > 1 ? call.in(1).at(i % extent.width(), row)
                                                 : std::exp(-squared / (2 * sigma * sigma));
    taps.emplace_back(dx, dy, dz, weight);
    total += weight;
  }
  const auto blurred = [&](const ConstView& image, int x, int row, int c, int sign) {
    const ConstVolume planes(image, call.shape().planes);
    const int y = row % planes.height;
    double sum = 0;
    for (const auto& [dx, dy, dz, weight] : taps) {
      sum += weight * (planes.depth > 1
                           ? reference_sample(planes, x + sign * dx, y + sign * dy,
                                              row / planes.height + sign * dz, border)
                           : reference_sample(image, x + sign * dx, y + sign * dy, c, border));
    }
    return sum / total;
  };

  const View estimate = call.out();
  const Storage ratio = call.temporary(call.shape().with_dtype(DType::f64));
  const int colours = colour_channels(call.layout());
  const auto is_gap = [&](int x, int y, int c) { return !is_data(in.at<float>(x, y, c)); };
  std::vector<ExactGrid> filled(in.channels);
  for (int c = 0; c < in.channels; ++c) filled[c] = filled_grid_of(in, c);
  set_each_sample(estimate, [](int, int, int) { return 0.5; });
  for (int i = 0; i < call.arguments().integer("iterations"); ++i) {
    set_each_sample(ratio.view(), [&](int x, int y, int c) {
      if (is_gap(x, y, c) && i > 0) return 1.0;
      const double seen = filled[c][y * in.width + x].real();
      return seen > 0 ? seen / blurred(estimate, x, y, c, -1) : 0;
    });
    set_each_sample(estimate, [&](int x, int y, int c) {
      return estimate.at(x, y, c) * blurred(ratio.view(), x, y, c, 1);
    });
  }
  set_each_sample(estimate, [&](int x, int y, int c) {
    return c < colours && !is_gap(x, y, c) ? estimate.at(x, y, c) : in.at(x, y, c);
  });
}

CaseList deconvolve_cases() {
  CaseList cases = frequency_cases({"sigma=1,iterations=3"})();
  for (const std::string& settings : with_each_border({"iterations=4"})) {
    cases.push_back(noise_case(
        settings, {Shape::image(DType::f32, 33, 9, 2), Shape::image(DType::u8, 6, 7, 1)}));
  }
  return cases;
}

}  // namespace
}  // namespace frequency

Operation deconvolve() {
  using namespace frequency;
  return {
      .name = "deconvolve",
      .title = "Deconvolve",
      .summary =
          "Undoes a known blur by Richardson and Lucy's iteration. The point spread function "
          "is a Gaussian, or the second input scaled to a sum of 1. Negative values "
          "count as 0. No-data and alpha stay as they are.",
      .inputs = {image_input(), optional(image_input())},
      .effects = each_channel(Numbers::blended),
      .parameters = {real("sigma", 2)
                         .not_with("with", {})
                         .range(0.1, 64)
                         .slider(0.3, 10)
                         .logarithmic()
                         .unit("px")
                         .help(
                             "The standard deviation of the blur, where there is no second input."),
                     integer("iterations", 10)
                         .range(1, 10'000)
                         .slider(1, 100)
                         .help("More of them restore finer detail, and more noise."),
                     border_parameter()},
      .layout = deconvolved_layout,
      .flops =
          [](const Request& request) {
            return iteration_flops(request) * request.arguments().integer("iterations") *
                   colour_channels(request.layout());
          },
      .reference = deconvolve_exactly,
      .cases = deconvolve_cases,
      .variants =
          fourier_variants(run_deconvolve, "OpenCV's real transforms on all cores.",
                           "cuFFT's real transforms, with padding and division in one kernel."),
  };
}

Operation deconvolve_in_3d(Operation flat) {
  flat.cases = volume_cases({"sigma=0.6,iterations=2"}) +
               TestCases{noise_case("iterations=3,border=mirror",
                                    {Shape::image(DType::f32, 20, 9, 1).stacked(1, 7),
                                     Shape::image(DType::u8, 4, 3, 1).stacked(1, 5)})};
  return for_volumes(
      std::move(flat),
      "In 3-D. A PSF must have the volume's spacing. Along Z, σ is scaled by the spacing.");
}

}  // namespace warplight::ops
