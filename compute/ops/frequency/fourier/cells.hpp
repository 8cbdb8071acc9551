#pragma once

// The work around a transform: small structs that compute one cell of a grid. Each has a name
// for the timings.

#include "compute/core/value/complex.hpp"
#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"

namespace warplight::ops::frequency {

struct CellBody {
  static constexpr GridThreads kThreads = {.across = 128, .down = 2, .rows_each = 4};
  View to;
};

/// Cell (x, y) of the whole spectrum of `width` real columns, of which `half` is kept.
template <class Real>
WARPLIGHT_PORTABLE ComplexNumber<Real> whole_spectrum_at(const ConstView& half, int width, int x,
                                                         int y) {
  if (x < half.width) return half.row<ComplexNumber<Real>>(y)[x];
  const ComplexNumber<Real> twin =
      half.row<ComplexNumber<Real>>(y == 0 ? 0 : half.height - y)[width - x];
  return {twin.real, -twin.imag};
}

/// Copies one channel of an image to a plane of f32, with zeros where that is larger.
struct TakeChannel : CellBody {
  static constexpr const char* kName = "take channel";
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
struct PutChannel : CellBody {
  static constexpr const char* kName = "put channel";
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
