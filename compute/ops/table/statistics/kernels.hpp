#pragma once

#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

/// What one pass finds in the finite numbers of a column. The sums are of distances from the first
/// number, so a column far from zero loses no digits.
struct ColumnMoments {
  double count = 0;
  double origin = 0;
  double sum = 0;
  double squares = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  bool are_whole = true;

  WARPLIGHT_PORTABLE void include(double number) {
    if (!std::isfinite(number)) return;
    if (count == 0) origin = number;
    count += 1;
    sum += number - origin;
    squares += (number - origin) * (number - origin);
    least = lesser(least, number);
    most = greater(most, number);
    are_whole = are_whole && number == std::floor(number);
  }

  WARPLIGHT_PORTABLE void merge(const ColumnMoments& other) {
    if (other.count == 0) return;
    if (count == 0) origin = other.origin;
    const double shift = other.origin - origin;
    squares += other.squares + shift * (2 * other.sum + other.count * shift);
    sum += other.sum + other.count * shift;
    count += other.count;
    least = lesser(least, other.least);
    most = greater(most, other.most);
    are_whole = are_whole && other.are_whole;
  }

  double mean() const { return origin + sum / count; }
  /// The sum of squared distances from the mean.
  double scatter() const { return greater(squares - sum * sum / count, 0.0); }
};

/// Rows whose mark is `wanted`, or all if there are no marks.
struct RowChoice {
  const std::uint8_t* marks = nullptr;
  std::uint8_t wanted = 0;

  WARPLIGHT_PORTABLE bool has(int row) const { return marks == nullptr || marks[row] == wanted; }
};

struct FindMoments {
  using Total = ColumnMoments;

  ConstCells table;
  const int* columns;
  RowChoice rows;

  WARPLIGHT_PORTABLE void operator()(ColumnMoments& moments, Cell at) const {
    if (rows.has(at.row)) moments.include(table.at(at.row, columns[at.column]));
  }
};

struct CopyFinite {
  ConstCells table;
  int column;
  double* out;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const double cell = table.at(row, column);
    out[row] = std::isfinite(cell) ? cell : NAN;
  }
};

/// Interpolates between the two sorted numbers on either side of a quartile.
struct ReadQuartiles {
  const double* sorted;
  int count;
  double* out;

  WARPLIGHT_PORTABLE void operator()(int quartile) const {
    const double position = (count - 1) * (quartile + 1.0) / 4;
    const auto below = static_cast<int>(position);
    const double low = sorted[below];
    out[quartile] = low + (sorted[lesser(below + 1, count - 1)] - low) * (position - below);
  }
};

/// A number that is worked out from one cell. Where that is missing, a number or its square is 0,
/// which after centring on the mean stands for the mean.
struct DesignTerm {
  enum class Form : std::uint8_t { number, square, is_present, is_word, one };

  Form form = Form::number;
  int column = 0;
  double centre = 0;
  double scale = 1;
  double word = 0;

  WARPLIGHT_PORTABLE double of(const double* row) const {
    const double cell = row[column];
    if (form == Form::one) return 1;
    if (form == Form::is_word) return ((cell == word ? 1 : 0) - centre) * scale;
    if (!std::isfinite(cell)) return 0;
    const double number = (cell - centre) * scale;
    return form == Form::number ? number : form == Form::square ? number * number : 1;
  }
};

/// A table seen as a matrix of terms, which is never written out.
struct Design {
  ConstCells table;
  const DesignTerm* terms;
  int count;

  WARPLIGHT_PORTABLE double at(int row, int term) const { return terms[term].of(table.row(row)); }
};

/// Adds the upper triangle of DᵀD over some rows to `products`, which has count × count numbers.
void launch_gram(cuda::Queue& queue, const Design& design, const RowChoice& rows, double* products);

}  // namespace warplight::ops
