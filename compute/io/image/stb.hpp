#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// The image, in the type and channels of `shape`, or nothing if stb_image refuses it. stb_image
/// fills a truncated file up with zeros, so the caller checks the length first.
std::optional<Storage> decode_with_stb(std::string_view bytes, const Shape& shape);

/// An 8-bit image of this size in a format that only stb_image reads. Throws if that fails.
Storage require_from_stb(std::string_view bytes, std::int64_t width, std::int64_t height,
                         std::string_view format);

}  // namespace warplight::io
