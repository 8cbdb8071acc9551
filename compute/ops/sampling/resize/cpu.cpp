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

/// The rows that go into one row of the result. Those with no weight are left out, as a NaN in them
/// must not spread.
template <class T>
struct Sources {
  void choose(const Resize& resize, const HostWeights& down, int y) {
    rows.clear();
    weights.clear();
    for (int tap = 0; tap < down.taps; ++tap) {
      const int row = inside(down.first[y] + tap, resize.in.height, resize.border);
      const float weight = down.weights[y * down.taps + tap];
      if (row < 0 || weight == 0) continue;
      rows.push_back(resize.in.row<T>(row));
      weights.push_back(weight);
    }
  }

  std::vector<const T*> rows;
  std::vector<float> weights;
};

/// `count` samples from `first`. Four rows are added in each pass over the sums.
template <class T>
WARPLIGHT_VECTORISED void sum_rows(const Sources<T>& sources, std::ptrdiff_t first,
                                   std::ptrdiff_t count, float* __restrict sums) {
  constexpr std::size_t kTogether = 4;
  std::size_t done = 0;
  const auto add = [&]<std::size_t Rows>(std::integral_constant<std::size_t, Rows>, auto is_first) {
    std::array<const T*, Rows> rows{};
    std::array<float, Rows> weights{};
    for (std::size_t k = 0; k < Rows; ++k, ++done) {
      rows[k] = sources.rows[done] + first;
      weights[k] = sources.weights[done];
    }
    std::ptrdiff_t i = 0;
    for (; i + 8 <= count; i += 8) {
      EightFloats& stored = *reinterpret_cast<EightFloats*>(sums + i);
      EightFloats sum = is_first ? EightFloats{} : stored;
      for (std::size_t k = 0; k < Rows; ++k) {
        EightFloats samples;
        load_eight(rows[k] + i, samples);
        sum += weights[k] * samples;
      }
      stored = sum;
    }
    for (; i < count; ++i) {
      float sum = is_first ? 0 : sums[i];
      for (std::size_t k = 0; k < Rows; ++k) sum += weights[k] * static_cast<float>(rows[k][i]);
      sums[i] = sum;
    }
  };
  constexpr std::integral_constant<std::size_t, kTogether> kSeveral;
  if (sources.rows.size() >= kTogether) {
    add(kSeveral, std::true_type{});
  } else {
    std::fill_n(sums, count, 0.0F);
  }
  while (done + kTogether <= sources.rows.size()) add(kSeveral, std::false_type{});
  while (done < sources.rows.size())
    add(std::integral_constant<std::size_t, 1>{}, std::false_type{});
}

/// The same for the pixels from `left` to `right`, which may lie beyond the edges.
template <class T>
void sum_pixels(const Resize& resize, const Sources<T>& sources, int left, int right, float* sums) {
  const std::ptrdiff_t channels = resize.in.channels;
  for (int x = left; x < right;) {
    const int from = inside(x, resize.in.width, resize.border);
    const int count = from == x && x >= 0 ? lesser(right, resize.in.width) - x : 1;
    float* own = sums + (x - left) * channels;
    if (from < 0) {
      std::fill_n(own, channels, 0.0F);
    } else {
      sum_rows(sources, from * channels, count * channels, own);
    }
    x += count;
  }
}

/// Three channels are summed as four, which is one vector; both rows have room for the extra one.
/// `row` starts at the first pixel that `begin` needs.
/// `Taps` is their number, or 0 if that is known only at run time.
template <int Channels, bool IsFinite, int Taps>
WARPLIGHT_VECTORISED void sum_columns(const HostWeights& across, int begin, int end,
                                      const float* __restrict row, float* __restrict sums) {
  const std::ptrdiff_t taps = Taps > 0 ? Taps : across.taps;
  using Lanes = std::conditional_t<Channels == 1, float, FourFloats>;
  const float* weights = across.weights.data() + begin * taps;
  const int* firsts = across.first.data();
  const std::ptrdiff_t left = firsts[begin];
  for (int x = begin; x < end; ++x) {
    const std::ptrdiff_t first = firsts[x] - left;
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

/// The same for colours with four taps, which is every cubic that does not antialias. Two pixels
/// share a vector, and one load brings the weights of both.
template <int Channels>
WARPLIGHT_VECTORISED void sum_columns_in_pairs(const HostWeights& across, int begin, int end,
                                               const float* __restrict row,
                                               float* __restrict sums) {
  constexpr std::ptrdiff_t kTaps = 4;
  const int* firsts = across.first.data();
  const float* weights = across.weights.data() + begin * kTaps;
  const std::ptrdiff_t left = firsts[begin];
  int x = begin;
  for (; x + 1 < end; x += 2, sums += 2 * std::ptrdiff_t{Channels}, weights += 2 * kTaps) {
    const float* one = row + (firsts[x] - left) * Channels;
    const float* other = row + (firsts[x + 1] - left) * Channels;
    const EightFloats both = *reinterpret_cast<const EightFloats*>(weights);
    EightFloats sum = {};
    const auto add = [&]<std::ptrdiff_t Tap>(std::integral_constant<std::ptrdiff_t, Tap>) {
      sum += __builtin_shufflevector(both, both, Tap, Tap, Tap, Tap, 4 + Tap, 4 + Tap, 4 + Tap,
                                     4 + Tap) *
             __builtin_shufflevector(load_four(one + Tap * Channels),
                                     load_four(other + Tap * Channels), 0, 1, 2, 3, 4, 5, 6, 7);
    };
    add(std::integral_constant<std::ptrdiff_t, 0>{});
    add(std::integral_constant<std::ptrdiff_t, 1>{});
    add(std::integral_constant<std::ptrdiff_t, 2>{});
    add(std::integral_constant<std::ptrdiff_t, 3>{});
    *reinterpret_cast<EightFloats*>(sums) =
        Channels == 4 ? sum : __builtin_shufflevector(sum, sum, 0, 1, 2, 4, 5, 6, 7, 7);
  }
  if (x < end)
    sum_columns<Channels, true, kTaps>(across, x, end, row + (firsts[x] - left) * Channels, sums);
}

template <class T>
WARPLIGHT_VECTORISED void round_row(const float* __restrict sums, T* __restrict row, int count) {
  round_samples(sums, row, count);
}

}  // namespace

void resize_on_cpu(const Resize& resize) {
  constexpr int kSpare = 4;
  const HostWeights across(resize.axes.across);
  const HostWeights down(resize.axes.down);
  const ConstView& in = resize.in;
  const View& out = resize.out;
  // A row goes through both passes in pieces that stay in the first-level cache.
  constexpr std::int64_t kSamplesInCache = 4096;
  const auto piece = static_cast<int>(greater<std::int64_t>(
      kSamplesInCache / in.channels * out.width / greater(in.width, out.width), 64));
  const auto sum_across = with_channel_count(in.channels, [&](auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    if (!is_integer(in.dtype)) return &sum_columns<kChannels, false, 0>;
    if constexpr (kChannels >= 3) {
      if (across.taps == 4) return &sum_columns_in_pairs<kChannels>;
    }
    return across.taps == 4 ? &sum_columns<kChannels, true, 4> : &sum_columns<kChannels, true, 0>;
  });
  const auto row_cost =
      static_cast<double>(in.row_samples() * down.taps + out.row_samples() * across.taps);

  for_each_band(out.height, row_cost, [&](int first, int end) {
    std::vector<float> between;
    std::vector<float> sums(piece * out.channels + kSpare);
    with_pixel_type(in.dtype, [&]<class T>(T) {
      Sources<T> sources;
      for (int y = first; y < end; ++y) {
        sources.choose(resize, down, y);
        for (int x = 0; x < out.width; x += piece) {
          const int count = lesser(piece, out.width - x);
          const int left = across.first[x];
          const int right = across.first[x + count - 1] + static_cast<int>(across.taps);
          between.resize(greater<std::size_t>(
              between.size(), std::size_t{1} * (right - left) * in.channels + kSpare));
          sum_pixels(resize, sources, left, right, between.data());
          sum_across(across, x, x + count, between.data(), sums.data());
          round_row(sums.data(), out.row<T>(y) + std::ptrdiff_t{x} * out.channels,
                    count * out.channels);
        }
      }
    });
  });
}

}  // namespace warplight::ops::sampling
