#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// Deflate cannot shrink data by more than this, which exposes a size that a header only claims.
inline constexpr double kMostDeflateRatio = 1032;

enum class Wrapping : std::uint8_t { none, zlib, gzip };

/// Decompresses as the current stage of `input`. Throws if there are more than `most_bytes`.
std::string inflated(std::string_view packed, Wrapping wrapping, std::size_t most_bytes,
                     Input& input);

inline bool is_gzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }

/// The content of a gzip file.
std::string gunzip(Input& input);

std::uint32_t crc_of(std::string_view bytes);

}  // namespace warplight::io
