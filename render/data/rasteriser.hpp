#pragma once

#include <optional>

#include "render/data/raster.hpp"
#include "render/data/shading.hpp"

namespace warplight::render {

/// Set where a sparse matrix is drawn by how many entries each square holds.
struct Density {
  int side = 0;
  unsigned highest = 0;
};

/// Fills a canvas with the part of a picture that a window shows. The canvas is where the picture
/// is; on a GPU, the work is queued on `device`.
std::optional<Density> rasterise(const Picture& picture, const Shading& shading,
                                 const Window& window, const Canvas& canvas, Device* device);

}  // namespace warplight::render
