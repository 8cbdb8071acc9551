#include "tests/support/nuclei.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "compute/core/value/noise.hpp"

namespace warplight::testing {
namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 480;
constexpr int kCell = 80;

/// Adds the chain of up to three nuclei that lies in one cell of the image.
void draw_cluster(std::vector<double>& light, int seed, int left, int top) {
  int drawn = 0;
  const auto draw = [&] { return hashed_fraction(seed, (top * kWidth + left) * 32 + drawn++); };
  const auto nuclei = static_cast<int>(3.8 * draw());
  const double radius = 9.5 + 2.5 * draw();
  const double centre_x = left + 37 + 6 * draw();
  const double centre_y = top + 37 + 6 * draw();
  const double angle = std::numbers::pi * draw();
  for (int i = 0; i < nuclei; ++i) {
    const double spread = 1.8 * radius * (i - (nuclei - 1) / 2.0);
    const double own_x = centre_x + spread * std::cos(angle);
    const double own_y = centre_y + spread * std::sin(angle);
    const double brightness = 22'000 + 8'000 * draw();
    for (int y = top; y < top + kCell; ++y) {
      for (int x = left; x < left + kCell; ++x) {
        const double cover = clamp_to(radius + 0.5 - std::hypot(x - own_x, y - own_y), 0.0, 1.0);
        light[y * kWidth + x] = greater(light[y * kWidth + x], cover * brightness);
      }
    }
  }
}

}  // namespace

Value touching_nuclei(int seed) {
  std::vector<double> light(kWidth * kHeight);
  for (int top = 0; top < kHeight; top += kCell) {
    for (int left = 0; left < kWidth; left += kCell) draw_cluster(light, seed, left, top);
  }
  const Storage image = Storage::allocate(Shape::image(DType::u16, kWidth, kHeight, 1));
  const View view = image.view();
  for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
    const double noise = 6'000 * hashed_fraction(seed + 100, pixel);
    view.set(pixel % kWidth, pixel / kWidth, 0, 1'000 + light[pixel] + noise);
  }
  return Value(image);
}

int nuclei_count(int seed) { return std::array{72, 68, 74}.at(seed - 1); }

}  // namespace warplight::testing
