#pragma once

// What the overloads for volumes share.

#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {

/// The start of an overload for volumes: the same operation, which takes one at a time. `what` says
/// how it goes along Z.
Operation for_volumes(Operation flat, const std::string& what);

/// How many planes are as thick as a pixel is wide.
double planes_per_pixel(const Request& request);

/// The planes that a radius in pixels comes to, to the nearest; none in an image.
int radius_in_planes(const Request& request, int radius);

/// The need of a variant that reads its first input through a 3-D texture.
Variant::Need volume_texture_need();

/// Sets each voxel of a reference's result to `value(x, y, z)`.
template <class Function>
void set_each_voxel(const Volume& result, const Function& value) {
  set_each_sample(result.rows, [&](int x, int row, int /*channel*/) {
    return value(x, row % result.height, row / result.height);
  });
}

/// Facts with planes so many times as far apart as the pixels.
Facts with_plane_spacing(double pixels);

/// Small volumes of noise for each of `settings`. The types and the spacings take turns.
TestCases volume_cases(const std::vector<std::string>& settings);

}  // namespace warplight::ops
