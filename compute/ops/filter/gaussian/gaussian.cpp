#include <algorithm>
#include <numeric>

#include "compute/ops/common/declaration.hpp"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/gaussian/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

int radius_of(double sigma) { return static_cast<int>(std::ceil(3 * sigma)); }

std::vector<double> bell(double sigma) {
  std::vector<double> weights;
  for (int i = -radius_of(sigma); i <= radius_of(sigma); ++i) {
    weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

void blur_exactly(Call& call) {
  gaussian_exactly(call.in(), call.out(), call.arguments().real("sigma"), border_of(call));
}

Blur blur_of(const Call& call) {
  return {call.in(), call.out(), border_of(call), gaussian_weights(call.arguments().real("sigma"))};
}

tone::Stencil stencil_of(const Request& request) {
  const GaussianWeights weights = gaussian_weights(request.arguments().real("sigma"));
  if (weights.radius > kMostRadiusWithTables) return {};
  const Border border = border_of(request);
  tone::Stencil stencil{nullptr, {CascadeStage::blurring(weights, border)}};
  if (request.shape().dtype != DType::u8) return stencil;
  stencil.among_curves = [=](Call& call, const ByteTables& tables) {
    launched<launch_blur_tuned>(call, Blur{call.in(), call.out(), border, weights, tables});
  };
  return stencil;
}

CaseList gaussian_cases() {
  CaseList cases = image_cases(with_each_border({"sigma=0.3", "sigma=2", "sigma=5.5"}))();
  // Each size of the tuned kernel, full and with spare taps, on several strips.
  for (const std::string& settings :
       with_each_border({"sigma=1", "sigma=1.3", "sigma=2.2", "sigma=3.9", "sigma=4.2", "sigma=6.6",
                         "sigma=8", "sigma=8.2", "sigma=10.6"})) {
    const std::size_t turn = cases.size();
    const auto channels = static_cast<std::int64_t>((turn + turn / 4) % 4 + 1);
    const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[turn % 3];
    cases.push_back(noise_case(settings, {Shape::image(dtype, 1901 / channels, 13, channels)}));
  }
  for (const char* settings : {"sigma=0.6", "sigma=1", "sigma=1.3", "sigma=1.6"})
    cases.push_back(noise_case(settings, {Shape::image(DType::f32, 401, 13, 3)}));
  // Several short strips, one above the other.
  cases.push_back(noise_case("sigma=2.1", {Shape::image(DType::u8, 20, 13'001, 1)}));
  // Either side of the radius at which the tuned variant takes two kernels, and the largest.
  for (const std::string& settings : with_each_border({"sigma=13", "sigma=14", "sigma=64"})) {
    const DType dtype = std::array{DType::u8, DType::u16, DType::f32}[cases.size() % 3];
    cases.push_back(noise_case(settings, {Shape::image(dtype, 300, 11, 4)}));
    cases.push_back(noise_case(settings, {Shape::image(dtype, 9, 150, 3)}));
  }
  return cases;
}

}  // namespace

void gaussian_exactly(const ConstView& in, const View& out, double sigma, Border border) {
  const std::vector<double> weights = bell(sigma);
  fold_exactly(in, out, radius_of(sigma), border, 0,
               [&](double sum, double sample, int tap) { return sum + weights[tap] * sample; });
}

GaussianWeights gaussian_weights(double sigma) {
  GaussianWeights weights{.radius = radius_of(sigma)};
  std::ranges::transform(bell(sigma), weights.at, [](double w) { return static_cast<float>(w); });
  return weights;
}

Operation gaussian() {
  return {
      .name = "gaussian",
      .title = "Gaussian blur",
      .summary = "Blurs with a Gaussian kernel of radius ceil(3σ).",
      .inputs = {window_input(three_sigmas)},
      .effects = each_channel(Numbers::blended),
      .parameters = {real("sigma", 2)
                         .range(0.1, 64)
                         .slider(0.3, 24)
                         .logarithmic()
                         .unit("px")
                         .help("The standard deviation of the bell curve."),
                     border_parameter()},
      .layout = bordered_layout,
      .flops =
          [](const Request& request) {
            return 4 * samples_of(request) * (2 * radius_of(request.arguments().real("sigma")) + 1);
          },
      .weights_by_alpha = true,
      .reference = blur_exactly,
      .cases = TestCases(gaussian_cases) +
               byte_image_cases({"sigma=0.85", "sigma=2.6", "sigma=2.7", "sigma=8", "sigma=12",
                                 "sigma=18.6", "sigma=24", "sigma=30", "sigma=48", "sigma=64"}),
      .workloads =
          image_workloads({{"gaussian sigma=2", "sigma=2"}, {"gaussian sigma=8", "sigma=8"}}),
      .variants =
          {
              cpu<blur_on_cpu, blur_of>(
                  "Two vectorised passes over strips that fit the cache, with one band of rows on "
                  "each core."),
              gpu<launch_blur_naive, blur_of>(
                  "naive", "Every thread reads its whole square window from global memory."),
              gpu<launch_blur_texture, blur_of>(
                  "texture",
                  "A pass along the rows, then one down the columns, read through the texture "
                  "cache, which also makes the border.")
                  .needs(texture_size_need()),
              gpu<launch_blur_shared, blur_of>(
                  "shared",
                  "In each pass a block loads its tile into shared memory once, and all its "
                  "threads read from there."),
              gpu<launch_blur_tuned, blur_of>(
                  "tuned",
                  "Both passes in one kernel that walks down the image, and keeps the sums of each "
                  "column in registers."),
              on_tensor_cores(
                  gpu<banded::launch_blur, blur_of>("tensor",
                                                    "Each pass is a product with a banded matrix, "
                                                    "on tensor cores that multiply bytes."))
                  .needs("a sigma of at least 0.85",
                         [](const Request& request) {
                           return request.arguments().real("sigma") >= banded::kLeastSigma;
                         })
                  .automatic_if([](const Request& request) {
                    // One that can fuse stays with the sums that it has there, and so with their
                    // bits.
                    return is_worth_several_launches(request) &&
                           radius_of(request.arguments().real("sigma")) > kMostRadiusWithTables;
                  }),
          },
      .fusion = tone::stencil_fusion(stencil_of),
  };
}

}  // namespace warplight::ops
