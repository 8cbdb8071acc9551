#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

using Profile = std::shared_ptr<const std::vector<std::uint8_t>>;

/// Null if there are no bytes.
Profile profile_from(const void* data, std::size_t size);

/// The bytes in one row, without padding.
inline std::size_t row_bytes(const ConstView& view) {
  return static_cast<std::size_t>(view.row_samples()) * size_of(view.dtype);
}

/// An image from rows that have no padding between them.
Storage from_packed_rows(const Shape& shape, const void* rows);

/// Copies real numbers between grids of one size and any types, dividing them on the way.
void convert_samples(const ConstView& from, const View& to, double divisor = 1);

/// The image as a value. `facts.alpha` says what a second or fourth channel would be; it becomes
/// `none` if there is no such channel, and `opaque` if that is full everywhere.
Value finish_image(Storage image, Facts facts = {.alpha = Alpha::straight});

/// The orientation in an EXIF block, from 1 to 8. It is 1 if the block has none.
int exif_orientation(std::string_view exif);

/// The image or f64 matrix with row 0 at the top and column 0 on the left.
Storage upright(Storage image, int orientation);

}  // namespace warplight::io
