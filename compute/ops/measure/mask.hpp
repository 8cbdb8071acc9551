#pragma once

#include "compute/core/value/view.hpp"

namespace warplight::ops {

/// Zero is background, and so is NaN, which stands for no data.
template <class T>
WARPLIGHT_PORTABLE bool is_object(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value != 0;
  } else {
    return (value < 0) | (value > 0);
  }
}

/// One channel, seen as objects on a background.
struct Mask {
  ConstView pixels;
  bool inverted = false;  ///< The objects are the zeros.
  bool by_value = false;  ///< The pixels are whole numbers that tell objects apart.
  int planes = 1;         ///< The pixels are the rows of all of these.

  WARPLIGHT_PORTABLE int height() const {
    return planes == 1 ? pixels.height : pixels.height / planes;
  }

  /// Whether all of a row lies on the edge of the image or the volume.
  WARPLIGHT_PORTABLE bool is_on_face(int row) const {
    const int y = row % height();
    const int z = row / height();
    return y == 0 || y == height() - 1 || (planes > 1 && (z == 0 || z == planes - 1));
  }

  /// 0 for the background. Neighbours are of one object if their keys are equal.
  template <class T>
  WARPLIGHT_PORTABLE int key_of(T value) const {
    if (by_value) return is_object(value) ? static_cast<int>(value) : 0;
    return is_object(value) != inverted ? 1 : 0;
  }

  /// Beyond the edge lies background. Beyond the last row of a plane lies the next plane.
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
void with_sample_type(DType dtype, const Work& work) {
  if (dtype == DType::i32) return work(std::int32_t{});
  if (dtype == DType::f64) return work(double{});
  with_pixel_type(dtype, work);
}

}  // namespace warplight::ops
