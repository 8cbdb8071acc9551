#include "compute/ops/common/opencv.hpp"

#include "compute/core/parallel/parallel.hpp"

namespace warplight::ops {

cv::Mat as_mat(const ConstView& view) {
  constexpr int kDepths[] = {CV_8U, CV_16U, CV_32S, CV_32F, CV_64F, CV_32F, CV_64F};
  const int channels = is_complex(view.dtype) ? 2 : view.channels;
  return {view.height, view.width, CV_MAKETYPE(kDepths[static_cast<int>(view.dtype)], channels),
          const_cast<std::byte*>(view.data), static_cast<std::size_t>(view.stride)};
}

int opencv_border(Border border) {
  constexpr int kBorders[] = {cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_WRAP,
                              cv::BORDER_CONSTANT};
  return kBorders[static_cast<int>(border)];
}

void filter_in_bands(const ConstView& in, const View& out, int radius, Border border,
                     const std::function<void(const cv::Mat&, cv::Mat&, int)>& filter) {
  cv::Mat source = as_mat(in);
  if (border == Border::wrap) {
    cv::Mat padded;
    cv::copyMakeBorder(source, padded, radius, radius, radius, radius, cv::BORDER_WRAP);
    source = padded(cv::Rect(radius, radius, in.width, in.height));
    border = Border::clamp;
  }
  // Each band filters `radius` rows above and below it again, so bands are few and not too thin.
  const int bands = clamp_to(in.height / (2 * radius + 8), 1, thread_count());
  const auto start_of = [&](std::int64_t band) {
    return static_cast<int>(band * in.height / bands);
  };
  const double band_cost = static_cast<double>(in.samples()) * (radius + 1) / bands;
  for_each_band(bands, band_cost, [&](int first, int end) {
    cv::Mat result = as_mat(out).rowRange(start_of(first), start_of(end));
    filter(source.rowRange(start_of(first), start_of(end)), result, opencv_border(border));
  });
}

}  // namespace warplight::ops
