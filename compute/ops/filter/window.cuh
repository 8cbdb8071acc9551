#pragma once

// The sum, least or greatest of a sliding window, by van Herk's idea: all 8 windows of a run share
// their middle, so that is folded once, and each adds a tail of what comes before it and a head of
// what comes after. Unlike a running sum, it never subtracts, so an infinity or a huge sample
// spoils only the windows that hold it.

#include "compute/ops/filter/separable.cuh"

namespace warplight::ops::separable {

/// `Fold` has `of(a, b)` for floats, and `neutral()`, which changes nothing.
template <class Fold>
struct InFloats {
  using Four = Lanes;
  using Between = float;
  /// On one multiprocessor. One more would leave each thread too few registers.
  static constexpr int kBlocksAtOnce = 3;

  __device__ static Four neutral() {
    return {Fold::neutral(), Fold::neutral(), Fold::neutral(), Fold::neutral()};
  }
  template <class T>
  __device__ __forceinline__ static Four widened(const Packed<T>& samples) {
    return {samples[0], samples[1], samples[2], samples[3]};
  }
  __device__ __forceinline__ static Four folded(Four so_far, const Four& samples) {
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) so_far[lane] = Fold::of(so_far[lane], samples[lane]);
    return so_far;
  }
};

/// For results that fit 16 bits, at half the instructions and half the shared memory. `Fold` has
/// `of_halves(a, b)` and `kNeutralHalves`.
template <class Fold>
struct InHalves {
  using Four = Halves;
  using Between = std::uint16_t;
  static constexpr int kBlocksAtOnce = 5;

  __device__ static Four neutral() { return {Fold::kNeutralHalves, Fold::kNeutralHalves}; }
  __device__ __forceinline__ static Four widened(const Halves& samples) { return samples; }
  __device__ __forceinline__ static Four widened(const Packed<std::uint8_t>& samples) {
    return {__byte_perm(samples.words[0], 0, 0x4140), __byte_perm(samples.words[0], 0, 0x4342)};
  }
  __device__ __forceinline__ static Four folded(const Four& a, const Four& b) {
    return {Fold::of_halves(a.words[0], b.words[0]), Fold::of_halves(a.words[1], b.words[1])};
  }
};

template <class In>
struct WindowLine : In {
  using Four = typename In::Four;
  using In::folded;
  using In::widened;
  /// In samples. Past this, two passes are faster than the margins of a tile.
  static constexpr int kLongestReach = 192;
  static constexpr double kSampleFlops = 3;

  int taps;

  explicit WindowLine(const WindowJob& job) : taps(2 * job.radius + 1) {}

  template <class T>
  __device__ __forceinline__ static Four with(const Four& so_far, const Packed<T>& samples) {
    return folded(so_far, widened(samples));
  }

  // Windows of 3 and 5 have no middle in common.
  template <class T, class Load>
  __device__ __forceinline__ void slide_short(const Load& load, Four (&sums)[kRun]) const {
    Packed<T> line[kRun + 4] = {};
#pragma unroll
    for (int i = 0; i < kRun + 4; ++i) {
      if (i < kRun + 2 || taps == 5) line[i] = load();
    }
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      sums[i] = with(with(widened(line[i]), line[i + 1]), line[i + 2]);
      if (taps == 5) sums[i] = with(with(sums[i], line[i + 3]), line[i + 4]);
    }
  }

  // Folds `Count` loads, which all leave before the first is needed. Adding in such batches also
  // keeps the rounding of long sums small.
  template <int Count, class T, class Load>
  __device__ __forceinline__ static Four batch(const Load& load) {
    Packed<T> coming[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) coming[i] = load();
    Four so_far = widened(coming[0]);
#pragma unroll
    for (int i = 1; i < Count; ++i) so_far = with(so_far, coming[i]);
    return so_far;
  }

  template <class T, int Ahead, class Load>
  __device__ __forceinline__ void slide(const Load& load, Four (&sums)[kRun]) const {
    if (taps < kRun - 1) return slide_short<T>(load, sums);
    Packed<T> ends[kRun - 1];
#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) ends[i] = load();

    // The middle has an even length.
    Four middle = In::neutral();
    int left = taps - (kRun - 1);
#pragma unroll 1
    for (; left >= kRun; left -= kRun) middle = folded(middle, batch<kRun, T>(load));
#pragma unroll 1
    for (; left > 0; left -= 2) middle = folded(middle, batch<2, T>(load));
    sums[kRun - 1] = middle;
#pragma unroll
    for (int i = kRun - 2; i >= 0; --i) sums[i] = with(sums[i + 1], ends[i]);

#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) ends[i] = load();
    Four head = widened(ends[0]);
#pragma unroll
    for (int i = 1; i < kRun; ++i) {
      sums[i] = folded(sums[i], head);
      if (i < kRun - 1) head = with(head, ends[i]);
    }
  }
};

}  // namespace warplight::ops::separable
