#pragma once

#include <memory>
#include <span>

#include "compute/core/facts/look.hpp"
#include "compute/core/value/value.hpp"

namespace warplight::io {

using Palette = std::vector<Look::Rgb>;

/// Null for a look that says nothing.
std::shared_ptr<const Look> shared(Look look);

/// For numbers of `dtype` whose white is `white`.
Look look_of_depth(double white, DType dtype);

/// 256 greys, from black to white or the other way.
Palette grey_palette(bool is_inverted = false);

/// Whether the palette goes evenly from one colour to another, so that an index is a quantity.
bool is_ramp(const Palette& palette);

/// Shows each index of `dtype` in its colour.
Look look_of_palette(Palette palette, DType dtype);

/// The colour in which a look with a palette shows each number of a u8 image.
Palette colours_of_bytes(const Look& look);

/// One channel of indices as RGB. An index past the palette is black.
Storage expanded(const ConstView& indices, const Palette& palette);

}  // namespace warplight::io
