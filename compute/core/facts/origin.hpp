#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/facts/placement.hpp"

namespace warplight {

/// One entry of a TIFF or EXIF directory.
struct Tag {
  std::uint16_t type = 0;  ///< As TIFF numbers the types.
  std::string bytes;       ///< Little-endian, whatever the file's order.

  bool operator==(const Tag&) const = default;
};

using Tags = std::map<std::uint16_t, Tag>;

/// EXIF's directories, less whatever describes how the pixels were stored.
struct Exif {
  Tags image;     ///< Such as the camera, the author and the copyright.
  Tags photo;     ///< Such as the date, the exposure and the lens.
  Tags location;  ///< The GPS directory.
};

/// How densely a picture is to be printed.
struct DotsPerInch {
  double x = 0;
  double y = 0;

  bool operator==(const DotsPerInch&) const = default;
};

/// Where on the Earth a file's pixels lie. Positions in the file count as in a AffineMap.
struct Georeference {
  struct TiePoint {
    double column = 0;
    double row = 0;
    double x = 0;
    double y = 0;
    double z = 0;
  };

  std::optional<AffineMap> to_world;
  std::vector<TiePoint> tie_points;  ///< Where there is no such map.
  Tags keys;                         ///< GeoTIFF's description of the coordinate system.
};

/// Where in a scanner or an atlas a file's voxels lie, in the unit of its spacing. The axes point
/// to the subject's right, front and top.
struct BodyPosition {
  AffineMap to_world;
  int space = 1;  ///< As NIfTI numbers them; 1 is the scanner's.
};

/// What a file said besides its numbers. It describes the file as read, and never changes: a writer
/// corrects it by the value's Placement.
struct Origin {
  Exif exif;
  std::string xmp;
  std::optional<DotsPerInch> resolution;
  std::optional<Georeference> georeference;
  std::optional<BodyPosition> body;
  std::optional<double> no_data;  ///< The number that stood for the NaNs.
  bool had_previews = false;      ///< Thumbnails or a maker's notes, which are never held.
};

}  // namespace warplight
