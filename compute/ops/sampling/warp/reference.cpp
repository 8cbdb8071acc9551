#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops::sampling {
namespace {

struct ExactTap {
  std::int64_t index;
  double weight;
};

/// What only rounding keeps from being a whole number is one, so that a weight of zero is zero.
double settled(double x) {
  return std::abs(x - std::round(x)) < kPositionStep / 2 ? std::round(x) : x;
}

double exact_sinc(double x) {
  if (x == std::round(x)) return x == 0 ? 1 : 0;
  return std::sin(kPi * x) / (kPi * x);
}

double exact_weight(Filter filter, double x) {
  if (filter == Filter::bilinear) return x < 1 ? 1 - x : 0;
  if (filter == Filter::lanczos) return x < 3 ? exact_sinc(x) * exact_sinc(x / 3) : 0;
  constexpr double kA = -0.5;
  if (x < 1) return (kA + 2) * x * x * x - (kA + 3) * x * x + 1;
  return x < 2 ? kA * (x * x * x - 5 * x * x + 8 * x - 4) : 0;
}

std::vector<ExactTap> exact_taps(Filter filter, double position, double stretch) {
  if (filter == Filter::nearest) return {{std::llround(std::floor(position + kTieMargin)), 1}};
  std::vector<ExactTap> taps;
  double total = 0;
  const std::int64_t last = std::llround(position + 3 * stretch);
  for (std::int64_t i = std::llround(position - 3 * stretch) - 1; i <= last; ++i) {
    const double distance = std::abs(static_cast<double>(i) + 0.5 - position) / stretch;
    const double weight = exact_weight(filter, settled(distance));
    if (weight != 0) taps.push_back({i, weight});
    total += weight;
  }
  for (ExactTap& tap : taps) tap.weight /= total;
  return taps;
}

using ExactPixel = std::array<double, 4>;

void add_filtered(ExactPixel& sum, double share, const ConstView& image, Complex at, Filter filter,
                  Border border, Point stretch = {1, 1}) {
  const std::vector<ExactTap> columns = exact_taps(filter, at.real(), stretch.x);
  for (const ExactTap& row : exact_taps(filter, at.imag(), stretch.y)) {
    for (const ExactTap& column : columns) {
      for (int c = 0; c < image.channels; ++c) {
        sum[c] += share * row.weight * column.weight *
                  reference_sample(image, column.index, row.index, c, border);
      }
    }
  }
}

/// Each pixel is the mean of the area that it covers.
void halve_exactly(const ConstView& larger, const View& smaller) {
  const double wide = static_cast<double>(larger.width) / smaller.width;
  const double tall = static_cast<double>(larger.height) / smaller.height;
  const auto overlap = [](int pixel, int index, double size) {
    const double length =
        std::min(pixel + 1.0, (index + 1) * size) - std::max(pixel * 1.0, index * size);
    return std::max(length, 0.0) / size;
  };
  set_each_sample(smaller, [&](int x, int y, int c) {
    double sum = 0;
    for (int j = 2 * y; j < std::min(2 * y + 3, larger.height); ++j) {
      for (int i = 2 * x; i < std::min(2 * x + 3, larger.width); ++i) {
        const double share = overlap(i, x, wide) * overlap(j, y, tall);
        if (share > 0) sum += share * larger.at(i, j, c);
      }
    }
    return sum;
  });
}

ExactPixel trilinear_exactly(std::span<const ConstView> levels, const ExactMapping& mapping,
                             Complex centre, Border border) {
  const Complex at = mapping.source_of(centre);
  double longest = 1;
  for (const Complex step : {Complex(1, 0), Complex(0, 1)}) {
    Complex moved = mapping.source_of(centre + step) - at;
    if (mapping.columns_are_angles) moved.real(std::remainder(moved.real(), levels[0].width));
    longest = std::max(longest, std::abs(moved));
  }
  const double detail =
      std::min(settled(std::log2(longest)), static_cast<double>(levels.size() - 1));
  ExactPixel sum{};
  for (int i = 0; i < std::ssize(levels); ++i) {
    const double share = 1 - std::abs(detail - i);
    const Complex scaled(at.real() * levels[i].width / levels[0].width,
                         at.imag() * levels[i].height / levels[0].height);
    if (share > 0) add_filtered(sum, share, levels[i], scaled, Filter::bilinear, border);
  }
  return sum;
}

}  // namespace

void resample_exactly(Call& call, const ExactMapping& mapping, Point stretch) {
  const Filter filter = filter_of(call);
  const Border border = border_of(call);
  const View out = call.out();
  std::vector<Storage> kept;
  std::vector<ConstView> levels = {call.in()};
  while (filter == Filter::mipmap && std::max(levels.back().width, levels.back().height) > 1) {
    const ConstView larger = levels.back();
    kept.push_back(call.temporary(Shape::image(DType::f64, std::max(larger.width / 2, 1),
                                               std::max(larger.height / 2, 1), larger.channels)));
    halve_exactly(larger, kept.back().view());
    levels.emplace_back(kept.back().view());
  }
  for_each_band(out.height, out.width * 500.0, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < out.width; ++x) {
        const Complex centre(x + 0.5, y + 0.5);
        ExactPixel pixel{};
        if (filter == Filter::mipmap) {
          pixel = trilinear_exactly(levels, mapping, centre, border);
        } else {
          add_filtered(pixel, 1, levels[0], mapping.source_of(centre), filter, border, stretch);
        }
        for (int c = 0; c < out.channels; ++c) out.set(x, y, c, pixel[c]);
      }
    }
  });
}

}  // namespace warplight::ops::sampling
