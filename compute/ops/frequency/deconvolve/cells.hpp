#pragma once

// A product of spectra convolves as if the grid repeated. So the image lies in the top left of a
// larger grid, and its borders fill the rest: first the right or lower one, and then the left or
// upper one, which the repetition puts before it.

#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

/// The offset from the origin that a cell of a grid of `padded` stands for.
WARPLIGHT_PORTABLE int unwrapped(int index, int size, int padded) {
  return index < size + (padded - size) / 2 ? index : index - padded;
}

/// Puts the centre of a point spread function at the origin.
struct PlaceSpread : CellBody {
  static constexpr const char* kName = "place PSF";
  ConstView spread;  ///< With no data, a Gaussian of this size.
  float sigma;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const int centre_x = (spread.width - 1) / 2;
    const int centre_y = (spread.height - 1) / 2;
    const int column = (x + centre_x) % to.width;
    const int row = (y + centre_y) % to.height;
    float weight = 0;
    if (column < spread.width && row < spread.height) {
      const float dx = static_cast<float>(column - centre_x) / sigma;
      const float dy = static_cast<float>(row - centre_y) / sigma;
      weight =
          spread.data != nullptr ? spread.at<float>(column, row) : expf(-(dx * dx + dy * dy) / 2);
    }
    to.row<float>(y)[x] = weight;
  }
};

/// Multiplies a half spectrum by the PSF's, or by its conjugate to convolve with the PSF reversed.
struct Convolve : CellBody {
  static constexpr const char* kName = "multiply spectra";
  ConstView response;
  float scale;
  bool is_reversed;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    ComplexNumber<float> factor = response.row<ComplexNumber<float>>(y)[x];
    factor = {factor.real * scale, factor.imag * (is_reversed ? -scale : scale)};
    ComplexNumber<float>& cell = to.row<ComplexNumber<float>>(y)[x];
    cell = cell * factor;
  }
};

/// Fills a padded grid with `value(x, y)` for the pixels of `image`, and with their borders.
template <class Value>
WARPLIGHT_PORTABLE void pad_cell(const View& to, const ConstView& image, Border border, int x,
                                 int y, const Value& value) {
  const int column = inside(unwrapped(x, image.width, to.width), image.width, border);
  const int row = inside(unwrapped(y, image.height, to.height), image.height, border);
  to.row<float>(y)[x] = column < 0 || row < 0 ? 0 : value(column, row);
}

/// Any flat start gives the same first step.
inline constexpr float kFirstEstimate = 1;

struct PadEstimate : CellBody {
  static constexpr const char* kName = "pad estimate";
  ConstView estimate;
  Border border;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    pad_cell(to, estimate, border, x, y, [&](int column, int row) {
      return is_first ? kFirstEstimate : estimate.row<float>(row)[column];
    });
  }
};

/// What was seen, over what the estimate would look like. A gap in the data agrees with any
/// estimate, once the first step has brought that to the scale of the image.
struct PadRatio : CellBody {
  static constexpr const char* kName = "pad ratio";
  ConstView image;
  int channel;
  float stand_in;  ///< What a gap is seen as in the first step.
  ConstView blurred;
  Border border;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    pad_cell(to, image, border, x, y, [&](int column, int row) {
      // Where all is dark the transforms leave only their rounding, of either sign, and dividing
      // by it would flood the grid. After the first step, true ratios stay far below this.
      const float most_ratio = is_first ? INFINITY : 1e4F;
      const auto sample = image.at<float>(column, row, channel);
      if (!is_data(sample) && !is_first) return 1.0F;
      const float seen = greater(is_data(sample) ? sample : stand_in, 0.0F);
      const float expected = blurred.row<float>(row)[column];
      return expected > 0 ? lesser(seen / expected, most_ratio) : 0;
    });
  }
};

struct Correct : CellBody {
  static constexpr const char* kName = "correct estimate";
  ConstView factors;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    float& estimate = to.row<float>(y)[x];
    estimate = (is_first ? kFirstEstimate : estimate) * greater(factors.row<float>(y)[x], 0.0F);
  }
};

}  // namespace warplight::ops::frequency
