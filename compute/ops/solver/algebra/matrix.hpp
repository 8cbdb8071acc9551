#pragma once

// Matrices as LAPACK and cuSOLVER see them, and the element-wise work that surrounds their calls.

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops::solver {

/// Numbers that someone else owns, a fixed step apart in each direction. That covers our own
/// matrices, which are stored by rows, the libraries' by columns, and one channel of an image.
struct Matrix {
  std::byte* data = nullptr;
  DType dtype = DType::f64;
  int rows = 0;
  int cols = 0;
  std::ptrdiff_t row_step = 1;  ///< In elements.
  std::ptrdiff_t column_step = 1;

  template <class T>
  WARPLIGHT_PORTABLE T* as() const {
    return reinterpret_cast<T*>(data);
  }

  /// T is the stored type, or void to find that out at run time, which is slower.
  template <class T = void>
  WARPLIGHT_PORTABLE double at(int row, int column) const {
    const std::ptrdiff_t index = row * row_step + column * column_step;
    if constexpr (std::is_void_v<T>) {
      return number_at<double>(data, dtype, index);
    } else {
      return as<T>()[index];
    }
  }

  template <class T = void>
  WARPLIGHT_PORTABLE void set(int row, int column, double value) const {
    const std::ptrdiff_t index = row * row_step + column * column_step;
    if constexpr (std::is_void_v<T>) {
      set_number(data, dtype, index, value);
    } else {
      as<T>()[index] = static_cast<T>(value);
    }
  }

  Matrix transposed() const { return {data, dtype, cols, rows, column_step, row_step}; }
  /// The part at the top left.
  Matrix corner(int height, int width) const {
    return {data, dtype, height, width, row_step, column_step};
  }

  WARPLIGHT_PORTABLE bool runs_down() const { return row_step <= column_step; }
  /// The same numbers, transposed if need be so that neighbours in a column are close in memory.
  Matrix running_down() const { return runs_down() ? *this : transposed(); }
  /// The "leading dimension" of a matrix that is stored by columns.
  int leading() const { return static_cast<int>(greater<std::ptrdiff_t>(column_step, rows)); }
  int shorter_side() const { return lesser(rows, cols); }
  double bytes() const { return 1.0 * rows * cols * size_of(dtype); }
};

/// A dense matrix, or one channel of an image.
inline Matrix matrix_in(const ConstView& view, int channel = 0) {
  const int size = size_of(view.dtype);
  return {const_cast<std::byte*>(view.data) + channel * size,
          view.dtype,
          view.height,
          view.width,
          view.stride / size,
          view.channels};
}

enum class Part : std::uint8_t { all, upper, lower, unit_lower };

/// Copies a part of a matrix to one of the same size, in any order and type, with zeros elsewhere.
struct Copy {
  Matrix from;
  Matrix to;
  Part part = Part::all;
  Matrix scales = {};  ///< If given, a column with a factor for each column of the copy.

  template <class T>
  WARPLIGHT_PORTABLE double element(int row, int column) const {
    if (part == Part::upper ? row > column : part != Part::all && row < column) return 0;
    if (part == Part::unit_lower && row == column) return 1;
    return from.at<T>(row, column);
  }

  WARPLIGHT_PORTABLE double scaled(double value, int column) const {
    return scales.data != nullptr ? value * scales.at(column, 0) : value;
  }

  /// Calls `work(T*{})` with the type for `element` and Matrix::set.
  template <class Work>
  void with_type(const Work& work) const {
    if (from.dtype != to.dtype || is_integer(to.dtype)) return work(static_cast<void*>(nullptr));
    if (to.dtype == DType::f32) return work(static_cast<float*>(nullptr));
    work(static_cast<double*>(nullptr));
  }
};

enum class Pattern : std::uint8_t { ones, identity, permutation };

struct Fill {
  Matrix to;
  Pattern pattern = Pattern::ones;
  Matrix order = {};  ///< For a permutation, a column that gives the row of each column's 1.

  WARPLIGHT_PORTABLE void set(int row, int column) const {
    const bool is_one = pattern == Pattern::ones ||
                        row == (pattern == Pattern::identity ? column : order.at(column, 0));
    to.set(row, column, is_one ? 1.0 : 0.0);
  }
};

/// What one pass over a real matrix finds.
struct MatrixScan {
  double largest = 0;    ///< Magnitude; infinite if any element is not finite.
  double squares = 0;    ///< Their sum.
  double asymmetry = 0;  ///< The largest difference across the diagonal, if that was asked for.

  WARPLIGHT_PORTABLE void include(double value) {
    largest = greater(largest, std::isnan(value) ? HUGE_VAL : std::fabs(value));
    squares += value * value;
  }

  /// An element on or below the diagonal, and its mirror image.
  WARPLIGHT_PORTABLE void include_pair(double value, double mirrored, bool is_diagonal) {
    include(value);
    if (!is_diagonal) include(mirrored);
    asymmetry = greater(asymmetry, std::fabs(value - mirrored));
  }

  WARPLIGHT_PORTABLE void merge(const MatrixScan& other) {
    largest = greater(largest, other.largest);
    squares += other.squares;
    asymmetry = greater(asymmetry, other.asymmetry);
  }
};

/// Both the CPU and the GPU go through a matrix in squares of this side, so that they can read it
/// in one order and write it in the other.
inline constexpr int kSquare = 32;

void launch_copy(cuda::Queue& queue, const Copy& copy);
void launch_fill(cuda::Queue& queue, const Fill& fill);
/// `matrix` is f32 or f64 and runs down. With `mirrored` it is square.
MatrixScan launch_scan(cuda::Queue& queue, const Matrix& matrix, bool mirrored);

}  // namespace warplight::ops::solver
