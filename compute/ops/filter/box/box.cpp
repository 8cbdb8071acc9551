#include <opencv2/imgproc.hpp>

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/box/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"

namespace warplight::ops {
namespace {

void box_exactly(Call& call) {
  const WindowJob job = window_job_of(call);
  fold_exactly(job.in, job.out, job.radius, job.border, 0, [&](double mean, double sample, int) {
    return mean + sample / (2 * job.radius + 1);
  });
}

void box_with_opencv(Call& call) {
  const WindowJob job = window_job_of(call);
  const int side = 2 * job.radius + 1;
  filter_in_bands(job.in, job.out, job.radius, job.border,
                  [&](const cv::Mat& in, cv::Mat& out, int border) {
                    cv::blur(in, out, {side, side}, {-1, -1}, border);
                    // A running sum never recovers from a NaN or an infinity, so one shows in the
                    // last row.
                    if (in.depth() != CV_32F || cv::checkRange(out.row(out.rows - 1))) return;
                    const cv::Mat weights(side, 1, CV_32F, cv::Scalar(1.0 / side));
                    cv::sepFilter2D(in, out, -1, weights, weights, {-1, -1}, 0, border);
                  });
}

void box_on_gpu(Call& call, cuda::Queue& queue) { launch_box(queue, window_job_of(call)); }

}  // namespace

Operation box() {
  return {
      .name = "box",
      .title = "Box blur",
      .summary = "Replaces each pixel by the mean of the square around it.",
      .inputs = {image_input()},
      .effects = each_channel(Numbers::blended),
      .parameters = {window_radius_parameter(3, 500), border_parameter()},
      .layout = [](const Request& request) { return std::vector{bordered_layout(request)}; },
      .flops = [](const Request& request) { return 6 * samples_of(request); },
      .weights_by_alpha = true,
      .reference = box_exactly,
      .cases =
          [] {
            return image_cases({"radius=1", "radius=2,border=zero", "radius=3,border=wrap",
                                "radius=7,border=mirror", "radius=12"}) +
                   long_image_cases({"radius=48", "radius=49", "radius=65", "radius=200"});
          },
      .workloads = image_workloads({{"box radius=7", "radius=7"}}),
      .variants = {cpu(box_with_opencv, "OpenCV's running sums, one band of rows on each core."),
                   gpu<box_on_gpu>("tuned",
                                   "Both passes in one kernel, in which eight neighbouring windows "
                                   "share the sum of their middle.")},
  };
}

}  // namespace warplight::ops
