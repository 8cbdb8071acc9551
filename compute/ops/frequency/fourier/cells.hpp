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
  int planes = 1;  ///< Those that the rows of `to` make. Fourier::compute sets it, and the next.
  int height = 0;

  WARPLIGHT_PORTABLE int plane_of(int row) const { return planes > 1 ? row / height : 0; }

  /// A cell of the whole spectrum of `to.width` real columns, of which `half` is kept.
  template <class Real>
  WARPLIGHT_PORTABLE ComplexNumber<Real> whole_spectrum_at(const ConstView& half, int x,
                                                           int row) const {
    if (x < half.width) return half.row<ComplexNumber<Real>>(row)[x];
    const int z = plane_of(row);
    const int y = row - z * height;
    const int twin_row = (z == 0 ? 0 : planes - z) * height + (y == 0 ? 0 : height - y);
    const ComplexNumber<Real> twin = half.row<ComplexNumber<Real>>(twin_row)[to.width - x];
    return {twin.real, -twin.imag};
  }
};

/// Copies one channel of an image to a plane of f32, with zeros where that is larger.
struct TakeChannel : CellBody {
  static constexpr const char* kName = "take channel";
  ConstVolume image;
  int channel;
  float stand_in;       ///< For what is not data.
  bool counts = false;  ///< Gives 1 for what is.

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = plane_of(row);
    const int y = row - z * height;
    float taken = 0;
    if (x < image.width() && y < image.height && z < image.depth) {
      const auto sample = image.rows.at<float>(x, z * image.height + y, channel);
      taken = !is_data(sample) ? stand_in : counts ? 1 : sample;
    }
    to.row<float>(row)[x] = taken;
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
