#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// Whether stb_image, which counts bytes in an int, can decode an image of this shape.
bool stb_can_decode(std::string_view bytes, const Shape& shape);

/// The image, in the type and channels of `shape`, or nothing if stb_image refuses it. stb_image
/// fills a truncated file up with zeros, so the caller checks the length first.
std::optional<Storage> decode_with_stb(std::string_view bytes, const Shape& shape);

}  // namespace warplight::io
