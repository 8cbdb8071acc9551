#pragma once

#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

/// Multiplies a half spectrum by the filter, and by what normalises the pair of transforms.
struct PassBand : CellBody {
  static constexpr const char* kName = "pass band";
  float per_column;  ///< Cycles per pixel.
  float per_row;
  float low;
  float high;
  int order;
  bool keeps_mean;

  /// Butterworth's curve, of the square of a frequency over its cut-off.
  WARPLIGHT_PORTABLE float roll_off(float squared_ratio) const {
    float power = squared_ratio;
    for (int i = 1; i < order; ++i) power *= squared_ratio;
    return 1 / (1 + power);
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const float across = static_cast<float>(x) * per_column;
    const float down = static_cast<float>(lesser(y, to.height - y)) * per_row;
    const float squared = across * across + down * down;
    float gain = per_column * per_row;
    if (x == 0 && y == 0) {
      if (!keeps_mean) gain = 0;
    } else {
      gain *= roll_off(low * low / squared);
      if (high > 0) gain *= roll_off(squared / (high * high));
    }
    ComplexNumber<float>& cell = to.row<ComplexNumber<float>>(y)[x];
    cell = {cell.real * gain, cell.imag * gain};
  }
};

}  // namespace warplight::ops::frequency
