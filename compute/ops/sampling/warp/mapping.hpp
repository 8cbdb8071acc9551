#pragma once

// Where each pixel of a result lies in its source. Positions are in pixels, with the centre of
// the first at (0.5, 0.5). An f32 would place them only to 1/2000 of a pixel in an 8K image, so
// they are kept in fixed point or f64 until the whole pixels have been split off.

#include "compute/core/value/view.hpp"

namespace warplight::ops::sampling {

inline constexpr double kPi = 3.14159265358979323846;

/// Positions are cut off here, so that an index and a filter's reach fit an int together.
inline constexpr double kFarAway = 0x1p30 + 0x1p20;

/// A position on the line between two pixels belongs to the later. Rounding can leave it just
/// short of the line, so the line moves back by this much.
inline constexpr double kTieMargin = 0x1p-20;

/// Positions are rounded to this share of a pixel. One that should be a pixel's centre then is, and
/// gives no weight to a neighbour, which might be NaN.
inline constexpr double kPositionStep = 0x1p-24;

struct Point {
  double x;
  double y;
};

/// A position along one axis: `fraction` of the way from the centre of pixel `cell` to the next.
struct Coordinate {
  int cell;
  float fraction;

  WARPLIGHT_PORTABLE int nearest() const {
    return cell + (fraction >= static_cast<float>(0.5 - kTieMargin) ? 1 : 0);
  }
};

struct Position {
  Coordinate x;
  Coordinate y;
};

WARPLIGHT_PORTABLE Coordinate coordinate_of(double position) {
  // NaN fails the comparison, and so ends up far away too.
  const double bounded =
      (position > -kFarAway ? lesser(position, kFarAway) : -kFarAway) - (0.5 - kPositionStep / 2);
  int cell = static_cast<int>(bounded);
  if (cell > bounded) --cell;
  const auto steps = static_cast<int>((bounded - cell) / kPositionStep);
  return {cell, static_cast<float>(steps) * static_cast<float>(kPositionStep)};
}

/// One source coordinate as a linear function of the result's pixel, in 24.40 fixed point.
/// Most cards add integers 32 times as fast as f64.
struct FixedPointLine {
  static constexpr int kFractionBits = 40;
  static constexpr int kSingleBits = 24;

  std::int64_t origin;
  std::int64_t per_column;
  std::int64_t per_row;

  WARPLIGHT_PORTABLE Coordinate at(int x, int y) const {
    constexpr std::int64_t kHalfStep = std::int64_t{1} << (kFractionBits - kSingleBits - 1);
    const std::int64_t fixed = (origin + kHalfStep) + per_column * x + per_row * y;
    const auto fraction =
        static_cast<int>(fixed >> (kFractionBits - kSingleBits)) & ((1 << kSingleBits) - 1);
    return {static_cast<int>(fixed >> kFractionBits), static_cast<float>(fraction) * 0x1p-24F};
  }
};

struct Mapping {
  enum class Form : std::uint8_t {
    affine,      ///< `matrix`, which `fixed_x` and `fixed_y` repeat.
    projective,  ///< `matrix` alone.
    lens,
    swirl,
    unroll,  ///< The result's columns are angles, and its rows distances.
    roll,    ///< The reverse.
  };

  Form form = Form::projective;
  double matrix[9] = {};
  FixedPointLine fixed_x = {};
  FixedPointLine fixed_y = {};
  Point centre = {};
  double radius = 0;
  double amount = 0;  ///< A lens's strength, or a swirl's angle in half turns.
};

/// The point of the unit circle at an angle in half turns.
WARPLIGHT_PORTABLE Point direction_of(double half_turns) {
#ifdef __CUDA_ARCH__
  Point direction;
  sincospi(half_turns, &direction.y, &direction.x);
  return direction;
#else
  return {std::cos(half_turns * kPi), std::sin(half_turns * kPi)};
#endif
}

/// The source point of the centre of pixel (`column`, `row`).
WARPLIGHT_PORTABLE Point source_point(const Mapping& mapping, int column, int row) {
  using Form = Mapping::Form;
  const double x = column + 0.5;
  const double y = row + 0.5;
  if (mapping.form <= Form::projective) {
    const double* m = mapping.matrix;
    const double depth = m[6] * x + m[7] * y + m[8];
    if (depth <= 0) return {-kFarAway, -kFarAway};  // Beyond the horizon.
    const double scale = 1 / depth;
    return {(m[0] * x + m[1] * y + m[2]) * scale, (m[3] * x + m[4] * y + m[5]) * scale};
  }
  const Point centre = mapping.centre;
  if (mapping.form == Form::unroll) {
    const Point direction = direction_of(x / centre.x);
    const double distance = y * mapping.radius / (2 * centre.y);
    return {centre.x + distance * direction.x, centre.y - distance * direction.y};
  }
  const double dx = x - centre.x;
  const double dy = y - centre.y;
  const double squared = (dx * dx + dy * dy) / (mapping.radius * mapping.radius);
  if (mapping.form == Form::roll) {
    const double half_turns = atan2(centre.y - y, dx) / kPi;
    return {(half_turns < 0 ? half_turns + 2 : half_turns) * centre.x,
            sqrt(squared) * 2 * centre.y};
  }
  Point turn = {1, 0};
  if (mapping.form == Form::lens) {
    turn.x += mapping.amount * squared;
  } else if (squared < 1) {
    const double nearness = 1 - sqrt(squared);
    turn = direction_of(mapping.amount * nearness * nearness);
  }
  return {centre.x + turn.x * dx - turn.y * dy, centre.y + turn.y * dx + turn.x * dy};
}

WARPLIGHT_PORTABLE Position affine_position(const Mapping& mapping, int x, int y) {
  return {mapping.fixed_x.at(x, y), mapping.fixed_y.at(x, y)};
}

WARPLIGHT_PORTABLE Position source_position(const Mapping& mapping, int x, int y) {
  if (mapping.form == Mapping::Form::affine) return affine_position(mapping, x, y);
  const Point point = source_point(mapping, x, y);
  return {coordinate_of(point.x), coordinate_of(point.y)};
}

}  // namespace warplight::ops::sampling
