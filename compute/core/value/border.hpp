#pragma once

#include "compute/core/value/view.hpp"

namespace warplight {

/// What lies beyond the edge of an image `a b c`.
enum class Border : std::uint8_t {
  clamp,   ///< a a | a b c
  mirror,  ///< b a | a b c
  wrap,    ///< b c | a b c
  zero,    ///< 0 0 | a b c
};

/// For an index outside the image, and a border that mirrors or wraps.
WARPLIGHT_SELDOM int repeated_index(int index, int size, Border border) {
  // Positions left of the image are reflected about its edge, to keep the remainder positive.
  const auto distance = static_cast<unsigned>(index < 0 ? -1 - index : index);
  const auto offset = static_cast<int>(distance % size);
  const bool reversed = border == Border::wrap ? index < 0 : (distance / size) % 2 == 1;
  return reversed ? size - 1 - offset : offset;
}

/// The index within `size` that stands for `index`, however far outside it is, or -1 for a zero.
WARPLIGHT_PORTABLE int inside(int index, int size, Border border) {
  if (static_cast<unsigned>(index) < static_cast<unsigned>(size)) return index;
  if (border == Border::clamp) return index < 0 ? 0 : size - 1;
  return border == Border::zero ? -1 : repeated_index(index, size, border);
}

/// One sample of an image of type T, at any position.
template <class T>
WARPLIGHT_PORTABLE T sample_at(const ConstView& image, int x, int y, int channel, Border border) {
  x = inside(x, image.width, border);
  y = inside(y, image.height, border);
  return x < 0 || y < 0 ? T{0} : image.row<T>(y)[x * image.channels + channel];
}

}  // namespace warplight
