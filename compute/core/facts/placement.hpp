#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace warplight {

struct Move;

/// Maps the point (x, y, z) to (xx·x + xy·y + xz·z + x0, and so on). Positions count pixels from
/// the top left corner of the first plane, so the first pixel's centre is at (0.5, 0.5, 0.5). The
/// terms within a plane come first, and suffice for a map that leaves Z alone.
struct AffineMap {
  double xx = 1;
  double xy = 0;
  double x0 = 0;
  double yx = 0;
  double yy = 1;
  double y0 = 0;
  double xz = 0;
  double yz = 0;
  double zx = 0;
  double zy = 0;
  double zz = 1;
  double z0 = 0;

  /// A row for each of x, y and z, which ends in its shift.
  using Rows = std::array<std::array<double, 4>, 3>;

  Rows rows() const { return {{{xx, xy, xz, x0}, {yx, yy, yz, y0}, {zx, zy, zz, z0}}}; }
  static AffineMap of(const Rows& rows) {
    const auto& [x, y, z] = rows;
    return {x[0], x[1], x[3], y[0], y[1], y[3], x[2], y[2], z[0], z[1], z[2], z[3]};
  }

  /// The map that applies `first`, and then this one.
  AffineMap after(const AffineMap& first) const {
    const Rows inner = first.rows();
    Rows product = rows();
    for (auto& row : product) {
      const auto [x, y, z, shift] = row;
      for (int i = 0; i < 4; ++i) row[i] = x * inner[0][i] + y * inner[1][i] + z * inner[2][i];
      row[3] += shift;
    }
    return of(product);
  }

  bool operator==(const AffineMap&) const = default;
};

/// The size of a pixel in the specimen or scene. A print's dots per inch are a note of origin.
struct PixelSpacing {
  double x = 1;
  double y = 1;
  double z = 1;
  std::string unit;  ///< In ASCII: "um", "mm", "m"; or empty if only their ratios are known.

  bool operator==(const PixelSpacing&) const = default;
};

/// Whether a number can be a spacing: its cube and its inverse are finite too.
inline bool is_length(double length) { return length > 1e-100 && length < 1e100; }

/// What a value was read from.
struct FileName {
  std::string path;  ///< Absolute, or that of a sample.
  std::string part;  ///< The options that chose within the file, such as "page=2"; one to a line.

  bool operator==(const FileName&) const = default;
};

/// Where a grid's pixels lie. A reader sets the spacing, and the engine keeps all of it true.
struct Placement {
  std::optional<PixelSpacing> spacing;
  /// From its pixels to those of its file, as read. Absent after a warp that bends straight lines.
  std::optional<AffineMap> to_file = AffineMap{};
  /// Names the grid that this one comes from: a file's value, or what a step made anew. It is 0 in
  /// a value as it is read, whose id names it.
  std::uint64_t source = 0;
  /// The latest of the geometric steps since then, or null.
  std::shared_ptr<const Move> moves;
  double time_step_s = 0;  ///< From one time of a series to the next; 0 if that is not known.
  std::shared_ptr<const FileName> file;  ///< Null if it comes from none.
};

}  // namespace warplight
