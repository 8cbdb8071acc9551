#pragma once

#include "compute/ops/filter/gaussian/kernels.hpp"
#include "compute/ops/filter/separable.cuh"

namespace warplight::ops::separable {

struct GaussianLine {
  using Four = Lanes;
  using Between = float;
  /// On one multiprocessor. One more would leave each thread too few registers.
  static constexpr int kBlocksAtOnce = 2;
  /// In samples. Past this, two passes are faster than the margins of a tile.
  static constexpr int kLongestReach = 120;

  GaussianWeights weights;

  // sums[i] = Σ weights[tap] × line[i + tap]. The window holds the last 8 loads. It turns like a
  // ring, and since the loop is unrolled by its length, turning it only renames registers.
  template <class T, int Ahead, class Load>
  __device__ __forceinline__ void slide(const Load& load, Lanes (&sums)[kRun]) const {
    Lanes window[kRun];
    const auto enter = [&](int place, const Packed<T>& samples) {
#pragma unroll
      for (int lane = 0; lane < kLanes; ++lane) window[place][lane] = samples[lane];
    };
#pragma unroll
    for (int i = 0; i < kRun; ++i) sums[i] = {};
#pragma unroll
    for (int i = 0; i < kRun - 1; ++i) enter(i, load());

    // Loads leave `Ahead` turns before they are needed, so that their latencies overlap.
    const int taps = weights.taps();
    Packed<T> coming[Ahead] = {};
#pragma unroll
    for (int turn = 0; turn < Ahead; ++turn) {
      if (turn < taps) coming[turn] = load();
    }
    const auto go_round = [&](int first, bool is_near_end) {
#pragma unroll
      for (int turn = 0; turn < kRun; ++turn) {
        if (is_near_end && first + turn >= taps) return;
        enter((turn + kRun - 1) % kRun, coming[turn % Ahead]);
        if (!is_near_end || first + turn + Ahead < taps) coming[turn % Ahead] = load();
        const float weight = weights.at[first + turn] * kWeightScale<T>;
#pragma unroll
        for (int i = 0; i < kRun; ++i) {
#pragma unroll
          for (int lane = 0; lane < kLanes; ++lane)
            sums[i][lane] += weight * window[(turn + i) % kRun][lane];
        }
      }
    };
    int first = 0;
#pragma unroll 1
    for (; first + kRun + Ahead <= taps; first += kRun) go_round(first, false);
#pragma unroll 1
    for (; first < taps; first += kRun) go_round(first, true);
  }
};

/// Blurs, and gives each sum to `finish`.
template <class T, class Finish>
void launch_gaussian(cuda::Queue& queue, const Names& names, const Blur& blur,
                     const Finish& finish) {
  launch<T>(queue, names, {blur.in, blur.out, blur.border, blur.weights.radius},
            GaussianLine{blur.weights}, finish, 2.0 * blur.weights.taps());
}

}  // namespace warplight::ops::separable
