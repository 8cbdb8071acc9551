#pragma once

// The work around a transform: small structs that compute one cell of a grid. Each has the grid
// as its member `to`, and a name for the timings.

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"

namespace warplight::ops::frequency {

inline constexpr GridThreads kCellThreads = {.across = 128, .down = 2, .rows_each = 4};

template <class Real>
struct alignas(2 * sizeof(Real)) Phasor {
  Real re;
  Real im;
};

/// Cell (x, y) of the whole spectrum of `width` real columns, of which `half` is kept.
template <class Real>
WARPLIGHT_PORTABLE Phasor<Real> whole_spectrum_at(const ConstView& half, int width, int x, int y) {
  if (x < half.width) return half.row<Phasor<Real>>(y)[x];
  const Phasor<Real> twin = half.row<Phasor<Real>>(y == 0 ? 0 : half.height - y)[width - x];
  return {twin.re, -twin.im};
}

/// Copies one channel of an image to a plane of f32, with zeros where that is larger.
struct TakeChannel {
  static constexpr const char* kName = "take channel";
  static constexpr GridThreads kThreads = kCellThreads;
  View to;
  ConstView image;
  int channel;
  float stand_in;       ///< For what is not data.
  bool counts = false;  ///< Gives 1 for what is.

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    float taken = 0;
    if (x < image.width && y < image.height) {
      const auto sample = image.at<float>(x, y, channel);
      taken = !is_data(sample) ? stand_in : counts ? 1 : sample;
    }
    to.row<float>(y)[x] = taken;
  }
};

/// Copies a plane to one channel of a result. What is not data in the image stays as it was, and so
/// does everything if there is no plane.
struct PutChannel {
  static constexpr const char* kName = "put channel";
  static constexpr GridThreads kThreads = kCellThreads;
  View to;
  ConstView image;
  int channel;
  ConstView plane = {};

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const auto sample = image.at<float>(x, y, channel);
    to.set(x, y, channel,
           plane.data != nullptr && is_data(sample) ? plane.row<float>(y)[x] : sample);
  }
};

}  // namespace warplight::ops::frequency
