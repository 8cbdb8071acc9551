#pragma once

// Most tone operations are a function of one sample. Each writes that function once, as a small
// struct, and one loop on the CPU and one kernel deal with types, channels and alpha for them all.

#include "compute/core/alpha.hpp"
#include "compute/cuda/queue.hpp"

namespace warplight::ops::tone {

/// One colour of one pixel, as a function sees it.
struct Sample {
  float value;
  float other;        ///< The same colour of the second image, or its only one.
  float other_alpha;  ///< 1 if it has none.
  int x;
  int y;
  std::int64_t index;  ///< Counts all the samples of the image, row by row.
};

/// What a function needs, unless it says otherwise.
struct SampleFunction {
  /// Depends on `value` alone, so a table can stand in for it.
  static constexpr bool kIsCurve = false;
  static constexpr bool kHasOther = false;
  /// Gets premultiplied colours divided by their alpha, and its result multiplied again.
  static constexpr bool kWantsStraight = false;
  /// Gets stored values, where the others get integers as 0..1. Every result is 0..1.
  static constexpr bool kWantsStored = false;
};

struct Operand {
  ConstView image = {};
  Alpha alpha = Alpha::none;

  WARPLIGHT_PORTABLE bool has_alpha() const { return alpha != Alpha::none; }
  WARPLIGHT_PORTABLE int colours() const { return image.channels - (has_alpha() ? 1 : 0); }
  WARPLIGHT_PORTABLE float unit() const {
    return image.dtype == DType::u8 ? 1 / 255.0F : image.dtype == DType::u16 ? 1 / 65535.0F : 1;
  }
};

/// `out` has the size and channels of `in`, whose alpha it keeps, in any type.
struct Pointwise {
  Operand in;
  View out;
  Operand other = {};

  Cost cost() const { return {.bytes = in.image.bytes() + other.image.bytes() + out.bytes()}; }
};

/// The factor between a premultiplied colour and the straight one. With no alpha at all, the
/// colour is light that nothing covers, and stays as it is.
WARPLIGHT_PORTABLE float coverage_of(float alpha) { return alpha > 0 ? alpha : 1; }

/// Instantiated for each function in a .cu file.
template <class Function>
void launch_pointwise(cuda::Queue& queue, const char* name, const Pointwise& job,
                      const Function& function);

}  // namespace warplight::ops::tone
