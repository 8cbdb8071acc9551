// The Gaussian blur on the CPU. cv::GaussianBlur rounds its weights to 8 bits for u8 images, which
// is more than a level off, and cv::sepFilter2D is slower than this.

#include <array>
#include <vector>

#include "compute/core/memory/memory.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/ops/common/lanes.hpp"
#include "compute/ops/filter/gaussian/kernels.hpp"
#include "compute/ops/filter/spans.hpp"

namespace warplight::ops {
namespace {

/// The rows that a strip of this many samples keeps between the passes stay in the cache.
constexpr int kStripSamples = 512;
constexpr int kCacheLine = 64;
constexpr int kVectors = 8;
constexpr int kBlockSamples = kVectors * sizeof(EightFloats) / sizeof(float);

/// Both passes: sums[i] = Σ weights[tap] × lines[tap][i], for whole blocks. Meanwhile it asks for
/// the memory from `coming` on, `Size` bytes for each sample.
template <std::size_t Size>
void sum_lines(const GaussianWeights& weights, const float* const* lines, float* sums, int count,
               const std::byte* coming) {
  for (int first = 0; first < count; first += kBlockSamples) {
    for (std::size_t byte = 0; byte < kBlockSamples * Size; byte += kCacheLine) {
      __builtin_prefetch(coming + first * Size + byte);
    }
    EightFloats block[kVectors] = {};
    for (int tap = 0; tap < weights.taps(); ++tap) {
      const auto* samples = reinterpret_cast<const EightFloats*>(lines[tap] + first);
      // Hiding the address keeps the compiler from indexed loads, which take two slots each.
      asm("" : "+r"(samples));
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) block[i] += weights.at[tap] * samples[i];
    }
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i) reinterpret_cast<EightFloats*>(sums + first)[i] = block[i];
  }
}

template <class T>
WARPLIGHT_VECTORISED void blur_band(const Blur& blur, int top, int bottom) {
  // An odd multiple of the cache line keeps the rows of the ring from evicting each other.
  constexpr int kPitch = kStripSamples + 16;
  const int radius = blur.weights.radius;
  const int taps = blur.weights.taps();
  const int reach = radius * blur.in.channels;
  std::vector<float> span(kStripSamples + 2 * reach);
  const Memory room = allocate_host(sizeof(float) * taps * kPitch);
  auto* ring = reinterpret_cast<float*>(room->data);
  alignas(kCacheLine) std::array<float, kStripSamples> sums;
  std::vector<const float*> shifted(taps);
  std::vector<const float*> rows(2 * taps);
  for (int tap = 0; tap < taps; ++tap) {
    shifted[tap] = &span[tap * blur.in.channels];
    rows[tap] = rows[tap + taps] = &ring[tap * kPitch];
  }
  for (int left = 0; left < blur.in.row_samples(); left += kStripSamples) {
    const int count = lesser(kStripSamples, blur.in.row_samples() - left);
    for (int step = 0; step < bottom - top + 2 * radius; ++step) {
      const int y = top - radius + step;
      read_span<T>(blur.in, blur.border, y, left - reach, left + count + reach, span.data(),
                   [](T sample) { return static_cast<float>(sample); });
      // The hardware does not foresee a jump to the next row.
      const auto next_of = [&](const auto& image, int row) {
        return image.row(clamp_to(row + 1, 0, image.height - 1)) + left * sizeof(T);
      };
      sum_lines<sizeof(T)>(blur.weights, shifted.data(), ring + step % taps * kPitch, count,
                           next_of(blur.in, y));
      if (step < 2 * radius) continue;
      sum_lines<sizeof(T)>(blur.weights, &rows[(step + 1) % taps], sums.data(), count,
                           next_of(blur.out, y - radius));
      round_samples(sums.data(), blur.out.row<T>(y - radius) + left, count);
    }
  }
}

}  // namespace

void blur_on_cpu(const Blur& blur) {
  // Each band filters `radius` rows above and below it again, so bands are few and not too thin.
  const ConstView& in = blur.in;
  const int taps = blur.weights.taps();
  const int bands = clamp_to(in.height / (taps + 8), 1, thread_count());
  const auto start_of = [&](std::int64_t band) {
    return static_cast<int>(band * in.height / bands);
  };
  for_each_band(bands, static_cast<double>(in.samples()) * taps / bands, [&](int first, int end) {
    with_pixel_type(in.dtype,
                    [&]<class T>(T) { blur_band<T>(blur, start_of(first), start_of(end)); });
  });
}

}  // namespace warplight::ops
