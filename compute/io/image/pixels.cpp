#include "compute/io/image/pixels.hpp"

#include <libexif/exif-data.h>

#include "compute/core/limits.hpp"
#include "compute/io/bytes.hpp"

namespace warplight::io {
namespace {

template <class Sample>
bool is_opaque(const ConstView& image) {
  const auto full = static_cast<Sample>(full_scale(image.dtype));
  for (int y = 0; y < image.height; ++y) {
    const Sample* row = image.row<Sample>(y);
    for (int i = image.channels - 1; i < image.row_samples(); i += image.channels) {
      if (row[i] != full) return false;
    }
  }
  return true;
}

template <class Pixel>
void reorient(const ConstView& from, const View& to, int orientation) {
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  // Narrow strips keep the source rows of a transposition in the cache.
  const int strip = transposed ? 64 : to.width;
  for (int left = 0; left < to.width; left += strip) {
    for (int y = 0; y < to.height; ++y) {
      for (int x = left; x < std::min(left + strip, to.width); ++x) {
        const int u = transposed ? y : x;
        const int v = transposed ? x : y;
        to.row<Pixel>(y)[x] = from.row<Pixel>(from_bottom ? from.height - 1 - v
                                                          : v)[from_right ? from.width - 1 - u : u];
      }
    }
  }
}

}  // namespace

Profile profile_from(const void* data, std::size_t size) {
  if (size == 0) return nullptr;
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  return std::make_shared<const std::vector<std::uint8_t>>(bytes, bytes + size);
}

Storage from_packed_rows(const Shape& shape, const void* rows) {
  Storage image = Storage::allocate(shape);
  const View view = image.view();
  const std::size_t size = row_bytes(view);
  for (int y = 0; y < view.height; ++y) {
    std::memcpy(view.row(y), static_cast<const std::byte*>(rows) + y * size, size);
  }
  return image;
}

void convert_samples(const ConstView& from, const View& to, double divisor) {
  for (int y = 0; y < to.height; ++y) {
    if (from.dtype == to.dtype && divisor == 1) {
      std::memcpy(to.row(y), from.row(y), row_bytes(to));
      continue;
    }
    for (int i = 0; i < to.row_samples(); ++i) {
      set_number(to.row(y), to.dtype, i, number_at<double>(from.row(y), from.dtype, i) / divisor);
    }
  }
}

Value finish_image(Storage image, Facts facts) {
  if (image.shape.channels % 2 == 1) facts.alpha = Alpha::none;
  const auto opaque = [&]<class Sample>(Sample) { return is_opaque<Sample>(image.view()); };
  if (facts.alpha != Alpha::none && with_pixel_type(image.shape.dtype, opaque)) {
    facts.alpha = Alpha::opaque;
  }
  return Value(std::move(image), std::move(facts));
}

int exif_orientation(std::string_view exif) {
  // libexif wants the prefix that JPEG has and that PNG and WebP usually leave out.
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  std::string block(exif.starts_with(kPrefix) ? "" : kPrefix);
  block += exif.substr(0, 65535);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(unsigned_data(block), static_cast<unsigned>(block.size())),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

Storage upright(Storage image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  Shape shape = image.shape;
  if (orientation >= 5) std::swap(shape.rows, shape.cols);
  if (shape.cols > limits::kMaxSide / shape.channels) throw Error("it is too wide once upright");
  Storage result = Storage::allocate(shape);
  if (shape.dtype == DType::f64) {
    reorient<double>(image.view(), result.view(), orientation);
    return result;
  }
  with_pixel_type(shape.dtype, [&]<class Sample>(Sample) {
    with_channel_count(shape.channels, [&](auto channels) {
      reorient<std::array<Sample, channels()>>(image.view(), result.view(), orientation);
    });
  });
  return result;
}

}  // namespace warplight::io
