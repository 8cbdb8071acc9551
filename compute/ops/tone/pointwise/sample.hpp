#pragma once

// Most tone operations are a function of one sample. Each writes that function once, as a small
// struct, and one body deals with types, channels and alpha for them all, on the CPU and the GPU.

#include "compute/core/facts/alpha.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops::tone {

/// One colour of one pixel, as a function sees it.
struct Sample {
  float value;
  float white;  ///< 1, or the alpha by which `value` is still multiplied.
  bool has_other;
  float other;        ///< The same colour of the second image, or its only one.
  float other_alpha;  ///< 1 if it has none.
  int x;
  int y;
  std::int64_t index;  ///< Counts all the samples of the image, row by row.
  // Only for a function that asks for them.
  int channel = 0;
  float luma = 0;  ///< Of the pixel's colours, on the scale of `value`.
};

/// What a function needs, unless it says otherwise.
struct SampleFunction {
  /// Does not depend on the position, so with no second image a table can stand in for it.
  static constexpr bool kIsCurve = false;
  /// Is such a curve, but another for each channel.
  static constexpr bool kIsCurveOfChannel = false;
  static constexpr bool kHasOther = false;
  /// Depends on the sample's channel, or on the pixel's other colours.
  static constexpr bool kSeesPixel = false;
  /// Gets premultiplied colours divided by their alpha, and its result multiplied again.
  static constexpr bool kWantsStraight = false;
  /// Gets stored values, where the others get integers as 0..1. Every result is 0..1.
  static constexpr bool kWantsStored = false;
};

/// What a stored 1 stands for.
WARPLIGHT_PORTABLE float unit_of(DType dtype) {
  return dtype == DType::u8 ? 1 / 255.0F : dtype == DType::u16 ? 1 / 65535.0F : 1;
}

struct Operand {
  ConstView image = {};
  Alpha alpha = Alpha::none;

  WARPLIGHT_PORTABLE bool has_alpha() const { return alpha != Alpha::none; }
  WARPLIGHT_PORTABLE int colours() const { return image.channels - (has_alpha() ? 1 : 0); }
  WARPLIGHT_PORTABLE float unit() const { return unit_of(image.dtype); }
};

/// The factor between a premultiplied colour and the straight one. With no alpha at all, the
/// colour is light that nothing covers, and stays as it is.
WARPLIGHT_PORTABLE float coverage_of(float alpha) { return alpha > 0 ? alpha : 1; }

}  // namespace warplight::ops::tone
