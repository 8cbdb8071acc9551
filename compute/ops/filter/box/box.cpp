#include <opencv2/imgproc.hpp>

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/banded/banded.hpp"
#include "compute/ops/filter/box/kernels.hpp"
#include "compute/ops/filter/folding.hpp"
#include "compute/ops/filter/neighbourhood.hpp"

namespace warplight::ops {
namespace {

void box_exactly(Call& call) {
  const WindowJob job = window_job_of(call);
  fold_exactly(job.in, job.out, job.radius, job.border, 0, [&](double mean, double sample, int) {
    return mean + sample / (2 * job.radius + 1);
  });
}

struct Mean {
  using Item = double;
  View out;
  double share;

  static double enter(float sample) { return sample; }
  static double of(double a, double b) { return a + b; }
  void leave(double sum, int sample, int y) const {
    out.row<float>(y)[sample] = static_cast<float>(sum * share);
  }
};

void box_on_cpu(Call& call) {
  const WindowJob job = window_job_of(call);
  const int side = 2 * job.radius + 1;
  // OpenCV keeps a running sum, which is exact only for integers.
  if (job.in.dtype == DType::f32) return fold_windows<float>(job, Mean{job.out, 1.0 / side / side});
  filter_in_bands(job.in, job.out, job.radius, job.border,
                  [&](const cv::Mat& in, cv::Mat& out, int border) {
                    cv::blur(in, out, {side, side}, {-1, -1}, border);
                  });
}

}  // namespace

Operation box() {
  return {
      .name = "box",
      .title = "Box blur",
      .summary = "Replaces each pixel by the mean of the square around it.",
      .inputs = {window_input(window_radius_of)},
      .effects = each_channel(Numbers::blended),
      .parameters = {window_radius_parameter(3, 500), border_parameter()},
      .layout = bordered_layout,
      .flops = [](const Request& request) { return 6 * samples_of(request); },
      .weights_by_alpha = true,
      .reference = box_exactly,
      .cases = image_cases({"radius=1", "radius=2,border=zero", "radius=3,border=wrap",
                            "radius=7,border=mirror", "radius=12"}) +
               long_image_cases({"radius=48", "radius=49", "radius=65", "radius=200"}) +
               byte_image_cases({"radius=8", "radius=9", "radius=25", "radius=40", "radius=50",
                                 "radius=70", "radius=88", "radius=104", "radius=128"}),
      .workloads = image_workloads({{"box radius=7", "radius=7"}}),
      .variants = {cpu(box_on_cpu,
                       "One band of rows on each core: OpenCV's running sums for integers, and for "
                       "floats sums that never subtract."),
                   gpu<launch_box, window_job_of>(
                       "tuned",
                       "Both passes in one kernel, in which eight neighbouring windows "
                       "share the sum of their middle."),
                   on_tensor_cores(gpu<banded::launch_box, window_job_of>(
                                       "tensor",
                                       "Each pass is a product with a band of ones, on tensor "
                                       "cores that multiply bytes."))
                       .needs("a radius from 1 to 128",
                              [](const Request& request) {
                                const int radius = window_radius_of(request);
                                return radius >= 1 && radius <= banded::kMostBoxRadius;
                              })
                       .automatic_if([](const Request& request) {
                         return is_worth_several_launches(request) && window_radius_of(request) > 3;
                       })},
  };
}

}  // namespace warplight::ops
