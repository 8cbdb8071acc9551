#pragma once

// Derivatives are central differences of the smoothed image, whose edges repeat.

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// A volume of f32. An image is one of a single plane.
struct Field {
  ConstVolume volume;
  float planes_per_pixel;

  WARPLIGHT_PORTABLE float at(int x, int y, int z) const {
    return volume.row<float>(clamp_to(y, 0, volume.height - 1),
                             clamp_to(z, 0, volume.depth - 1))[clamp_to(x, 0, volume.width() - 1)];
  }
  WARPLIGHT_PORTABLE float along_x(int x, int y, int z) const {
    return (at(x + 1, y, z) - at(x - 1, y, z)) / 2;
  }
  WARPLIGHT_PORTABLE float along_y(int x, int y, int z) const {
    return (at(x, y + 1, z) - at(x, y - 1, z)) / 2;
  }
  WARPLIGHT_PORTABLE float along_z(int x, int y, int z) const {
    return (at(x, y, z + 1) - at(x, y, z - 1)) / 2 * planes_per_pixel;
  }
};

/// A symmetric 3×3 matrix. In a plane only its first three numbers count.
struct Tensor {
  float xx, xy, yy, xz = 0, yz = 0, zz = 0;

  /// Writes its eigenvalues, the highest first.
  template <bool IsIn3d, class Put>
  WARPLIGHT_PORTABLE void put_eigenvalues(const Put& put) const {
    if constexpr (!IsIn3d) {
      const float apart = sqrtf((xx - yy) * (xx - yy) / 4 + xy * xy);
      put((xx + yy) / 2 + apart);
      put((xx + yy) / 2 - apart);
    } else {
      // The trigonometric solution of the cubic, for the matrix less its mean and scaled to size 1.
      const float mean = (xx + yy + zz) / 3;
      const float x = xx - mean;
      const float y = yy - mean;
      const float z = zz - mean;
      const float size = sqrtf((x * x + y * y + z * z + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
      const float unit = size > 0 ? 1 / size : 0;
      const Tensor b{x * unit, xy * unit, y * unit, xz * unit, yz * unit, z * unit};
      const float determinant = b.xx * (b.yy * b.zz - b.yz * b.yz) -
                                b.xy * (b.xy * b.zz - b.yz * b.xz) +
                                b.xz * (b.xy * b.yz - b.yy * b.xz);
      const float angle = acosf(clamp_to(determinant / 2, -1.0F, 1.0F)) / 3;
      const float cosine = cosf(angle);
      const float aside = sqrtf(3.0F) * sinf(angle);
      put(mean + size * 2 * cosine);
      put(mean + size * (aside - cosine));
      put(mean - size * (aside + cosine));
    }
  }
};

/// Some rows of some planes of a value.
struct Slab {
  int first_row;  ///< Counting through all planes and times.
  int rows;
  int height;  ///< Of the value's planes.

  WARPLIGHT_PORTABLE int row_of(int index) const {
    return first_row + index / rows * height + index % rows;
  }
};

struct ReadChannel {
  ConstView image;
  Slab slab;
  int channel;
  float scale;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    out.row<float>(y)[x] = image.at<float>(x, slab.row_of(y), channel) * scale;
  }
};

/// The products of the gradient's parts, which a second blur makes the structure tensor.
template <bool IsIn3d>
struct MultiplySlopes {
  Field smooth;
  View parts[6];

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = IsIn3d ? row / smooth.volume.height : 0;
    const int y = row - z * smooth.volume.height;
    const float across = smooth.along_x(x, y, z);
    const float down = smooth.along_y(x, y, z);
    const float deep = IsIn3d ? smooth.along_z(x, y, z) : 0;
    const float products[] = {across * across, across * down, down * down,
                              across * deep,   down * deep,   deep * deep};
    WARPLIGHT_UNROLL
    for (int i = 0; i < (IsIn3d ? 6 : 3); ++i) parts[i].template row<float>(row)[x] = products[i];
  }
};

/// Writes the features of one scale, for the pixels of a tile within the fields.
template <bool IsIn3d>
struct DescribePixel {
  Field smooth;
  ConstView structure[6];
  Slab tile;
  float* features;
  std::int64_t pitch;

  WARPLIGHT_PORTABLE void operator()(int x, int index) const {
    const int row = tile.row_of(index);
    const int z = IsIn3d ? row / tile.height : 0;
    const int y = row - z * tile.height;
    const auto at = [&](int dx, int dy, int dz) { return smooth.at(x + dx, y + dy, z + dz); };
    const float centre = at(0, 0, 0);
    const auto bend = [&](float before, float after) {
      return (before - centre) + (after - centre);
    };
    Tensor hessian{bend(at(-1, 0, 0), at(1, 0, 0)),
                   (smooth.along_x(x, y + 1, z) - smooth.along_x(x, y - 1, z)) / 2,
                   bend(at(0, -1, 0), at(0, 1, 0))};
    const auto part = [&](int i) { return structure[i].template row<float>(row)[x]; };
    Tensor tensor{part(0), part(1), part(2)};
    const float across = smooth.along_x(x, y, z);
    const float down = smooth.along_y(x, y, z);
    const float deep = IsIn3d ? smooth.along_z(x, y, z) : 0;
    if constexpr (IsIn3d) {
      const float thin = smooth.planes_per_pixel;
      hessian.xz = (smooth.along_x(x, y, z + 1) - smooth.along_x(x, y, z - 1)) / 2 * thin;
      hessian.yz = (smooth.along_y(x, y, z + 1) - smooth.along_y(x, y, z - 1)) / 2 * thin;
      hessian.zz = bend(at(0, 0, -1), at(0, 0, 1)) * thin * thin;
      tensor = {tensor.xx, tensor.xy, tensor.yy, part(3), part(4), part(5)};
    }
    float* to = features + std::int64_t{index} * smooth.volume.width() + x;
    const auto put = [&](float feature) {
      *to = feature;
      to += pitch;
    };
    put(centre);
    put(sqrtf(across * across + down * down + deep * deep));
    put(hessian.xx + hessian.yy + hessian.zz);
    hessian.put_eigenvalues<IsIn3d>(put);
    tensor.put_eigenvalues<IsIn3d>(put);
  }
};

/// The features of a tile, each with a number for every pixel.
struct FeaturePlanes {
  const float* data;
  std::int64_t pitch;
  int count;
  int width;
  Slab slab;  ///< Where the tile lies in its image.
  int rows;   ///< Through all its planes.

  WARPLIGHT_PORTABLE int pixels() const { return rows * width; }
  WARPLIGHT_PORTABLE float at(int feature, int pixel) const {
    return data[feature * pitch + pixel];
  }
};

struct InterleaveFeatures {
  FeaturePlanes features;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    float* to = out.row<float>(features.slab.row_of(y)) + x * features.count;
    for (int i = 0; i < features.count; ++i) to[i] = features.at(i, y * features.width + x);
  }
};

}  // namespace warplight::ops
