#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"

namespace warplight::ops::series {

inline constexpr int kMostFrames = 128;
inline constexpr int kMostSortedFrames = 31;

/// Sixteen bytes of a row: one load on a GPU, and one vector on a CPU. Every row is a whole number
/// of these, with its padding.
template <class T>
struct alignas(16) Piece {
  static constexpr int kSamples = 16 / sizeof(T);

  T samples[kSamples];
};

/// The same rows at several times, the oldest first. They may lie anywhere in memory.
template <class T>
struct Frames {
  const std::byte* data[kMostFrames];
  int count;
  View out;

  WARPLIGHT_PORTABLE Piece<T> read(int frame, int x, int y) const {
    return reinterpret_cast<const Piece<T>*>(data[frame] + y * out.stride)[x];
  }
  WARPLIGHT_PORTABLE void write(int x, int y, const Piece<T>& piece) const {
    out.row<Piece<T>>(y)[x] = piece;
  }
};

template <class T>
WARPLIGHT_PORTABLE Piece<T> distance_between(Piece<T> first, const Piece<T>& second) {
  WARPLIGHT_UNROLL
  for (int i = 0; i < Piece<T>::kSamples; ++i) {
    const T a = first.samples[i];
    const T b = second.samples[i];
    first.samples[i] = static_cast<T>(a > b ? a - b : b - a);
  }
  return first;
}

/// Of the first frame and the last.
template <class T>
struct FrameDifference : Frames<T> {
  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    this->write(x, y, distance_between(this->read(this->count - 1, x, y), this->read(0, x, y)));
  }
};

/// Each result is summed afresh. A running sum would drift, and keep a NaN for ever.
template <class T>
struct MeanOfFrames : Frames<T> {
  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    constexpr int kSamples = Piece<T>::kSamples;
    // Whole numbers add up exactly in f32. Floats are divided first, so that no sum overflows.
    const auto frames = static_cast<float>(this->count);
    const float share = std::is_integral_v<T> ? 1 : 1 / frames;
    float sums[kSamples] = {};
    Piece<T> piece = {};
    for (int frame = 0; frame < this->count; ++frame) {
      piece = this->read(frame, x, y);
      WARPLIGHT_UNROLL
      for (int i = 0; i < kSamples; ++i) sums[i] += share * static_cast<float>(piece.samples[i]);
    }
    WARPLIGHT_UNROLL
    for (int i = 0; i < kSamples; ++i)
      piece.samples[i] = to_pixel<T>(std::is_integral_v<T> ? sums[i] / frames : sums[i]);
    this->write(x, y, piece);
  }
};

/// An insertion sort of minima and maxima alone, which has no branch and so sorts all the samples
/// of a piece at once. Only the lower half is kept, as the median is its last.
template <class T>
struct MedianOfFrames : Frames<T> {
  int sorted;          ///< How many of the frames, from the first.
  bool is_subtracted;  ///< The result is how far the last frame is from the median.

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const int middle = sorted / 2;
    Piece<T> lowest[kMostSortedFrames / 2 + 1];
    lowest[0] = this->read(0, x, y);
    for (int frame = 1; frame < sorted; ++frame) {
      Piece<T> rising = this->read(frame, x, y);
      for (int rank = 0; rank < lesser(frame, middle + 1); ++rank) order(lowest[rank], rising);
      if (frame <= middle) lowest[frame] = rising;
    }
    this->write(x, y,
                is_subtracted ? distance_between(this->read(this->count - 1, x, y), lowest[middle])
                              : lowest[middle]);
  }

  WARPLIGHT_PORTABLE static void order(Piece<T>& kept, Piece<T>& high) {
    Piece<T> low = kept;
    WARPLIGHT_UNROLL
    for (int i = 0; i < Piece<T>::kSamples; ++i) {
      const T a = low.samples[i];
      const T b = high.samples[i];
      if constexpr (std::is_integral_v<T>) {
        low.samples[i] = lesser(a, b);
        high.samples[i] = greater(a, b);
      } else {
        low.samples[i] = least_of(a, b);
        high.samples[i] = greatest_of(a, b);
      }
    }
    kept = low;
  }
};

}  // namespace warplight::ops::series
