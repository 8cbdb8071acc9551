#pragma once

#include "compute/core/facts/colour.hpp"
#include "compute/io/input.hpp"

namespace warplight::io {

/// Null if there are no bytes.
Profile profile_from(std::string_view bytes);

/// sRGB from four channels of ink. A fifth stays, as alpha.
Storage rgb_from_inks(const ConstView& inks, const Profile& profile, Input& input);

/// For the codecs that can describe a blank image of any size in a few bytes. Throws if there are
/// more pixels than a file so short may claim.
void require_plausible_photo(double pixels, std::uint64_t file_bytes);

/// How many bytes a file of ours must grow by to pass that check.
std::size_t padding_for_photo(const Shape& shape, std::size_t file_bytes);

/// The bytes in one row, without padding.
inline std::size_t row_bytes(const ConstView& view) {
  return static_cast<std::size_t>(view.row_samples()) * size_of(view.dtype);
}

/// Whether formats for stacks should hold the channels as 8-bit colour, and not each by itself.
bool is_rgb(const Shape& shape, const Facts& facts);

template <class Test>
bool has_sample(const ConstView& view, const Test& test) {
  for (int y = 0; y < view.height; ++y) {
    for (int i = 0; i < view.row_samples(); ++i) {
      if (test(number_at<double>(view.row(y), view.dtype, i))) return true;
    }
  }
  return false;
}

/// An image from rows that have no padding between them.
Storage from_packed_rows(const Shape& shape, const void* rows);

/// Copies real numbers between grids of one size and any types, dividing them on the way.
void convert_samples(const ConstView& from, const View& to, double divisor = 1);

/// The image as a value. `facts.alpha` says what a second or fourth channel would be; it becomes
/// `none` if there is no such channel, and `opaque` if that is full everywhere.
Value finish_image(Storage image, Facts facts = {.alpha = Alpha::straight});

/// The image or matrix with row 0 at the top and column 0 on the left.
Storage upright(Storage image, int orientation);

}  // namespace warplight::io
