#include <cstring>

#include "compute/ops/common/lanes.hpp"
#include "compute/ops/sampling/resize/resize.hpp"

namespace warplight::ops::sampling {
namespace {

struct HostWeights {
  explicit HostWeights(const Axis& axis)
      : taps(axis.taps), first(axis.size), weights(first.size() * taps) {
    for_each_band(axis.size, axis.taps * 20.0, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) first[i] = axis.weigh(i, &weights[i * taps]);
    });
  }

  std::ptrdiff_t taps;
  std::vector<int> first;
  std::vector<float> weights;
};

template <class T>
WARPLIGHT_VECTORISED void sum_rows(const Resize& resize, const HostWeights& down, int y,
                                   float* __restrict sums) {
  const int count = resize.in.row_samples();
  // Four rows are added in each pass over the sums. Those with no weight are left out, as a NaN in
  // them must not spread.
  constexpr int kTogether = 4;
  std::array<const T*, kTogether> rows{};
  std::array<float, kTogether> weights{};
  int held = 0;
  std::fill_n(sums, count, 0.0F);
  for (int tap = 0; tap < down.taps; ++tap) {
    const int row = inside(down.first[y] + tap, resize.in.height, resize.border);
    weights[held] = down.weights[y * down.taps + tap];
    if (row < 0 || weights[held] == 0) continue;
    rows[held++] = resize.in.row<T>(row);
    if (held < kTogether) continue;
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < kTogether; ++k) sums[i] += weights[k] * static_cast<float>(rows[k][i]);
    }
    held = 0;
  }
  for (int k = 0; k < held; ++k) {
    for (int i = 0; i < count; ++i) sums[i] += weights[k] * static_cast<float>(rows[k][i]);
  }
}

/// Three channels are summed as four, which is one vector; both rows have room for the extra one.
/// `Taps` is their number, or 0 if that is known only at run time.
template <int Channels, bool IsFinite, int Taps>
WARPLIGHT_VECTORISED void sum_columns(const HostWeights& across, const float* __restrict row,
                                      float* __restrict sums) {
  const std::ptrdiff_t taps = Taps > 0 ? Taps : across.taps;
  using Lanes = std::conditional_t<Channels == 1, float, FourFloats>;
  const float* weights = across.weights.data();
  for (const std::ptrdiff_t first : across.first) {
    Lanes sum = {};
    for (int tap = 0; tap < taps; ++tap) {
      Lanes pixel;
      std::memcpy(&pixel, row + (first + tap) * Channels, sizeof pixel);
      if (IsFinite || weights[tap] != 0) sum += weights[tap] * pixel;
    }
    std::memcpy(sums, &sum, sizeof sum);
    sums += Channels;
    weights += taps;
  }
}

template <class T>
WARPLIGHT_VECTORISED void round_row(const float* __restrict sums, T* __restrict row, int count) {
  round_samples(sums, row, count);
}

/// Fills `margin` pixels on either side of a row.
void extend_row(float* row, const ConstView& in, int margin, Border border) {
  const std::ptrdiff_t channels = in.channels;
  for (int i = 0; i < margin; ++i) {
    for (const int x : {-1 - i, in.width + i}) {
      const int from = inside(x, in.width, border);
      for (int c = 0; c < channels; ++c) {
        row[x * channels + c] = from < 0 ? 0 : row[from * channels + c];
      }
    }
  }
}

}  // namespace

void resize_on_cpu(const Resize& resize) {
  constexpr int kSpare = 4;
  const HostWeights across(resize.axes.across);
  const HostWeights down(resize.axes.down);
  const ConstView& in = resize.in;
  const View& out = resize.out;
  const int margin = resize.axes.across.taps / 2 + 2;
  const std::ptrdiff_t margin_samples = std::ptrdiff_t{margin} * in.channels;
  const auto sum_across = with_channel_count(in.channels, [&](auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    if (!is_integer(in.dtype)) return &sum_columns<kChannels, false, 0>;
    return across.taps == 4 ? &sum_columns<kChannels, true, 4> : &sum_columns<kChannels, true, 0>;
  });
  const auto row_cost =
      static_cast<double>(in.row_samples() * down.taps + out.row_samples() * across.taps);

  for_each_band(out.height, row_cost, [&](int first, int end) {
    std::vector<float> extended(in.row_samples() + 2 * margin_samples + kSpare);
    std::vector<float> sums(out.row_samples() + kSpare);
    float* between = extended.data() + margin_samples;
    with_pixel_type(in.dtype, [&]<class T>(T) {
      for (int y = first; y < end; ++y) {
        sum_rows<T>(resize, down, y, between);
        extend_row(between, in, margin, resize.border);
        sum_across(across, between, sums.data());
        round_row(sums.data(), out.row<T>(y), out.row_samples());
      }
    });
  });
}

}  // namespace warplight::ops::sampling
