#include "compute/engine/check/outliers.hpp"

#include <cstring>

#include "compute/core/parallel/hash.hpp"

namespace warplight::engine {
namespace {

Storage copy_of(const Value& grid) {
  Storage copy = Storage::allocate(grid.shape());
  std::memcpy(copy.view().data, grid.host().view().data, grid.shape().array_sizes().front());
  return copy;
}

}  // namespace

Outlier outlier_for(const Shape& shape, std::uint64_t seed) {
  return {hashed_below(seed, 0, shape.width()), hashed_below(seed, 1, shape.height()),
          hashed_below(seed, 2, shape.channels),
          kOutliers[hashed_below(seed, 3, kOutliers.size())]};
}

Value with_outlier(const Value& image, const Outlier& outlier) {
  Storage copy = copy_of(image);
  copy.view().set(outlier.x, outlier.y, outlier.channel, outlier.value);
  return Value(std::move(copy), image.facts());
}

Value outside_window(const Value& result, const Value& clean, const Value& spoiled) {
  Storage copy = copy_of(result);
  const View mended = copy.view();
  const ConstView before = clean.host().view();
  const ConstView after = spoiled.host().view();
  const bool by_alpha = result.facts().alpha == Alpha::straight;
  for (int y = 0; y < mended.height; ++y) {
    for (int x = 0; x < mended.width; ++x) {
      const auto differs = [&](int c) { return before.at(x, y, c) != after.at(x, y, c); };
      for (int c = 0; c < mended.channels; ++c) {
        // A colour means nothing apart from its alpha.
        if (differs(c) || (by_alpha && differs(mended.channels - 1))) {
          mended.set(x, y, c, before.at(x, y, c));
        }
      }
    }
  }
  return Value(std::move(copy), result.facts());
}

}  // namespace warplight::engine
