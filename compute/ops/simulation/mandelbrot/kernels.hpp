#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// A point under z ← z² + c. Every multiply-add is written out, since the orbit is chaotic: one
/// rounding that the CPU's compiler and the GPU's placed differently would change the picture.
template <class T>
struct Orbit {
  T x = 0;
  T y = 0;

  WARPLIGHT_PORTABLE T squared_length() const { return std::fma(x, x, y * y); }
  /// A radius of 2 would do. A larger one gives smoother colours.
  WARPLIGHT_PORTABLE bool is_inside() const { return squared_length() <= 256; }
  WARPLIGHT_PORTABLE Orbit next(T c_x, T c_y) const {
    return {std::fma(x, x, std::fma(-y, y, c_x)), std::fma(x + x, y, c_y)};
  }
};

struct Fractal {
  double centre_x;
  double centre_y;
  double pixel_size;
  int most_iterations;
  View picture;
  View iterations;

  WARPLIGHT_PORTABLE double x_of(int column) const {
    return std::fma(column + 0.5 - picture.width / 2.0, pixel_size, centre_x);
  }
  WARPLIGHT_PORTABLE double y_of(int row) const {
    return std::fma(picture.height / 2.0 - row - 0.5, pixel_size, centre_y);
  }

  WARPLIGHT_PORTABLE void paint(int column, int row, int count, float squared_length) const {
    iterations.row<int>(row)[column] = count;
    // How far the last step overshot tells where between two counts the point lies.
    const float smooth = static_cast<float>(count) + 4 - log2f(log2f(squared_length));
    const float phase = 0.55F * sqrtf(greater(smooth, 0.0F));
    for (int channel = 0; channel < 3; ++channel) {
      const float wave = 127.5F + 127.5F * cosf(phase + 3 + 0.6F * static_cast<float>(channel));
      picture.row<std::uint8_t>(row)[3 * column + channel] =
          count < most_iterations ? to_pixel<std::uint8_t>(wave) : 0;
    }
  }
};

void launch_mandelbrot(cuda::Queue& queue, const Fractal& fractal, DType arithmetic);

}  // namespace warplight::ops
