#include "compute/io/image/stb.hpp"

#include <climits>

#include <stb_image.h>

#include "compute/core/handles.hpp"
#include "compute/io/bytes.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

// stb_image counts bytes in an int.
bool stb_can_decode(std::string_view bytes, const Shape& shape) {
  constexpr int kMostBytes = 1 << 30;
  constexpr int kLongestSide = 1 << 24;
  return bytes.size() < kMostBytes && shape.bytes() < kMostBytes &&
         std::max(shape.rows, shape.cols) <= kLongestSide;
}

}  // namespace

std::optional<Storage> decode_with_stb(std::string_view bytes, const Shape& shape) {
  if (!stb_can_decode(bytes, shape)) return std::nullopt;
  int width = 0;
  int height = 0;
  int stored_channels = 0;
  const auto decode = [&](auto* function) -> void* {
    return function(unsigned_data(bytes), static_cast<int>(bytes.size()), &width, &height,
                    &stored_channels, shape.channels);
  };
  const Owned<void*, stbi_image_free> pixels(
      shape.dtype == DType::u8 ? decode(stbi_load_from_memory) : decode(stbi_load_16_from_memory));
  if (!pixels || width != shape.width() || height != shape.height()) return std::nullopt;
  return from_packed_rows(shape, pixels.get());
}

Storage require_from_stb(std::string_view bytes, std::int64_t width, std::int64_t height,
                         std::string_view format) {
  int unused = 0;
  int channels = 0;
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  if (stbi_info_from_memory(unsigned_data(bytes), size, &unused, &unused, &channels) != 0) {
    const Shape shape = Shape::image(DType::u8, width, height, channels);
    if (!stb_can_decode(bytes, shape)) {
      throw Error("{} files are read up to 1 GiB of pixels; convert this one to TIFF", format);
    }
    if (std::optional<Storage> image = decode_with_stb(bytes, shape)) return *std::move(image);
  }
  throw Error("the file is damaged, or a rare kind of {}; convert it to PNG", format);
}

}  // namespace warplight::io
