#pragma once

#include "compute/core/view.hpp"

namespace warplight::ops {

/// One channel, seen as objects on a background.
struct Mask {
  ConstView pixels;
  bool inverted = false;  ///< The objects are the zeros.

  /// 0 for the background. Neighbours are of one object if their keys are equal. Only labels have
  /// more than one key besides 0.
  template <class T>
  WARPLIGHT_PORTABLE int key_of(T value) const {
    if (inverted) return value == 0 ? 1 : 0;
    if constexpr (std::is_same_v<T, std::int32_t>) return value;
    return value != 0 ? 1 : 0;
  }

  /// Beyond the edge lies background.
  WARPLIGHT_PORTABLE int key_at(int x, int y) const {
    if (x < 0 || y < 0 || x >= pixels.width || y >= pixels.height) return 0;
    switch (pixels.dtype) {
      case DType::u8: return key_of(pixels.row<std::uint8_t>(y)[x]);
      case DType::u16: return key_of(pixels.row<std::uint16_t>(y)[x]);
      case DType::i32: return key_of(pixels.row<std::int32_t>(y)[x]);
      case DType::f32: return key_of(pixels.row<float>(y)[x]);
      default: return key_of(pixels.row<double>(y)[x]);
    }
  }
};

/// Calls `work(T{})` with the C++ type of any real number that a value can hold.
template <class Work>
void with_number_type(DType dtype, const Work& work) {
  if (dtype == DType::i32) return work(std::int32_t{});
  if (dtype == DType::f64) return work(double{});
  with_pixel_type(dtype, work);
}

}  // namespace warplight::ops
