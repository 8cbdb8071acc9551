#include "compute/io/image/pixels.hpp"

#include "compute/core/facts/look.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/bytes.hpp"

namespace warplight::io {
namespace {

// Any file may have so many pixels, and so many more for each of its bytes. A photograph takes a
// byte for every 5 to 100.
constexpr double kFreePixels = 1 << 24;
constexpr double kPixelsForByte = 1 << 12;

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

// `size` is the bytes in a pixel, and is a constant for the usual pixels.
template <class Size>
void reorient(const ConstView& from, const View& to, int orientation, Size size) {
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
        const std::byte* row = from.row(from_bottom ? from.height - 1 - v : v);
        std::memcpy(to.row(y) + x * size, row + (from_right ? from.width - 1 - u : u) * size, size);
      }
    }
  }
}

}  // namespace

Profile profile_from(std::string_view bytes) {
  if (bytes.empty()) return nullptr;
  return std::make_shared<const std::vector<std::uint8_t>>(bytes.begin(), bytes.end());
}

Storage rgb_from_inks(const ConstView& inks, const Profile& profile, Input& input) {
  Storage image =
      Storage::allocate(Shape::image(inks.dtype, inks.width, inks.height, inks.channels - 1));
  const View view = image.view();
  input.note(srgb_from_inks(inks, profile, view)
                 ? "CMYK is converted to sRGB by its colour profile"
                 : "CMYK is converted to RGB as ideal inks, since it has no colour profile");
  for (int y = 0; y < view.height && view.channels == 4; ++y) {
    for (int x = 0; x < view.width; ++x) view.set(x, y, 3, inks.at(x, y, 4));
  }
  return image;
}

void require_plausible_photo(double pixels, std::uint64_t file_bytes) {
  if (pixels <= kFreePixels + kPixelsForByte * static_cast<double>(file_bytes)) return;
  throw Error(
      "the file claims {:.0f} megapixels in {} bytes, so it is blank, truncated or damaged; get a "
      "fresh copy, or convert it to PNG",
      pixels / 1e6, file_bytes);
}

std::size_t padding_for_photo(const Shape& shape, std::size_t file_bytes) {
  const double due = std::ceil((1.0 * shape.rows * shape.cols - kFreePixels) / kPixelsForByte);
  return static_cast<std::size_t>(std::max(due - static_cast<double>(file_bytes), 0.0));
}

bool is_rgb(const Shape& shape, const Facts& facts) {
  return shape.dtype == DType::u8 && shape.channels == (facts.alpha == Alpha::none ? 3 : 4) &&
         facts.role == Role::picture && !facts.channel_names &&
         !(facts.look && !facts.look->channel_colours.empty());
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
  if (image.shape.channels != 2 && image.shape.channels != 4) facts.alpha = Alpha::none;
  const auto opaque = [&]<class Sample>(Sample) { return is_opaque<Sample>(image.view()); };
  if (facts.alpha != Alpha::none && with_pixel_type(image.shape.dtype, opaque)) {
    facts.alpha = Alpha::opaque;
  }
  return Value(std::move(image), std::move(facts));
}

Storage upright(Storage image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  Shape shape = image.shape;
  if (orientation >= 5) std::swap(shape.rows, shape.cols);
  if (shape.cols > limits::kMaxSide / shape.channels) throw Error("it is too wide once upright");
  Storage result = Storage::allocate(shape);
  if (shape.kind != Kind::image || shape.channels > kKernelChannels) {
    reorient(image.view(), result.view(), orientation,
             std::size_t{1} * shape.channels * size_of(shape.dtype));
    return result;
  }
  with_pixel_type(shape.dtype, [&]<class Sample>(Sample) {
    with_channel_count(shape.channels, [&](auto channels) {
      reorient(image.view(), result.view(), orientation,
               std::integral_constant<std::size_t, sizeof(Sample) * channels()>());
    });
  });
  return result;
}

}  // namespace warplight::io
