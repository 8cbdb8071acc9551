#include <algorithm>
#include <bit>

#include <opencv2/imgproc.hpp>

#include "compute/core/error.hpp"
#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/median/kernels.hpp"
#include "compute/ops/filter/neighbourhood.hpp"
#include "compute/ops/tone/pointwise/pointwise.hpp"

namespace warplight::ops {
namespace {

void median_exactly(Call& call) {
  const WindowJob job = window_job_of(call);
  set_each_sample(job.out, [&](int x, int y, int c) {
    thread_local std::vector<double> window;
    window.clear();
    for (int j = -job.radius; j <= job.radius; ++j) {
      for (int i = -job.radius; i <= job.radius; ++i) {
        window.push_back(reference_sample(job.in, x + i, y + j, c, job.border));
      }
    }
    const auto gap = std::ranges::find_if(window, [](double sample) { return std::isnan(sample); });
    if (gap != window.end()) return *gap;
    const auto middle = window.begin() + std::ssize(window) / 2;
    std::nth_element(window.begin(), middle, window.end());
    return *middle;
  });
}

/// A set of ranks, one bit each, with a cursor that stays near the last one asked for.
class RankSet {
 public:
  explicit RankSet(std::size_t ranks) : words_(ranks / 64 + 1) {}

  /// `change` is 1 to add a rank, and -1 to remove it.
  void toggle(std::uint32_t rank, int change) {
    words_[rank / 64] ^= std::uint64_t{1} << rank % 64;
    below_ += rank / 64 < cursor_ ? change : 0;
  }

  /// The member that has `place` members before it.
  std::size_t member(int place) {
    while (below_ > place) below_ -= std::popcount(words_[--cursor_]);
    while (below_ + std::popcount(words_[cursor_]) <= place)
      below_ += std::popcount(words_[cursor_++]);
    std::uint64_t word = words_[cursor_];
    for (int i = below_; i < place; ++i) word &= word - 1;
    return cursor_ * 64 + std::countr_zero(word);
  }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t cursor_ = 0;
  int below_ = 0;
};

/// Sorting a tile once gives each sample a rank of its own, so a histogram of the window needs one
/// bit for each, whatever the type. The window then slides along each row of the tile.
template <class T>
WARPLIGHT_VECTORISED void median_of_tile(const ConstView padded, const View out, int side,
                                         int first_sample, int columns) {
  const int width = columns + side - 1;
  std::vector<std::uint64_t> sorted;
  for (int y = 0; y < padded.height; ++y) {
    const T* row = padded.row<T>(y) + first_sample;
    for (int x = 0; x < width; ++x) {
      sorted.push_back(std::uint64_t{order_of(row[x * out.channels])} << 32 | sorted.size());
    }
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint32_t> ranks(sorted.size());
  for (std::uint32_t rank = 0; rank < sorted.size(); ++rank) ranks[sorted[rank] & ~0U] = rank;

  for (int y = 0; y < out.height; ++y) {
    RankSet window(ranks.size());
    const auto toggle_column = [&](int x, int change) {
      for (int i = 0; i < side; ++i) window.toggle(ranks[(y + i) * width + x], change);
    };
    for (int x = 0; x < side - 1; ++x) toggle_column(x, 1);
    for (int x = 0; x < columns; ++x) {
      toggle_column(x + side - 1, 1);
      const auto order = static_cast<std::uint32_t>(sorted[window.member(side * side / 2)] >> 32);
      out.row<T>(y)[first_sample + x * out.channels] = sample_of_order<T>(order);
      toggle_column(x, -1);
    }
  }
}

void median_by_ranks(const ConstView& padded, const View& out, int side,
                     const std::stop_token& stop) {
  const int tile = greater(48, 3 * side);
  with_pixel_type(out.dtype, [&]<class T>(T) {
    for (int y = 0; y < out.height; y += tile) {
      const int rows = lesser(tile, out.height - y);
      for (int x = 0; x < out.width; x += tile) {
        if (stop.stop_requested()) throw Cancelled();
        for (int c = 0; c < out.channels; ++c) {
          median_of_tile<T>(padded.band(y, rows + side - 1), out.band(y, rows), side,
                            x * out.channels + c, lesser(tile, out.width - x));
        }
      }
    }
  });
}

void median_with_opencv(const ConstView& padded, const View& out, int radius) {
  const Storage whole =
      Storage::allocate(Shape::image(out.dtype, padded.width, padded.height, out.channels));
  const cv::Mat medians = as_mat(whole.view());
  cv::medianBlur(as_mat(padded), medians, 2 * radius + 1);
  medians(cv::Rect(radius, radius, out.width, out.height)).copyTo(as_mat(out));
}

WARPLIGHT_VECTORISED bool has_gap(const float* samples, int count) {
  int gaps = 0;
  for (int i = 0; i < count; ++i) gaps |= std::isnan(samples[i]) ? 1 : 0;
  return gaps != 0;
}

/// Sorting leaves a NaN anywhere, so the windows that hold one are marked afterwards.
void spread_gaps(const ConstView& padded, const View& out, int side) {
  std::vector<int> marked_until(out.row_samples());
  const int reach = (side - 1) * out.channels;
  for (int y = 0; y < padded.height; ++y) {
    const auto* row = padded.row<float>(y);
    if (!has_gap(row, padded.row_samples())) continue;
    std::array<int, kKernelChannels> last_gap = {-1, -1, -1, -1};
    for (int i = 0; i < padded.row_samples(); ++i) {
      int& last = last_gap[i % out.channels];
      if (std::isnan(row[i])) last = i;
      const int sample = i - reach;
      if (sample < 0 || last < sample) continue;
      int& until = marked_until[sample];
      for (until = greater(until, y - side + 1); until < lesser(y + 1, out.height); ++until) {
        out.row<float>(until)[sample] = NAN;
      }
    }
  }
}

void median_on_cpu(Call& call) {
  const WindowJob job = window_job_of(call);
  const int side = 2 * job.radius + 1;
  const bool is_small = job.radius <= 2;
  const bool suits_opencv = is_small || (job.in.dtype == DType::u8 && job.in.channels != 2);
  const bool is_float = job.in.dtype == DType::f32;
  const double sample_cost = is_small ? side : 200 + 10 * side;
  for_each_padded_strip(call, job.radius, sample_cost, [&](const ConstView& padded, int first) {
    const View out = job.out.band(first, padded.height - side + 1);
    if (is_small && is_float) return small_float_medians(padded, out, job.radius);
    if (suits_opencv) return median_with_opencv(padded, out, job.radius);
    median_by_ranks(padded, out, side, call.stop_token());
    if (is_float) spread_gaps(padded, out, side);
  });
}

void median_on_gpu(Call& call, cuda::Queue& queue) {
  const WindowJob job = window_job_of(call);
  const DType dtype = job.in.dtype;
  if (job.radius <= largest_network_radius(dtype)) return launch_median_by_network(queue, job);
  if (job.radius <= largest_planes_radius(dtype)) return launch_median_by_planes(queue, job);
  if (dtype == DType::u8) return launch_median_by_histogram(queue, job);
  call.merge_rows();
  launch_median_by_sorted_tiles(queue, job);
}

CaseList median_cases() {
  // A setting that comes three times meets every type with every number of channels.
  CaseList cases =
      (image_cases({"radius=1", "radius=2,border=mirror"}) +
       small_image_cases({"radius=3", "radius=3", "radius=3", "radius=4", "radius=7"}) +
       long_image_cases({"radius=5"}))();
  for (const DType dtype : {DType::u8, DType::u16, DType::f32}) {
    cases.push_back(noise_case("radius=9,border=wrap", {Shape::image(dtype, 35, 7, 2)}));
    for (const char* settings :
         {"radius=6,border=zero", "radius=5", "radius=8", "radius=9", "radius=10", "radius=12"})
      cases.push_back(noise_case(settings, {Shape::image(dtype, 34, 67, 1)}));
    cases.push_back(noise_case("radius=13", {Shape::image(dtype, 67, 9, 1)}));
    cases.push_back(noise_case("radius=15,border=mirror", {Shape::image(dtype, 33, 34, 1)}));
    cases.push_back(noise_case("radius=16,border=mirror", {Shape::image(dtype, 3, 131, 2)}));
    cases.push_back(noise_case("radius=100", {Shape::image(dtype, 5, 4, 1)}));
    cases.push_back(noise_case("radius=19,border=zero", {Shape::image(dtype, 70, 45, 1)}));
    cases.push_back(noise_case("radius=4,border=mirror", {Shape::image(dtype, 45, 21, 3)}));
    // Several tiles that are sorted, each way and of each size.
    cases.push_back(noise_case("radius=17,border=wrap", {Shape::image(dtype, 230, 3, 2)}));
    cases.push_back(noise_case("radius=17,border=wrap", {Shape::image(dtype, 3, 230, 1)}));
    cases.push_back(noise_case("radius=49,border=wrap", {Shape::image(dtype, 416, 2, 1)}));
    for (const int radius : {25, 31, 32, 47, 48, 63, 79, 80, 96}) {
      cases.push_back(noise_case(fmt::format("radius={},border=wrap", radius),
                                 {Shape::image(dtype, 37, 3, 1)}));
    }
  }
  return cases;
}

}  // namespace

Operation median() {
  return {
      .name = "median",
      .title = "Median",
      .summary =
          "Replaces each sample by the median of the square around it, which removes specks and "
          "keeps edges.",
      .inputs = {window_input(window_radius_of)},
      .effects = each_channel(Numbers::picked),
      .parameters = {window_radius_parameter(2, kLargestMedianRadius), border_parameter()},
      .layout = bordered_layout,
      .reference = median_exactly,
      .tolerance = kExact,
      .cases = median_cases,
      .workloads =
          image_workloads({{"median radius=1", "radius=1"}, {"median radius=2", "radius=2"}}),
      .variants =
          {cpu(median_on_cpu,
               "On all cores: OpenCV's median, sorting networks for small windows of "
               "floats, or a sliding set of ranks for what "
               "OpenCV refuses."),
           gpu<median_on_gpu>(
               "tuned",
               "For small windows, sorting networks that share rows between results and "
               "compare two integers at once. Then population counts of bit planes, and for wide "
               "windows histograms that a warp shares, of bytes or of the bins of sorted tiles.")},
      .fusion = tone::stencil_fusion([](const Request& request) -> tone::Stencil {
        if (window_radius_of(request) != 1) return {};
        return {nullptr, {{CascadeStage::Kind::median, 1, border_of(request)}}};
      }),
  };
}

}  // namespace warplight::ops
