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
  int taps;

  template <class T>
  __device__ __forceinline__ static Lanes folded(Lanes so_far, const Samples<T>& samples) {
#pragma unroll
    for (int lane = 0; lane < kLanes; ++lane) {
      so_far[lane] = Fold::of(so_far[lane], widen(samples[lane]));
    }
    return so_far;
  }

  __device__ __forceinline__ static Lanes nothing() {
    return {Fold::neutral(), Fold::neutral(), Fold::neutral(), Fold::neutral()};
  }

  // Windows this short have no common middle.
  template <int Taps, class T>
  __device__ __forceinline__ static void fold_each(const Samples<T> (&before)[kRun - 1],
                                                   const Samples<T> (&after)[kRun - 1],
                                                   Lanes (&sums)[kRun]) {
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      sums[i] = nothing();
#pragma unroll
      for (int at = i; at < i + Taps; ++at) {
        sums[i] = folded(sums[i], at < kRun - 1 ? before[at] : after[at - Taps]);
      }
    }
  }

  template <class T, class Load>
  __device__ __forceinline__ void slide(const Load& load, Lanes (&sums)[kRun]) const {
    Samples<T> before[kRun - 1];
    Samples<T> after[kRun - 1];
#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) before[i] = load(i), after[i] = load(taps + i);
    if (taps == 3) return fold_each<3>(before, after, sums);
    if (taps == 5) return fold_each<5>(before, after, sums);

    sums[kRun - 1] = nothing();
#pragma unroll
    for (int i = kRun - 2; i >= 0; --i) sums[i] = folded(sums[i + 1], before[i]);
    Lanes head = nothing();
#pragma unroll
    for (int i = 1; i < kRun; ++i) {
      head = folded(head, after[i - 1]);
      sums[i] = folded(sums[i], head);
    }

    Lanes middle = nothing();
    for (int first = kRun - 1; first < taps; first += kRun) {
      // All 8 loads leave before the first is needed, so that their latencies overlap.
      Samples<T> coming[kRun];
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
        if (first + i < taps) coming[i] = load(first + i);
      }
      // Adding in batches also keeps the rounding of long sums small.
      Lanes batch = nothing();
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
        if (first + i < taps) batch = folded(batch, coming[i]);
      }
      middle = folded(middle, batch);
    }
#pragma unroll
    for (int i = 0; i < kRun; ++i) sums[i] = folded(sums[i], middle);
  }
};

template <class Fold, class T, class Finish>
void launch_window(cuda::Queue& queue, const Names& names, const WindowJob& job,
                   const Finish& finish) {
  const int taps = 2 * job.radius + 1;
  launch<T>(queue, names, job, WindowLine<Fold>{taps}, finish, 3);
}

}  // namespace warplight::ops::separable
