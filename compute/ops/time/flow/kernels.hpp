#pragma once

// Lucas and Kanade's method, at every pixel. Within a small window the picture is taken to move as
// one, by the shift that best explains how its brightness changed. That sees a pixel or two, so it
// starts on a much halved copy, and each finer one corrects what the last has found.

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"

namespace warplight::ops::series {

/// In pixels, to the right and down.
struct alignas(8) Shift {
  float x = 0;
  float y = 0;
};

/// A grid without padding, which repeats its edges.
template <class T>
struct Field {
  T* data = nullptr;
  int width = 0;
  int height = 0;

  WARPLIGHT_PORTABLE T& at(int x, int y) const { return data[std::int64_t{y} * width + x]; }
  WARPLIGHT_PORTABLE T near(int x, int y) const {
    return at(clamp_to(x, 0, width - 1), clamp_to(y, 0, height - 1));
  }

  /// Blends `part(cell)` of the four cells around a place.
  template <class Part>
  WARPLIGHT_PORTABLE float between(float x, float y, const Part& part) const {
    x = clamp_to(x, 0.0F, static_cast<float>(width - 1));
    y = clamp_to(y, 0.0F, static_cast<float>(height - 1));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = lesser(left + 1, width - 1);
    const auto in_row = [&](int row) {
      return part(at(left, row)) +
             (x - static_cast<float>(left)) * (part(at(right, row)) - part(at(left, row)));
    };
    const float upper = in_row(top);
    return upper + (y - static_cast<float>(top)) * (in_row(lesser(top + 1, height - 1)) - upper);
  }
};

/// The mean of a pixel's colours, with white at 1. A gap in the data counts as black.
struct Brightness {
  ConstView image;
  int colours;
  Field<float> out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    float sum = 0;
    for (int c = 0; c < colours; ++c) sum += image.at<float>(x, y, c);
    const float mean = sum / (static_cast<float>(colours) * full_scale(image.dtype));
    out.at(x, y) = fabsf(mean) < 1e8F ? mean : 0;
  }
};

/// With the weights 1, 3, 3, 1 along each axis, so that fine patterns do not alias.
struct HalveBrightness {
  Field<float> in;
  Field<float> out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const auto in_row = [&](int row) {
      return in.near(2 * x - 1, row) + 3 * (in.near(2 * x, row) + in.near(2 * x + 1, row)) +
             in.near(2 * x + 2, row);
    };
    out.at(x, y) =
        (in_row(2 * y - 1) + 3 * (in_row(2 * y) + in_row(2 * y + 1)) + in_row(2 * y + 2)) / 64;
  }
};

/// What a coarser level found, as the first guess of the next. The coarsest starts at rest.
struct DoubleShifts {
  Field<Shift> coarse;
  Field<Shift> out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const auto doubled = [&](float Shift::*axis) {
      return 2 * coarse.between(static_cast<float>(x) / 2 - 0.25F,
                                static_cast<float>(y) / 2 - 0.25F,
                                [axis](const Shift& shift) { return shift.*axis; });
    };
    out.at(x, y) = coarse.data != nullptr ? Shift{doubled(&Shift::x), doubled(&Shift::y)} : Shift{};
  }
};

/// One pixel's equation for the shift: slope · shift = change.
struct alignas(16) Equation {
  float slope_x;
  float slope_y;
  float change;
};

struct SetUpEquations {
  Field<float> before;
  Field<float> now;
  Field<Shift> shifts;
  Field<Equation> out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const Shift guess = shifts.at(x, y);
    const float from_x = static_cast<float>(x) - guess.x;
    const float from_y = static_cast<float>(y) - guess.y;
    // What has come in over the edge tells nothing.
    const float outside = greater(greater(-from_x, from_x - static_cast<float>(now.width - 1)),
                                  greater(-from_y, from_y - static_cast<float>(now.height - 1)));
    const float trust = clamp_to(1 - outside, 0.0F, 1.0F);
    const float slope_x = (now.near(x + 1, y) - now.near(x - 1, y)) / 2;
    const float slope_y = (now.near(x, y + 1) - now.near(x, y - 1)) / 2;
    const float left_over =
        before.between(from_x, from_y, [](float own) { return own; }) - now.at(x, y);
    out.at(x, y) = {trust * slope_x, trust * slope_y,
                    trust * (left_over + slope_x * guess.x + slope_y * guess.y)};
  }
};

/// The sums of the normal equations, over part of a window.
struct Moments {
  float xx = 0;
  float xy = 0;
  float yy = 0;
  float x_change = 0;
  float y_change = 0;

  WARPLIGHT_PORTABLE void add(const Moments& more, float weight) {
    xx += weight * more.xx;
    xy += weight * more.xy;
    yy += weight * more.yy;
    x_change += weight * more.x_change;
    y_change += weight * more.y_change;
  }
};

/// The window's weights fall off in a straight line, and add up to 1 along each axis.
WARPLIGHT_PORTABLE float window_weight(int offset, int radius) {
  return static_cast<float>(radius + 1 - abs(offset)) /
         static_cast<float>((radius + 1) * (radius + 1));
}

struct SumAlongRows {
  Field<Equation> equations;
  int radius;
  Field<Moments> out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    Moments sums;
    for (int offset = -radius; offset <= radius; ++offset) {
      const auto [sx, sy, change] = equations.near(x + offset, y);
      sums.add({sx * sx, sx * sy, sy * sy, sx * change, sy * change},
               window_weight(offset, radius));
    }
    out.at(x, y) = sums;
  }
};

/// Sums down the columns, and solves the two equations.
struct SolveShifts {
  Field<Moments> rows;
  int radius;
  Field<Shift> shifts;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    Moments sums;
    for (int offset = -radius; offset <= radius; ++offset)
      sums.add(rows.near(x, y + offset), window_weight(offset, radius));
    // A blank wall says nothing, and an edge says nothing along itself. There the guess holds.
    constexpr float kFaintestSlope = 0.002F;
    const float hold = kFaintestSlope * kFaintestSlope + (sums.xx + sums.yy) / 64;
    const Shift guess = shifts.at(x, y);
    const float scale = 1 / (sums.xx + sums.yy + 2 * hold);
    const float xx = (sums.xx + hold) * scale;
    const float yy = (sums.yy + hold) * scale;
    const float xy = sums.xy * scale;
    const float right_x = (sums.x_change - sums.xx * guess.x - sums.xy * guess.y) * scale;
    const float right_y = (sums.y_change - sums.xy * guess.x - sums.yy * guess.y) * scale;
    const float determinant = xx * yy - xy * xy;
    // The slopes hold for about a pixel.
    const auto step = [&](float whole) { return clamp_to(whole / determinant, -1.5F, 1.5F); };
    shifts.at(x, y) = {guess.x + step(yy * right_x - xy * right_y),
                       guess.y + step(xx * right_y - xy * right_x)};
  }
};

/// Two channels get the shift itself. Three get a colour whose hue is its direction, and which
/// grows brighter up to `top_speed`.
struct ShowShifts {
  Field<Shift> shifts;
  float top_speed;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const Shift shift = shifts.at(x, y);
    if (out.channels == 2) {
      out.row<Shift>(y)[x] = shift;
      return;
    }
    const float speed = sqrtf(shift.x * shift.x + shift.y * shift.y);
    // Red, green and blue point a third of a turn apart: right, then down-left, then up-left.
    const float along[] = {shift.x, -0.5F * shift.x + 0.866025F * shift.y,
                           -0.5F * shift.x - 0.866025F * shift.y};
    for (int c = 0; c < 3; ++c) {
      out.row<std::uint8_t>(y)[3 * x + c] = to_pixel<std::uint8_t>(
          255 * lesser(along[c] + speed / 2, speed) / greater(top_speed, speed));
    }
  }
};

}  // namespace warplight::ops::series
