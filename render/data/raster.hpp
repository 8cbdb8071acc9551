#pragma once

// Turns the visible part of a value into one texel for each pixel of a pane.

#include "compute/core/facts/colour_lookup.hpp"
#include "compute/core/parallel/atomics.hpp"
#include "render/data/cellwise.hpp"

namespace warplight::render {

/// Red, green, blue and alpha as layer.frag reads them. A negative alpha is beyond the data.
struct alignas(16) Texel {
  float r, g, b, a;
};

/// Which data a pane shows: its pixel (x, y) starts at (left + x·step, top + y·step).
struct Window {
  double left = 0;
  double top = 0;
  double step = 1;
  int width = 0;
  int height = 0;

  bool operator==(const Window&) const = default;
};

/// Where texels go: a CUDA surface over a GL texture, or else plain memory.
struct Canvas {
  unsigned long long surface = 0;
  Texel* texels = nullptr;
  int width = 0;

  WARPLIGHT_PORTABLE void put(int x, int y, const Texel& texel) const {
#ifdef __CUDA_ARCH__
    if (surface != 0) {
      return surf2Dwrite(make_float4(texel.r, texel.g, texel.b, texel.a), surface,
                         x * sizeof(Texel), y);
    }
#endif
    texels[std::ptrdiff_t{y} * width + x] = texel;
  }
};

/// Brings a stored value, or the logarithm of its magnitude, to the display range's 0..1.
template <class Real>
struct Scale {
  Normaliser<Real> normalised;
  bool logarithmic;

  WARPLIGHT_PORTABLE float operator()(Real value) const {
    if (logarithmic) value = static_cast<Real>(log10(static_cast<double>(magnitude_of(value))));
    // Infinity would turn to NaN in the shader's blends.
    return is_nan(value) ? NAN : static_cast<float>(clamp_to<Real>(normalised(value), -1e6F, 1e6F));
  }
};

enum class Blend : std::uint8_t {
  area,       ///< Each cell counts by how much of the pixel it covers.
  magnitude,  ///< The cell furthest from zero.
  label,      ///< The cell at the centre, unscaled.
};

/// Channels that each shine in their own colour, and add up.
struct Tints {
  static constexpr int kMost = 8;

  struct Tint {
    int channel;
    float low;
    float per_value;  ///< Brings its range to 0..1.
    float red, green, blue;
  };

  int count = -1;  ///< Negative where the channels are red, green and blue.
  Tint each[kMost] = {};
};

template <class Read>
struct Resample {
  using Real = typename Read::Real;

  ConstView level;
  double extent_x;  ///< The size of the data in this level's cells, where the last may be a part.
  double extent_y;
  Window window;  ///< In this level's cells.
  Scale<Real> scale;
  Blend blend;
  Alpha alpha;
  int first_channel;
  int colours;  ///< 1, or up to 3 shown as red, green and blue.
  Canvas canvas;
  ColourLookup lookup;  ///< Unless it has no grid, texels go through it and become linear light.
  Tints tints;

  WARPLIGHT_PORTABLE Texel managed(const Texel& texel) const {
    if (lookup.grid == nullptr) return texel;
    const float share = texel.a > 0 ? texel.a : 1;
    float rgb[3] = {texel.r / share, texel.g / share, texel.b / share};
    lookup.apply(rgb);
    return {rgb[0] * share, rgb[1] * share, rgb[2] * share, texel.a};
  }

  /// The cells under one pixel along one axis: at most three, since a level is never more than
  /// twice as fine as the screen.
  struct Cover {
    int first;
    int count;
    float weights[3];
  };

  WARPLIGHT_PORTABLE Cover cover(double start, int size) const {
    const double low = greater(start, 0.0);
    const auto first = lesser(static_cast<int>(low), size - 1);
    const auto from = static_cast<float>(low - first);
    const auto to =
        static_cast<float>(lesser(start + window.step, static_cast<double>(size)) - first);
    // A sliver that only rounding made would let a NaN spread to its neighbour.
    const int count = clamp_to(static_cast<int>(to + 0.9999F), 1, 3);
    const float span = lesser(to, static_cast<float>(count)) - from;
    Cover result{first, count, {1, 0, 0}};
    for (int i = 0; i < count && count > 1; ++i) {
      const auto edge = static_cast<float>(i);
      result.weights[i] = (lesser(to, edge + 1) - greater(from, edge)) / span;
    }
    return result;
  }

  WARPLIGHT_PORTABLE Texel blended(const Cover& across, const Cover& down) const {
    const bool transparent = alpha == Alpha::straight || alpha == Alpha::premultiplied;
    const float per_opaque = 1 / full_scale(level.dtype);
    Real sums[3] = {};
    Real coverage = 0;
    for (int j = 0; j < down.count; ++j) {
      for (int i = 0; i < across.count; ++i) {
        const int y = down.first + j;
        const int pixel = (across.first + i) * level.channels;
        const Real area = across.weights[i] * down.weights[j];
        const Real seen = transparent
                              ? area * Read::read(level, y, pixel + level.channels - 1) * per_opaque
                              : area;
        coverage += seen;
        WARPLIGHT_UNROLL
        for (int c = 0; c < 3; ++c) {
          if (c >= colours) break;
          const Real value = Read::read(level, y, pixel + first_channel + c);
          if (blend == Blend::area) {
            sums[c] += value * (alpha == Alpha::straight ? seen : area);
          } else if (is_nan(value) || magnitude_of(value) > magnitude_of(sums[c])) {
            sums[c] = value;
          }
        }
      }
    }
    const float opacity = transparent ? clamp_to(static_cast<float>(coverage), 0.0F, 1.0F) : 1;
    const auto shown = [&](Real sum) {
      if (alpha != Alpha::straight) return scale(sum);
      return coverage > 0 ? scale(sum / coverage) * opacity : 0.0F;
    };
    const float red = shown(sums[0]);
    if (colours == 1) return {red, red, red, opacity};
    return {red, shown(sums[1]), colours == 3 ? shown(sums[2]) : 0, opacity};
  }

  WARPLIGHT_PORTABLE Texel tinted(const Cover& across, const Cover& down) const {
    Texel sum{0, 0, 0, 1};
    for (int k = 0; k < tints.count; ++k) {
      const Tints::Tint& tint = tints.each[k];
      float value = 0;
      for (int j = 0; j < down.count; ++j) {
        for (int i = 0; i < across.count; ++i) {
          value += across.weights[i] * down.weights[j] *
                   static_cast<float>(Read::read(
                       level, down.first + j, (across.first + i) * level.channels + tint.channel));
        }
      }
      const float share =
          is_nan(value) ? value : clamp_to((value - tint.low) * tint.per_value, 0.0F, 1.0F);
      sum = {sum.r + share * tint.red, sum.g + share * tint.green, sum.b + share * tint.blue, 1};
    }
    return sum;
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const double left = window.left + x * window.step;
    const double top = window.top + y * window.step;
    const double centre_x = left + window.step / 2;
    const double centre_y = top + window.step / 2;
    // Data that is thinner than a pixel still gets one.
    const bool inside = centre_x >= 0 && centre_y >= 0 &&
                        centre_x < greater(extent_x, window.step) &&
                        centre_y < greater(extent_y, window.step);
    if (!inside) return canvas.put(x, y, {0, 0, 0, -1});
    if (tints.count >= 0)
      return canvas.put(x, y, tinted(cover(left, level.width), cover(top, level.height)));
    if (blend != Blend::label)
      return canvas.put(x, y, managed(blended(cover(left, level.width), cover(top, level.height))));
    const Real label = Read::read(level, lesser(static_cast<int>(centre_y), level.height - 1),
                                  lesser(static_cast<int>(centre_x), level.width - 1));
    canvas.put(x, y, {static_cast<float>(label), 0, 0, 1});
  }
};

/// A sparse matrix's visible entries, gathered into squares of `side` × `side` cells. A square
/// holds 0 if it is empty; otherwise a count, or the code of its largest entry.
struct Squares {
  int first_row;
  int first_column;
  int side;
  int across;
  int down;
  bool counts;
  unsigned* data;  ///< `across` × `down` squares, then the highest count.
};

/// Each worker takes runs of neighbouring entries, so its work is even however long the rows are.
struct Scatter {
  static constexpr int kRun = 32;
  static constexpr unsigned kShades = 1U << 16;
  static constexpr unsigned kNotANumber = ~0U;

  ConstCsrView matrix;
  Squares squares;
  Scale<double> scale;
  int workers;

  /// The upper half orders entries by magnitude, and the lower half is the shade to draw.
  WARPLIGHT_PORTABLE unsigned code_of(int entry) const {
    const auto value = number_at<double>(matrix.values, matrix.dtype, entry);
    if (is_nan(value)) return kNotANumber;
    const auto shade = [](float place) {
      return static_cast<unsigned>(clamp_to(place, 0.0F, 1.0F) * (kShades - 2));
    };
    const float place = scale(value);
    const float strength = scale.logarithmic ? place : magnitude_of(place - scale(0));
    return (shade(strength) + 1) * kShades + shade(place);
  }

  WARPLIGHT_PORTABLE int row_of(int entry, int low, int high) const {
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      (matrix.offsets[middle] <= entry ? low : high) = middle;
    }
    return low;
  }

  WARPLIGHT_PORTABLE void deposit(int square, unsigned amount) const {
    if (square < 0) return;
    if (!squares.counts) {
      raise_atomically(squares.data + square, amount);
      return;
    }
    raise_atomically(squares.data + squares.across * squares.down,
                     add_atomically(squares.data + square, amount) + amount);
  }

  WARPLIGHT_PORTABLE void operator()(int worker, int /*row*/) const {
    const auto end_row = static_cast<int>(lesser<std::int64_t>(
        squares.first_row + std::int64_t{squares.down} * squares.side, matrix.rows));
    const int end = matrix.offsets[end_row];
    for (std::int64_t run = matrix.offsets[squares.first_row] + std::int64_t{worker} * kRun;
         run < end; run += std::int64_t{workers} * kRun) {
      int row = squares.first_row;
      int current = -1;
      unsigned amount = 0;
      for (auto entry = static_cast<int>(run); entry < lesser<std::int64_t>(run + kRun, end);
           ++entry) {
        if (matrix.offsets[row + 1] <= entry)
          row = matrix.offsets[row + 2] > entry ? row + 1 : row_of(entry, row, end_row);
        const int column = matrix.columns[entry] - squares.first_column;
        if (column < 0 || column / squares.side >= squares.across) continue;
        const int square =
            (row - squares.first_row) / squares.side * squares.across + column / squares.side;
        if (square != current) {
          deposit(current, amount);
          current = square;
          amount = 0;
        }
        amount = squares.counts ? amount + 1 : greater(amount, code_of(entry));
      }
      deposit(current, amount);
    }
  }
};

struct PaintSquares {
  Squares squares;
  int rows;
  int cols;
  Window window;
  Canvas canvas;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const double column = window.left + (x + 0.5) * window.step;
    const double row = window.top + (y + 0.5) * window.step;
    if (column < 0 || row < 0 || column >= greater<double>(cols, window.step) ||
        row >= greater<double>(rows, window.step)) {
      return canvas.put(x, y, {0, 0, 0, -1});
    }
    const int i = clamp_to(static_cast<int>((column - squares.first_column) / squares.side), 0,
                           squares.across - 1);
    const int j =
        clamp_to(static_cast<int>((row - squares.first_row) / squares.side), 0, squares.down - 1);
    const unsigned held = squares.data[j * squares.across + i];
    float shade = held == Scatter::kNotANumber
                      ? NAN
                      : static_cast<float>(held % Scatter::kShades) / (Scatter::kShades - 2);
    if (squares.counts) {
      const auto highest = static_cast<float>(squares.data[squares.across * squares.down]);
      shade = held > 1 ? logf(static_cast<float>(held)) / logf(highest) : 0;
    }
    canvas.put(x, y, {shade, shade, shade, held != 0 ? 1.0F : 0.0F});
  }
};

}  // namespace warplight::render
