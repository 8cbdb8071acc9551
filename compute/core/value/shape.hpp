#pragma once

#include <string>
#include <vector>

#include "compute/core/value/view.hpp"

namespace warplight {

enum class Kind : std::uint8_t { image, matrix, sparse, table };

const char* name_of(Kind kind);

/// The axes that an image may have, in the order in which it is stored: the last varies fastest.
enum class Dimension : std::uint8_t { t, z, y, x, c };

/// The letter of each of those.
inline constexpr std::string_view kAxisLetters = "TZYXC";

/// Kernels hold a whole pixel in registers, so the engine gives them this many channels at most.
inline constexpr int kKernelChannels = 4;

/// Everything about a value that decides its layout in memory.
struct Shape {
  Kind kind = Kind::matrix;
  DType dtype = DType::f64;
  int rows = 0;
  int cols = 0;
  int channels = 1;
  int entries = 0;  ///< Stored entries, if sparse.
  int planes = 1;   ///< Along Z.
  int times = 1;    ///< Along T.

  // These take sizes straight from a file or a parameter, and throw past the limits.
  static Shape image(DType dtype, std::int64_t width, std::int64_t height, std::int64_t channels);
  static Shape matrix(DType dtype, std::int64_t rows, std::int64_t cols);
  static Shape sparse(DType dtype, std::int64_t rows, std::int64_t cols, std::int64_t entries);
  /// A table is stored as an f64 matrix with a description of each column. It may have no rows.
  static Shape table(std::int64_t rows, std::int64_t cols);

  int width() const { return cols; }
  int height() const { return rows; }

  int extent(Dimension dimension) const;
  /// The letters of the axes, such as "YXC". An axis but Y and X counts only with a length above 1.
  std::string axes() const;
  /// The length along each of axes().
  std::vector<int> extents() const;
  /// How many grids of rows and columns follow each other in memory.
  int grids() const { return times * planes; }
  bool is_stack() const { return grids() > 1; }
  /// Whether both have as many cells along every axis but the channels.
  bool has_grid_of(const Shape& other) const {
    return rows == other.rows && cols == other.cols && planes == other.planes &&
           times == other.times;
  }

  /// How many numbers are stored.
  std::int64_t samples() const;
  /// The size of the data, without padding.
  double bytes() const;
  /// Bytes from one row to the next, unless sparse.
  std::ptrdiff_t stride() const;
  /// The size of each array that holds the data: one, or offsets, columns and values if sparse.
  std::vector<std::size_t> array_sizes() const;

  Shape with_dtype(DType other) const;
  /// As many of this image or matrix as a volume or a series has. Throws past the limits.
  Shape stacked(std::int64_t times_along_t, std::int64_t planes_along_z) const;

  /// The same with the planes and times of another.
  Shape stacked_like(const Shape& other) const { return stacked(other.times, other.planes); }

  /// The rows of all grids, one after another.
  template <class Byte>
  BasicView<Byte> view_of(Byte* data) const {
    return {data, dtype, cols, rows * grids(), channels, stride()};
  }

  bool operator==(const Shape&) const = default;
};

/// A rectangle of pixels or cells.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Region&) const = default;
};

/// "640×480" for an image, "640×480×30" for a volume, and rows × columns for the rest.
std::string size_text(const Shape& shape);

/// For instance "640×480 u8 image with 3 channels".
std::string describe(const Shape& shape);

}  // namespace warplight
