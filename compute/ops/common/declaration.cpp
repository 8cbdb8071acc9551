#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {
namespace {

std::int64_t walk_inside(std::int64_t index, std::int64_t size, Border border) {
  if (border == Border::clamp) return clamp_to<std::int64_t>(index, 0, size - 1);
  while (index < 0 || index >= size) {
    if (border == Border::wrap) {
      index += index < 0 ? size : -size;
    } else {
      index = index < 0 ? -index - 1 : 2 * size - 1 - index;
    }
  }
  return index;
}

}  // namespace

double reference_sample(const ConstView& image, std::int64_t x, std::int64_t y, int channel,
                        Border border) {
  const bool outside = x < 0 || y < 0 || x >= image.width || y >= image.height;
  if (outside && border == Border::zero) return 0;
  return image.at(static_cast<int>(walk_inside(x, image.width, border)),
                  static_cast<int>(walk_inside(y, image.height, border)), channel);
}

double reference_sample(const ConstVolume& volume, int x, int y, int z, Border border) {
  if ((z < 0 || z >= volume.depth) && border == Border::zero) return 0;
  return reference_sample(volume.plane(static_cast<int>(walk_inside(z, volume.depth, border))), x,
                          y, 0, border);
}

}  // namespace warplight::ops
