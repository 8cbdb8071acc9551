#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// A cell moves towards its four neighbours. Past a rate of a quarter, it would overshoot.
WARPLIGHT_PORTABLE float diffused(float own, float left, float right, float above, float below) {
  constexpr float kRate = 0.2F;
  return own + kRate * ((left + right) + (above + below) - 4 * own);
}

/// A plate of 12×12 patches, each cold, warm or hot, with a disc of another temperature in it.
struct PaintPlate {
  View plate;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const int patch = greater(plate.width / 12, 1);
    const int from_middle_x = 2 * (x % patch) - patch;
    const int from_middle_y = 2 * (y % patch) - patch;
    const bool is_in_disc =
        2 * (from_middle_x * from_middle_x + from_middle_y * from_middle_y) < patch * patch;
    plate.row<float>(y)[x] =
        static_cast<float>(hashed(is_in_disc ? 1 : 2, y / patch * 64 + x / patch) % 3) / 2;
  }
};

void launch_heat_step(cuda::Queue& queue, const ConstView& from, const View& to);

}  // namespace warplight::ops
