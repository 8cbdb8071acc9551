#pragma once

#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

template <class Real>
struct Unfold {
  static constexpr const char* kName = "mirror half spectrum";
  static constexpr GridThreads kThreads = kCellThreads;
  View to;
  ConstView half;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    to.row<Phasor<Real>>(y)[x] = whole_spectrum_at<Real>(half, to.width, x, y);
  }
};

template <class Real>
struct Normalise {
  static constexpr const char* kName = "normalise";
  static constexpr GridThreads kThreads = kCellThreads;
  View to;
  Real scale;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    Phasor<Real>& cell = to.row<Phasor<Real>>(y)[x];
    cell = {cell.re * scale, cell.im * scale};
  }
};

struct CentredMagnitude {
  static constexpr const char* kName = "centred magnitude";
  static constexpr GridThreads kThreads = kCellThreads;
  View to;
  ConstView half;
  bool is_logarithmic;

  WARPLIGHT_PORTABLE static int uncentred(int index, int size) {
    return index - size / 2 + (index < size / 2 ? size : 0);
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const Phasor<float> cell =
        whole_spectrum_at<float>(half, to.width, uncentred(x, to.width), uncentred(y, to.height));
    const float magnitude = hypotf(cell.re, cell.im);
    to.row<float>(y)[x] = is_logarithmic ? log1pf(magnitude) : magnitude;
  }
};

}  // namespace warplight::ops::frequency
