#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace warplight {

struct Move;

/// Maps the point (x, y) to (xx·x + xy·y + x0, yx·x + yy·y + y0). Positions count pixels from the
/// top left corner of an image, so the first pixel's centre is at (0.5, 0.5).
struct PlaneMap {
  double xx = 1;
  double xy = 0;
  double x0 = 0;
  double yx = 0;
  double yy = 1;
  double y0 = 0;

  /// The map that applies `first`, and then this one.
  PlaneMap after(const PlaneMap& first) const {
    return {xx * first.xx + xy * first.yx,      xx * first.xy + xy * first.yy,
            xx * first.x0 + xy * first.y0 + x0, yx * first.xx + yy * first.yx,
            yx * first.xy + yy * first.yy,      yx * first.x0 + yy * first.y0 + y0};
  }

  bool operator==(const PlaneMap&) const = default;
};

/// The size of a pixel in the specimen or scene. A print's dots per inch are a note of origin.
struct PixelSpacing {
  double x = 1;
  double y = 1;
  double z = 1;
  std::string unit;  ///< In ASCII: "um", "mm", "m".

  bool operator==(const PixelSpacing&) const = default;
};

/// Where a grid's pixels lie. A reader sets the spacing, and the engine keeps all of it true.
struct Placement {
  std::optional<PixelSpacing> spacing;
  /// From its pixels to those of its file, as read. Absent after a warp that bends straight lines.
  std::optional<PlaneMap> to_file = PlaneMap{};
  /// Names the grid that this one comes from: a file's value, or what a step made anew. It is 0 in
  /// a value as it is read, whose id names it.
  std::uint64_t source = 0;
  /// The latest of the geometric steps since then, or null.
  std::shared_ptr<const Move> moves;
};

}  // namespace warplight
