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
  ConstVolume spread;  ///< With no data, a Gaussian of this size.
  float sigma;
  float sigma_in_planes;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = plane_of(row);
    const int cell[3] = {x, row - z * height, z};
    const int sizes[3] = {to.width, height, planes};
    int at[3];
    float squared = 0;
    bool is_inside = true;
    for (int axis = 0; axis < 3; ++axis) {
      const int centre = (spread.size(axis) - 1) / 2;
      at[axis] = (cell[axis] + centre) % sizes[axis];
      is_inside = is_inside && at[axis] < spread.size(axis);
      const float apart =
          static_cast<float>(at[axis] - centre) / (axis < 2 ? sigma : sigma_in_planes);
      squared += apart * apart;
    }
    to.row<float>(row)[x] = !is_inside ? 0
                            : spread.rows.data != nullptr
                                ? spread.plane(at[2]).at<float>(at[0], at[1])
                                : expf(-squared / 2);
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

/// Fills a padded grid with `value(x, y, z)` for the pixels of `image`, and with their borders.
template <class Value>
WARPLIGHT_PORTABLE void pad_cell(const CellBody& grid, const ConstVolume& image, Border border,
                                 int x, int row, const Value& value) {
  const int z = grid.plane_of(row);
  const int column = inside(unwrapped(x, image.width(), grid.to.width), image.width(), border);
  const int line =
      inside(unwrapped(row - z * grid.height, image.height, grid.height), image.height, border);
  const int plane = inside(unwrapped(z, image.depth, grid.planes), image.depth, border);
  grid.to.row<float>(row)[x] = column < 0 || line < 0 || plane < 0 ? 0 : value(column, line, plane);
}

/// Any flat start gives the same first step.
inline constexpr float kFirstEstimate = 1;

struct PadEstimate : CellBody {
  static constexpr const char* kName = "pad estimate";
  ConstVolume estimate;
  Border border;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    pad_cell(*this, estimate, border, x, y, [&](int column, int row, int plane) {
      return is_first ? kFirstEstimate : estimate.row<float>(row, plane)[column];
    });
  }
};

/// What was seen, over what the estimate would look like. A gap in the data agrees with any
/// estimate, once the first step has brought that to the scale of the image.
struct PadRatio : CellBody {
  static constexpr const char* kName = "pad ratio";
  ConstVolume image;
  int channel;
  float stand_in;  ///< What a gap is seen as in the first step.
  ConstView blurred;
  Border border;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    pad_cell(*this, image, border, x, y, [&](int column, int row, int plane) {
      // Where all is dark the transforms leave only their rounding, of either sign, and dividing
      // by it would flood the grid. After the first step, true ratios stay far below this.
      const float most_ratio = is_first ? INFINITY : 1e4F;
      const auto sample = image.plane(plane).at<float>(column, row, channel);
      if (!is_data(sample) && !is_first) return 1.0F;
      const float seen = greater(is_data(sample) ? sample : stand_in, 0.0F);
      const float expected = blurred.row<float>(plane * height + row)[column];
      return expected > 0 ? lesser(seen / expected, most_ratio) : 0;
    });
  }
};

struct Correct : CellBody {
  static constexpr const char* kName = "correct estimate";
  ConstView factors;  ///< On the padded grid.
  int estimate_height;
  bool is_first;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = planes > 1 ? row / estimate_height : 0;
    const float factor = factors.row<float>(row + z * (height - estimate_height))[x];
    float& estimate = to.row<float>(row)[x];
    estimate = (is_first ? kFirstEstimate : estimate) * greater(factor, 0.0F);
  }
};

}  // namespace warplight::ops::frequency
