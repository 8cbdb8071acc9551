#include "compute/io/image/origin/carry.hpp"

#include "compute/io/image/origin/geotiff.hpp"
#include "compute/io/image/origin/xmp.hpp"
#include "compute/io/image/pixels.hpp"

namespace warplight::io {
namespace {

void carry_georeference(const Carrier& carrier, const Placement& placement, Origin& origin,
                        Output& output) {
  if (!origin.georeference) return;
  if (carrier.has_georeference && placement.to_file) {
    origin.georeference = moved(*origin.georeference, *placement.to_file);
    return;
  }
  origin.georeference.reset();
  output.note(carrier.has_georeference
                  ? "the georeferencing is left out, because a step has bent the image"
                  : fmt::format("{} holds no georeferencing; .tif keeps it", carrier.name));
}

}  // namespace

Value finish_photo(Storage image, Facts facts, Origin origin, const ExifAdvice& advice) {
  if (advice.is_adobe_rgb && !facts.colour.profile && image.shape.channels >= 3) {
    facts.colour.profile =
        make_profile({0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.3290}, 563.0 / 256, 3);
  }
  if (advice.orientation >= 5 && origin.resolution) {
    std::swap(origin.resolution->x, origin.resolution->y);
  }
  facts.origin = std::make_shared<const Origin>(std::move(origin));
  // A GPU turns it as it decodes.
  if (image.location() == Location::host) image = upright(std::move(image), advice.orientation);
  return finish_image(std::move(image), std::move(facts));
}

Origin carried_origin(const Carrier& carrier, const Value& value, Output& output) {
  const Facts& facts = value.facts();
  const KeptMetadata kept = output.options().metadata;
  if (kept == KeptMetadata::none) return {};
  if (facts.placement.spacing && !carrier.has_spacing) {
    output.note(fmt::format("{} holds no pixel spacing; .tif and .png keep it", carrier.name));
  }
  if (!facts.origin) return {};
  Origin origin = *facts.origin;
  const std::optional<AffineMap>& map = facts.placement.to_file;
  correct_exif(origin.exif, value);
  if (origin.resolution && map && std::abs(map->xy) > std::abs(map->xx)) {
    std::swap(origin.resolution->x, origin.resolution->y);
  }
  carry_georeference(carrier, facts.placement, origin, output);

  // A camera with no fix writes a directory of its version alone.
  bool had_location = origin.exif.location.upper_bound(0) != origin.exif.location.end();
  if (kept == KeptMetadata::keep) origin.exif.location.clear();
  if (!origin.xmp.empty()) {
    const auto xmp = corrected_xmp(origin.xmp, {.width = value.shape().cols,
                                                .height = value.shape().rows,
                                                .has_moved = map != AffineMap{},
                                                .keeps_location = kept == KeptMetadata::all});
    if (!xmp) output.note("the XMP data is damaged and is left out");
    origin.xmp = xmp ? xmp->packet : "";
    had_location |= xmp && xmp->had_location;
    origin.had_previews |= xmp && xmp->had_previews;
  }
  if (had_location && kept == KeptMetadata::keep) {
    output.note(
        "the camera's location is left out; --metadata all keeps it, as can Export options");
  }
  if (origin.had_previews) {
    output.note("embedded previews and the maker's notes are left out, as they show the original");
  }
  return origin;
}

}  // namespace warplight::io
