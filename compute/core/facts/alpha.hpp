#pragma once

#include <cstdint>

namespace warplight {

/// What the last channel of a two- or four-channel image is.
enum class Alpha : std::uint8_t {
  none,           ///< A channel like the others, as in an array.
  opaque,         ///< Alpha, and full everywhere, so the channels can be filtered independently.
  straight,       ///< Real transparency; colours are not multiplied by it.
  premultiplied,  ///< Real transparency; colours are already multiplied by it.
};

}  // namespace warplight
