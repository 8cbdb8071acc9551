#pragma once

#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

template <class Real>
struct Unfold : CellBody {
  static constexpr const char* kName = "mirror half spectrum";
  ConstView half;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    to.row<ComplexNumber<Real>>(y)[x] = whole_spectrum_at<Real>(half, x, y);
  }
};

template <class Real>
struct Normalise : CellBody {
  static constexpr const char* kName = "normalise";
  Real scale;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    ComplexNumber<Real>& cell = to.row<ComplexNumber<Real>>(y)[x];
    cell = {cell.real * scale, cell.imag * scale};
  }
};

struct CentredMagnitude : CellBody {
  static constexpr const char* kName = "centred magnitude";
  ConstView half;
  bool is_logarithmic;

  WARPLIGHT_PORTABLE static int uncentred(int index, int size) {
    return index - size / 2 + (index < size / 2 ? size : 0);
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const ComplexNumber<float> cell =
        whole_spectrum_at<float>(half, uncentred(x, to.width), uncentred(y, to.height));
    const float magnitude = hypotf(cell.real, cell.imag);
    to.row<float>(y)[x] = is_logarithmic ? log1pf(magnitude) : magnitude;
  }
};

}  // namespace warplight::ops::frequency
