#pragma once

// The work around a transform: small structs that compute one cell of a grid. Each has the grid
// as its member `to`, and a name for the timings.

#include "compute/cuda/queue.hpp"

namespace warplight::ops::frequency {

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

/// One NaN or infinity would reach every cell of a spectrum.
WARPLIGHT_PORTABLE float finite_or_zero(float value) { return fabsf(value) < INFINITY ? value : 0; }

/// Copies one channel of an image to a plane of f32.
struct TakeChannel {
  static constexpr const char* kName = "take channel";
  View to;
  ConstView image;
  int channel;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    to.row<float>(y)[x] = finite_or_zero(image.at<float>(x, y, channel));
  }
};

/// Copies one channel of `from`, which may be a plane, to a channel of an image.
struct PutChannel {
  static constexpr const char* kName = "put channel";
  View to;
  int channel;
  ConstView from;
  int from_channel;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    to.set(x, y, channel, from.at<float>(x, y, from_channel));
  }
};

/// Instantiated for each kind of cell in a .cu file.
template <class Cell>
void launch_cells(cuda::Queue& queue, const Cell& cell, double bytes);

}  // namespace warplight::ops::frequency
