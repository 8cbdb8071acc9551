#pragma once

#include "compute/ops/learning/pixels/features/kernels.hpp"
#include "compute/ops/measure/mask.hpp"
#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

/// Pixels count through all the rows of the strokes.
struct IsPainted {
  ConstView strokes;

  WARPLIGHT_PORTABLE bool operator()(int pixel) const {
    return is_object(strokes.at<float>(pixel % strokes.width, pixel / strokes.width));
  }
};

struct ReadClass {
  ConstView strokes;
  const int* pixels;
  float* classes;

  WARPLIGHT_PORTABLE void operator()(int i) const {
    classes[i] = strokes.at<float>(pixels[i] % strokes.width, pixels[i] / strokes.width);
  }
};

/// A painted pixel of a tile.
struct Example {
  int pixel;
  int row;  ///< Of the table.
  float label;
};

struct CopyExample {
  FeaturePlanes features;
  const Example* examples;
  Cells table;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const Example& own = examples[at.row];
    table.at(own.row, at.column) =
        at.column < features.count ? features.at(at.column, own.pixel) : own.label;
  }
};

}  // namespace warplight::ops
