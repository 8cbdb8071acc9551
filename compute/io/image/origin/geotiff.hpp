#pragma once

#include "compute/io/image/origin/tags.hpp"

namespace warplight::io {

bool is_geotiff_tag(std::uint16_t id);

/// What a page's GeoTIFF tags say, if it has any.
std::optional<Georeference> georeference_in(const Tags& tags);

/// The size of a pixel on the ground, if the coordinates are known to be metres.
std::optional<PixelSpacing> ground_spacing(const Georeference& georeference);

/// The same places, for a grid whose pixels `to_old` maps to those described.
Georeference moved(Georeference georeference, const AffineMap& to_old);

Tags geotiff_tags(const Georeference& georeference);

}  // namespace warplight::io
