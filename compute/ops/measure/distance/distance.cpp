#include "compute/ops/measure/distance/kernels.hpp"
#include "compute/ops/measure/measurement.hpp"

namespace warplight::ops {
namespace {

/// Each pixel's distance to the background along its column, for columns `first` to `end`.
template <class T>
WARPLIGHT_VECTORISED void gaps_down_columns(const Mask mask, const View gaps, int first, int end) {
  const auto one_further = [](int gap) { return lesser(gap, kNoBackground - 1) + 1; };
  const T* top = mask.pixels.row<T>(0);
  for (int x = first; x < end; ++x) gaps.row<int>(0)[x] = mask.key_of(top[x]) ? kNoBackground : 0;
  for (int y = 1; y < gaps.height; ++y) {
    const T* pixels = mask.pixels.row<T>(y);
    const int* above = gaps.row<int>(y - 1);
    int* row = gaps.row<int>(y);
    for (int x = first; x < end; ++x) {
      const int gap = one_further(above[x]);
      row[x] = mask.key_of(pixels[x]) != 0 ? gap : 0;
    }
  }
  for (int y = gaps.height - 2; y >= 0; --y) {
    const int* below = gaps.row<int>(y + 1);
    int* row = gaps.row<int>(y);
    for (int x = first; x < end; ++x) row[x] = lesser(row[x], one_further(below[x]));
  }
}

/// The lower envelope of the parabolas gap² + (x − column)², after Felzenszwalb and Huttenlocher.
class Envelope {
 public:
  void solve(const int* gaps, int first, int end, float* out) {
    pieces_.clear();
    for (int x = first; x < end; ++x) {
      if (gaps[x] != kNoBackground) add(x, squared_length(gaps[x], x));
    }
    if (pieces_.empty()) pieces_.push_back({first, 0, 0});
    std::size_t piece = 0;
    for (int x = first; x < end; ++x) {
      while (piece + 1 < pieces_.size() && pieces_[piece + 1].start <= x) ++piece;
      const int column = pieces_[piece].column;
      out[x] = distance_from(squared_length(gaps[column], x - column));
    }
  }

 private:
  struct Piece {
    int column;
    std::int64_t height;  ///< At x = 0.
    double start;
  };

  void add(int column, std::int64_t height) {
    double start = -1;
    for (; !pieces_.empty(); pieces_.pop_back(), start = -1) {
      const Piece& last = pieces_.back();
      start = static_cast<double>(height - last.height) / (2.0 * (column - last.column));
      if (start > last.start) break;
    }
    pieces_.push_back({column, height, start});
  }

  std::vector<Piece> pieces_;
};

Mask input_mask(const Call& call) { return {call.in()}; }

std::vector<Layout> distance_layout(const Request& request) {
  require_mask(request);
  return {{Shape::image(DType::f32, request.shape().cols, request.shape().rows, 1),
           {.role = Role::measurement}}};
}

}  // namespace

// OpenCV's precise transform keeps its squares in floats, which are inexact past 4096 pixels.
void distance_by_parabolas(const Mask& mask, const View& out) {
  const Storage storage = Storage::allocate(Shape::matrix(DType::i32, out.height, out.width));
  const View gaps = storage.view();
  constexpr int kStrip = 256;
  with_sample_type(mask.pixels.dtype, [&]<class T>(T) {
    for_each_band(divide_up(out.width, kStrip), 1.0 * kStrip * out.height, [&](int first, int end) {
      gaps_down_columns<T>(mask, gaps, first * kStrip, lesser(end * kStrip, out.width));
    });
  });
  for_each_band(out.height, 8.0 * out.width, [&](int first, int end) {
    Envelope envelope;
    for (int y = first; y < end; ++y) {
      // Nothing beyond a background pixel is nearer than it, so each run is solved alone.
      const int* row = gaps.row<int>(y);
      for (int x = 0; x < out.width;) {
        while (x < out.width && row[x] == 0) out.row<float>(y)[x++] = 0;
        const int start = x;
        while (x < out.width && row[x] != 0) ++x;
        envelope.solve(row, greater(start - 1, 0), lesser(x + 1, out.width), out.row<float>(y));
      }
    }
  });
}

Operation distance() {
  return {
      .name = "distance",
      .title = "Distance to background",
      .summary =
          "Gives each pixel of a mask its exact Euclidean distance to the nearest zero, in f32 "
          "pixels. The edge of the image is not background, so with no zero it is infinite.",
      .inputs = {image_input()},
      .effects = each_pixel(Numbers::measured),
      .layout = distance_layout,
      .tolerance = kExact,
      .cases = mask_cases({""}),
      .variants = {cpu<distance_by_parabolas, input_mask, output_of>(
                       "Gaps down the columns, then the lower envelope of parabolas along each "
                       "row, on all cores."),
                   gpu<launch_distance, input_mask, output_of>(
                       "tuned",
                       "Warp votes find the gaps along rows; every sixteenth row "
                       "searches its column, and bounds the search of the rest.")},
  };
}

}  // namespace warplight::ops
