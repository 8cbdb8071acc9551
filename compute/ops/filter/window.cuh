#pragma once

// The sum, least or greatest of a sliding window, by van Herk's idea: all 8 windows of a run share
// their middle, so that is folded once, and each adds a tail of what comes before it and a head of
// what comes after. Unlike a running sum, it never subtracts, so an infinity or a huge sample
// spoils only the windows that hold it.

#include "compute/ops/filter/separable.cuh"

namespace warplight::ops::separable {

/// `Fold` has `of(a, b)`, and `neutral()`, which changes nothing.
template <class Fold>
struct WindowLine {
  /// On one multiprocessor. One more would leave each thread too few registers.
  static constexpr int kBlocksAtOnce = 3;
  /// In samples. Past this, two passes are faster than the margins of a tile.
  static constexpr int kLongestReach = 192;

  int taps;

  template <class Four>
  __device__ __forceinline__ static Lanes folded(Lanes so_far, const Four& samples) {
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) so_far[lane] = Fold::of(so_far[lane], samples[lane]);
    return so_far;
  }

  template <class T>
  __device__ __forceinline__ static Lanes widened(const Packed<T>& samples) {
    return {samples[0], samples[1], samples[2], samples[3]};
  }

  // Windows of 3 and 5 have no middle in common.
  template <class T, class Load>
  __device__ __forceinline__ void slide_short(const Load& load, Lanes (&sums)[kRun]) const {
    Packed<T> line[kRun + 4] = {};
#pragma unroll
    for (int i = 0; i < kRun + 4; ++i) {
      if (i < kRun + 2 || taps == 5) line[i] = load();
    }
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      sums[i] = folded(folded(widened(line[i]), line[i + 1]), line[i + 2]);
      if (taps == 5) sums[i] = folded(folded(sums[i], line[i + 3]), line[i + 4]);
    }
  }

  // Folds `Count` loads, which all leave before the first is needed. Adding in such batches also
  // keeps the rounding of long sums small.
  template <int Count, class T, class Load>
  __device__ __forceinline__ static Lanes batch(const Load& load) {
    Packed<T> coming[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) coming[i] = load();
    Lanes so_far = widened(coming[0]);
#pragma unroll
    for (int i = 1; i < Count; ++i) so_far = folded(so_far, coming[i]);
    return so_far;
  }

  template <class T, int Ahead, class Load>
  __device__ __forceinline__ void slide(const Load& load, Lanes (&sums)[kRun]) const {
    if (taps < kRun - 1) return slide_short<T>(load, sums);
    Packed<T> ends[kRun - 1];
#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) ends[i] = load();

    // The middle has an even length.
    Lanes middle{Fold::neutral(), Fold::neutral(), Fold::neutral(), Fold::neutral()};
    int left = taps - (kRun - 1);
#pragma unroll 1
    for (; left >= kRun; left -= kRun) middle = folded(middle, batch<kRun, T>(load));
#pragma unroll 1
    for (; left > 0; left -= 2) middle = folded(middle, batch<2, T>(load));
    sums[kRun - 1] = middle;
#pragma unroll
    for (int i = kRun - 2; i >= 0; --i) sums[i] = folded(sums[i + 1], ends[i]);

#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) ends[i] = load();
    Lanes head = widened(ends[0]);
#pragma unroll
    for (int i = 1; i < kRun; ++i) {
      sums[i] = folded(sums[i], head);
      if (i < kRun - 1) head = folded(head, ends[i]);
    }
  }
};

template <class Fold, class T, class Finish>
void launch_window(cuda::Queue& queue, const Names& names, const WindowJob& job,
                   const Finish& finish) {
  const int taps = 2 * job.radius + 1;
  launch<T>(queue, names, job, WindowLine<Fold>{taps}, finish, 3);
}

}  // namespace warplight::ops::separable
