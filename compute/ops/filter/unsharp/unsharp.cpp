#include <numeric>

#include <opencv2/imgproc.hpp>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/filter/unsharp/kernels.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

Sharpening sharpening_of(const Request& request) {
  return {request.arguments().single("amount"),
          request.arguments().single("threshold") * full_scale(request.shape().dtype),
          colour_channels(request.layout())};
}

tone::Stencil sharpening_stencil(const Request& request) {
  const GaussianWeights weights = gaussian_weights(request.arguments().real("sigma"));
  const Sharpening sharpening = sharpening_of(request);
  const DType dtype = request.shape().dtype;
  if (weights.radius > kMostRadiusWithTables || sharpening.threshold != 0 || dtype == DType::f32)
    return {};
  CascadeStage stage = CascadeStage::blurring(weights, border_of(request));
  stage.kind = CascadeStage::Kind::sharpen;
  stage.amount = sharpening.amount;
  stage.colours = sharpening.colours;
  if (dtype != DType::u8) return {nullptr, {stage}};
  const auto among_curves = [=](Call& call, const ByteTables& tables) {
    launched<launch_unsharp>(call, Blur{call.in(), call.out(), stage.border, weights, tables},
                             sharpening);
  };
  return {among_curves, {stage}};
}

void unsharp_exactly(Call& call) {
  const ConstView in = call.in();
  const View out = call.out();
  const Sharpening sharpening = sharpening_of(call);
  gaussian_exactly(in, out, call.arguments().real("sigma"), border_of(call));
  set_each_sample(out, [&](int x, int y, int c) {
    const double detail = c < sharpening.colours ? in.at(x, y, c) - out.at(x, y, c) : 0;
    const double beyond = std::max(std::abs(detail) - sharpening.threshold, 0.0);
    return in.at(x, y, c) + sharpening.amount * std::copysign(beyond, detail);
  });
}

template <class T>
WARPLIGHT_VECTORISED void add_detail(const cv::Mat& in, const cv::Mat& blurred, cv::Mat out,
                                     const Sharpening sharpening) {
  for (int y = 0; y < in.rows; ++y) {
    const T* samples = in.ptr<T>(y);
    const auto* means = blurred.ptr<float>(y);
    T* row = out.ptr<T>(y);
    for (int i = 0, count = in.cols * in.channels(); i < count; ++i) {
      row[i] = to_pixel<T>(sharpening.of<float>(samples[i], means[i]));
    }
  }
}

void sharpen_in_f64(const Dispatcher& dispatcher, const Blur& blur, const Sharpening& sharpening) {
  const auto along_rows = dispatcher.array<double>(blur.in.samples());
  const double total = std::accumulate(blur.weights.at, blur.weights.at + blur.weights.taps(), 0.0);
  for (const bool is_second : {false, true}) {
    dispatcher.grid({is_second ? "sharpen in f64" : "blur rows in f64"}, blur.in.row_samples(),
                    blur.in.height,
                    SharpenInF64{blur, sharpening, total, along_rows.data(), is_second},
                    4.0 * blur.weights.taps());
  }
}

void run_unsharp(Call& call) {
  constexpr float kMostAmountInF32 = 5;
  const Sharpening sharpening = sharpening_of(call);
  GaussianWeights weights = gaussian_weights(call.arguments().real("sigma"));
  const Blur blur{call.in(), call.out(), border_of(call), weights};
  if (blur.in.dtype == DType::f32 && sharpening.amount > kMostAmountInF32)
    return sharpen_in_f64(dispatcher_of(call), blur, sharpening);
  if (launched<launch_unsharp>(call, blur, sharpening)) return;
  const cv::Mat kernel(weights.taps(), 1, CV_32F, weights.at);
  const auto sharpen = [&](const cv::Mat& in, cv::Mat& out, int border) {
    // A strip's blur is small enough to be reused, and tall enough to be worth its margins.
    const int rows = greater(16 * weights.radius, 65'536 / in.cols);
    cv::Mat blurred;
    for (int y = 0; y < in.rows; y += rows) {
      const cv::Range strip(y, lesser(y + rows, in.rows));
      cv::sepFilter2D(in.rowRange(strip), blurred, CV_32F, kernel, kernel, {-1, -1}, 0, border);
      with_pixel_type(call.shape().dtype, [&]<class T>(T) {
        add_detail<T>(in.rowRange(strip), blurred, out.rowRange(strip), sharpening);
      });
    }
  };
  filter_in_bands(call.in(), call.out(), weights.radius, border_of(call), sharpen);
  pass_alpha_on(call.in(), call.out(), sharpening.colours);
}

}  // namespace

Operation unsharp() {
  return {
      .name = "unsharp",
      .title = "Sharpen (unsharp mask)",
      .summary =
          "Sharpens by adding the difference between the image and its Gaussian blur. Alpha stays "
          "as it is.",
      .inputs = {window_input(three_sigmas)},
      .effects = each_channel(Numbers::blended),
      .parameters =
          {real("sigma", 1.5)
               .range(0.1, 64)
               .slider(0.3, 24)
               .logarithmic()
               .unit("px")
               .help("The size of the detail to strengthen."),
           real("amount", 1).range(0, 20).slider(0, 5).help("How much of the difference is added."),
           real("threshold", 0)
               .range(0, 1e30)
               .slider(0, 0.2)
               .help("So much of each difference is ignored, which spares noise; 1 is "
                     "full scale."),
           border_parameter()},
      .flops =
          [](const Request& request) {
            const int taps = gaussian_weights(request.arguments().real("sigma")).taps();
            return (4 * taps + 5) * samples_of(request);
          },
      .reference = unsharp_exactly,
      .cases = image_cases({"sigma=0.5", "sigma=1.5,amount=4,border=zero", "sigma=2.5,amount=5",
                            "sigma=2.5,amount=20", "sigma=4,border=wrap",
                            "sigma=2,amount=2,threshold=0.1,border=mirror"}) +
               long_image_cases({"sigma=5,amount=2", "sigma=7,amount=2", "sigma=10,amount=2",
                                 "sigma=17", "sigma=22"}),
      .variants =
          cpu_and_gpu(run_unsharp, "OpenCV's separable filter and a vectorised loop, on all cores.",
                      "tuned", "The tuned Gaussian, which sharpens before it stores."),
      .fusion = tone::stencil_fusion(sharpening_stencil),
  };
}

}  // namespace warplight::ops
