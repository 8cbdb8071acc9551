#include <opencv2/imgproc.hpp>

#include "compute/ops/common/declaration.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/filter/sobel/kernels.hpp"

namespace warplight::ops {
namespace {

Sobel sobel_of(const Call& call) {
  return {call.in(), call.out(), border_of(call), call.arguments().choice<Gradient>("output"),
          colour_channels(call.layout())};
}

void sobel_exactly(Call& call) {
  const Sobel sobel = sobel_of(call);
  set_each_sample(sobel.out, [&](int x, int y, int c) {
    if (c >= sobel.colours) return sobel.in.at(x, y, c) / full_scale(sobel.in.dtype);
    double dx = 0;
    double dy = 0;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) {
        const double sample = reference_sample(sobel.in, x + i, y + j, c, sobel.border);
        if (i != 0) dx += i * (2 - j * j) * sample;
        if (j != 0) dy += j * (2 - i * i) * sample;
      }
    }
    return sobel.output == Gradient::x ? dx : sobel.output == Gradient::y ? dy : std::hypot(dx, dy);
  });
}

void gradient_of_strip(const cv::Mat& in, cv::Mat out, cv::Mat& spare, Gradient output,
                       int border) {
  const bool along_y = output == Gradient::y;
  cv::Sobel(in, out, CV_32F, along_y ? 0 : 1, along_y ? 1 : 0, 3, 1, 0, border);
  if (output != Gradient::magnitude) return;
  cv::Sobel(in, spare, CV_32F, 0, 1, 3, 1, 0, border);
  cv::magnitude(out, spare, out);
}

void sobel_with_opencv(Call& call) {
  const Sobel sobel = sobel_of(call);
  filter_in_bands(
      sobel.in, sobel.out, 1, sobel.border, [&](const cv::Mat& in, cv::Mat& out, int border) {
        // Strips are thin enough for both derivatives to stay in the cache.
        constexpr int kStrip = 16;
        cv::Mat spare;
        for (int y = 0; y < in.rows; y += kStrip) {
          const cv::Range strip(y, std::min(y + kStrip, in.rows));
          gradient_of_strip(in.rowRange(strip), out.rowRange(strip), spare, sobel.output, border);
        }
      });
  pass_alpha_on(sobel.in, sobel.out, sobel.colours);
}

}  // namespace

Operation sobel() {
  return {
      .name = "sobel",
      .title = "Sobel edges",
      .summary =
          "Finds edges with the 3×3 Sobel kernels. The result is f32, in unnormalised stored "
          "values.",
      .inputs = {window_input([](const Request&) { return 1; })},
      .effects = each_channel(Numbers::measured),
      .parameters = {choice("output", {"magnitude", "x", "y"})
                         .help("The strength of the edge, or the rise to the right or downwards."),
                     border_parameter()},
      .layout = signed_layout,
      .flops = [](const Request& request) { return 12 * samples_of(request); },
      .reference = sobel_exactly,
      .cases = image_cases(with_each_border({"output=magnitude", "output=x", "output=y"})),
      .variants =
          {cpu(sobel_with_opencv, "OpenCV's Sobel filter, one band of rows on each core."),
           gpu<launch_sobel, sobel_of>(
               "tuned",
               "Each thread makes 4 × 4 samples, and reuses each row that it loads three times.")},
  };
}

}  // namespace warplight::ops
