#include "compute/io/image/origin/geotiff.hpp"

#include <cmath>

namespace warplight::io {
namespace {

constexpr std::uint16_t kPixelScale = 33550;
constexpr std::uint16_t kTiePoints = 33922;
constexpr std::uint16_t kTransformation = 34264;
constexpr std::uint16_t kKeyDirectory = 34735;
constexpr std::uint16_t kKeyTexts = 34737;

// 0 unless the directory holds the key's value itself.
double key_of(const Tags& keys, int key) {
  const std::vector<double> entries = numbers_of(keys, kKeyDirectory);
  for (std::size_t at = 4; at + 4 <= entries.size(); at += 4) {
    if (entries[at] == key && entries[at + 1] == 0) return entries[at + 3];
  }
  return 0;
}

// Where GeoTIFF's pixel (0, 0) is: at the corner of the first pixel, or at its centre.
double anchor_of(const Tags& keys) {
  constexpr int kRasterType = 1025;
  return key_of(keys, kRasterType) == 2 ? 0.5 : 0;
}

AffineMap shift(double distance) { return {.x0 = distance, .y0 = distance}; }

}  // namespace

bool is_geotiff_tag(std::uint16_t id) {
  return id == kPixelScale || id == kTiePoints || id == kTransformation ||
         (id >= kKeyDirectory && id <= kKeyTexts);
}

std::optional<Georeference> georeference_in(const Tags& tags) {
  Georeference found{.keys = {tags.lower_bound(kKeyDirectory), tags.upper_bound(kKeyTexts)}};
  const std::vector<double> scale = numbers_of(tags, kPixelScale);
  const std::vector<double> ties = numbers_of(tags, kTiePoints);
  const std::vector<double> matrix = numbers_of(tags, kTransformation);
  if (scale.size() >= 2 && scale[0] != 0 && scale[1] != 0 && ties.size() >= 6) {
    found.to_world = {scale[0], 0,         ties[3] - ties[0] * scale[0],
                      0,        -scale[1], ties[4] + ties[1] * scale[1]};
  } else if (matrix.size() == 16) {
    found.to_world = {matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]};
  } else {
    for (std::size_t at = 0; at + 6 <= ties.size(); at += 6) {
      found.tie_points.push_back(
          {ties[at], ties[at + 1], ties[at + 3], ties[at + 4], ties[at + 5]});
    }
    if (found.tie_points.empty()) return std::nullopt;
  }
  const double anchor = anchor_of(found.keys);
  return moved(std::move(found), shift(-anchor));
}

std::optional<PixelSpacing> ground_spacing(const Georeference& georeference) {
  constexpr int kProjection = 3072;
  constexpr int kLinearUnit = 3076;
  constexpr int kMetre = 9001;
  const double projection = key_of(georeference.keys, kProjection);
  const bool is_utm =
      (projection > 32600 && projection <= 32660) || (projection > 32700 && projection <= 32760);
  // Mercator's metres are those on the ground only at the equator.
  const bool is_mercator = projection == 3857 || projection == 3395;
  if (!georeference.to_world || is_mercator ||
      !(is_utm || key_of(georeference.keys, kLinearUnit) == kMetre)) {
    return std::nullopt;
  }
  const AffineMap& map = *georeference.to_world;
  const PixelSpacing spacing{
      .x = std::hypot(map.xx, map.yx), .y = std::hypot(map.xy, map.yy), .unit = "m"};
  if (!std::isnormal(spacing.x) || !std::isnormal(spacing.y)) return std::nullopt;
  return spacing;
}

Georeference moved(Georeference georeference, const AffineMap& to_old) {
  if (georeference.to_world) georeference.to_world = georeference.to_world->after(to_old);
  const double determinant = to_old.xx * to_old.yy - to_old.xy * to_old.yx;
  for (Georeference::TiePoint& point : georeference.tie_points) {
    const double u = point.column - to_old.x0;
    const double v = point.row - to_old.y0;
    point.column = (to_old.yy * u - to_old.xy * v) / determinant;
    point.row = (to_old.xx * v - to_old.yx * u) / determinant;
  }
  return georeference;
}

Tags geotiff_tags(const Georeference& georeference) {
  const Georeference stored = moved(georeference, shift(anchor_of(georeference.keys)));
  Tags tags = stored.keys;
  const auto put = [&](std::uint16_t id, const std::vector<double>& numbers) {
    tags[id] = number_tag(tag_type::kDouble, numbers);
  };
  if (!stored.to_world) {
    std::vector<double> ties;
    for (const Georeference::TiePoint& point : stored.tie_points) {
      ties.insert(ties.end(), {point.column, point.row, 0, point.x, point.y, point.z});
    }
    put(kTiePoints, ties);
  } else if (const AffineMap& map = *stored.to_world;
             map.xy == 0 && map.yx == 0 && map.xx > 0 && map.yy < 0) {
    put(kPixelScale, {map.xx, -map.yy, 0});
    put(kTiePoints, {0, 0, 0, map.x0, map.y0, 0});
  } else {
    put(kTransformation,
        {map.xx, map.xy, 0, map.x0, map.yx, map.yy, 0, map.y0, 0, 0, 0, 0, 0, 0, 0, 1});
  }
  return tags;
}

}  // namespace warplight::io
