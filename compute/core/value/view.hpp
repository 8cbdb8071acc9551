#pragma once

#include "compute/core/value/dtype.hpp"

namespace warplight {

/// Every image row starts on a multiple of this many bytes. Kernels may therefore use 16-byte
/// accesses at any width, and a texture can read an image in place. The padding at the end of a
/// row holds no data: anything may be written there, and nothing read from it may reach a result.
inline constexpr int kRowAlignment = 32;

/// A grid of numbers that someone else owns, on the host or on a GPU. A dense matrix is a view
/// with one channel, `height` rows and no padding.
template <class Byte>
struct BasicView {
  Byte* data = nullptr;
  DType dtype = DType::u8;
  int width = 0;
  int height = 0;
  int channels = 1;
  std::ptrdiff_t stride = 0;  ///< Bytes from one row to the next.

  template <class T>
  using Pointer = std::conditional_t<std::is_const_v<Byte>, const T*, T*>;

  template <class T = std::byte>
  WARPLIGHT_PORTABLE Pointer<T> row(int y) const {
    return reinterpret_cast<Pointer<T>>(data + y * stride);
  }

  WARPLIGHT_PORTABLE int row_samples() const { return width * channels; }
  WARPLIGHT_PORTABLE std::int64_t samples() const { return std::int64_t{row_samples()} * height; }
  WARPLIGHT_PORTABLE double bytes() const {
    return static_cast<double>(samples()) * size_of(dtype);
  }

  /// One sample, whatever its type. Inner loops use row<T>() instead.
  template <class Real = double>
  WARPLIGHT_PORTABLE Real at(int x, int y, int channel = 0) const {
    return number_at<Real>(row(y), dtype, x * channels + channel);
  }

  template <class Real>
  WARPLIGHT_PORTABLE void set(int x, int y, int channel, Real value) const {
    set_number(row(y), dtype, x * channels + channel, value);
  }

  /// `count` rows, from row `first`.
  WARPLIGHT_PORTABLE BasicView band(int first, int count) const {
    return {row(first), dtype, width, count, channels, stride};
  }

  template <class Const, std::enable_if_t<std::is_same_v<Const, const Byte>, int> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor): as T* converts to const T*
  WARPLIGHT_PORTABLE operator BasicView<Const>() const {
    return {data, dtype, width, height, channels, stride};
  }
};

using View = BasicView<std::byte>;
using ConstView = BasicView<const std::byte>;

/// The planes of a volume, which follow each other as the rows of one tall view.
template <class Byte>
struct BasicVolume {
  BasicView<Byte> rows;
  int height = 0;  ///< Of one plane.
  int depth = 1;

  BasicVolume() = default;
  WARPLIGHT_PORTABLE BasicVolume(const BasicView<Byte>& all, int planes)
      : rows(all), height(all.height / planes), depth(planes) {}

  template <class T = std::byte>
  WARPLIGHT_PORTABLE auto row(int y, int z) const {
    return rows.template row<T>(z * height + y);
  }
  WARPLIGHT_PORTABLE BasicView<Byte> plane(int z) const { return rows.band(z * height, height); }
  WARPLIGHT_PORTABLE int width() const { return rows.width; }
  /// Along X, Y or Z, which are 0, 1 and 2.
  WARPLIGHT_PORTABLE int size(int axis) const {
    return axis == 0 ? rows.width : axis == 1 ? height : depth;
  }

  template <class Const, std::enable_if_t<std::is_same_v<Const, const Byte>, int> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor): as T* converts to const T*
  WARPLIGHT_PORTABLE operator BasicVolume<Const>() const {
    return {rows, depth};
  }
};

using Volume = BasicVolume<std::byte>;
using ConstVolume = BasicVolume<const std::byte>;

/// A sparse matrix in compressed sparse rows. Row r holds entries offsets[r] to offsets[r + 1],
/// in ascending order of column, with no column twice.
template <class Byte>
struct BasicCsrView {
  using Index = std::conditional_t<std::is_const_v<Byte>, const std::int32_t, std::int32_t>;

  Index* offsets = nullptr;
  Index* columns = nullptr;
  Byte* values = nullptr;
  DType dtype = DType::f64;
  int rows = 0;
  int cols = 0;
  int entries = 0;

  /// The first entry of `row` whose column is `column` or more.
  WARPLIGHT_PORTABLE int first_entry_from(int row, int column) const {
    int low = offsets[row];
    int high = offsets[row + 1];
    while (low < high) {
      const int middle = low + (high - low) / 2;
      if (columns[middle] < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

using CsrView = BasicCsrView<std::byte>;
using ConstCsrView = BasicCsrView<const std::byte>;

}  // namespace warplight
