#pragma once

// A picture of a volume, from parallel rays. Each thread follows one ray through the box, and reads
// the volume once for each voxel on its way. No voxel lies on a ray, so every read is a blend of
// eight: just what a 3-D texture gives in one fetch.

#include "compute/cuda/kernel/volume_texture.hpp"
#include "compute/ops/volume/resample/kernels.hpp"

namespace warplight::ops::volume {

struct Vector {
  float x = 0;
  float y = 0;
  float z = 0;

  WARPLIGHT_PORTABLE float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  WARPLIGHT_PORTABLE Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  WARPLIGHT_PORTABLE Vector operator*(float factor) const {
    return {x * factor, y * factor, z * factor};
  }
  WARPLIGHT_PORTABLE Vector operator*(const Vector& b) const { return {x * b.x, y * b.y, z * b.z}; }
  WARPLIGHT_PORTABLE float dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
};

enum class Rendering : std::uint8_t { maximum, blend, surface, labels };

/// How one channel's stored values become a colour.
struct Tint {
  static constexpr int kMostStops = 9;

  float low;
  float per_value;  ///< Brings the range to 0..1.
  int stop_count;
  Vector stops[kMostStops];  ///< Spread evenly over the range.

  WARPLIGHT_PORTABLE float share_of(float value) const { return (value - low) * per_value; }
  WARPLIGHT_PORTABLE Vector colour_at(float share) const {
    const float place = (share > 0 ? lesser(share, 1.0F) : 0) * static_cast<float>(stop_count - 1);
    const int below = lesser(static_cast<int>(place), stop_count - 2);
    const float past = place - static_cast<float>(below);
    return stops[below] * (1 - past) + stops[below + 1] * past;
  }
};

/// Positions are in voxels. A ray's time counts steps from the plane through the volume's centre.
struct Rays {
  static constexpr int kMostChannels = 8;

  View out;
  Vector origin;  ///< Of the first pixel's ray.
  Vector per_column;
  Vector per_row;
  Vector per_step;
  Vector size;
  Vector low;         ///< The corner of what is left by a clip along an axis.
  float first_time;   ///< What is left by a clip that faces the viewer.
  Vector per_length;  ///< Turns a rise over a voxel into a rise over a length.
  float pixel_length;
  Vector forwards;  ///< The direction of the rays in the specimen.
  Rendering rendering;
  float level;
  float density;  ///< The opacity of one step through the top of the range.
  bool draws_box;
  int channels;
  Tint tints[kMostChannels];
};

/// Reads plain memory, and blends exactly.
struct FromMemory {
  ConstVolume volume;

  template <bool Blends>
  WARPLIGHT_PORTABLE float at(const Vector& position) const {
    Coordinate place[3];
    WARPLIGHT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float cell = floorf(position[axis] - 0.5F);
      place[axis] = {static_cast<int>(cell), position[axis] - 0.5F - cell};
    }
    constexpr int kTaps = Blends ? 2 : 1;
    const DType dtype = volume.rows.dtype;
    if (dtype == DType::u8)
      return interpolate_voxel<kTaps, std::uint8_t>(volume, Border::clamp, place);
    if (dtype == DType::u16)
      return interpolate_voxel<kTaps, std::uint16_t>(volume, Border::clamp, place);
    return interpolate_voxel<kTaps, float>(volume, Border::clamp, place);
  }
};

/// The texture was made to blend, or for labels not to.
struct FromTexture {
  cuda::VolumeTexture texture;

  template <bool Blends>
  WARPLIGHT_PORTABLE float at([[maybe_unused]] const Vector& position) const {
#ifdef __CUDA_ARCH__
    const float value =
        tex3D<float>(texture.handle, position.x, position.y, position.z) * texture.value_scale;
    return Blends ? value : rintf(value);
#else
    return NAN;
#endif
  }
};

template <class Source>
struct CastRay : Rays {
  // A warp is a small patch of the picture, so that its rays meet the same voxels.
  static constexpr GridThreads kThreads = {.across = 8, .down = 16};

  Source sources[kMostChannels];

  /// The steps from `first` up to `end` lie in the box.
  struct Path {
    Vector start;
    int first;
    int end;
  };

  WARPLIGHT_PORTABLE Vector position(const Path& path, float time) const {
    return path.start + per_step * time;
  }
  WARPLIGHT_PORTABLE float share_at(int channel, const Vector& at) const {
    return tints[channel].share_of(sources[channel].template at<true>(at));
  }

  WARPLIGHT_PORTABLE Vector brightest(const Path& path) const {
    Vector light;
    for (int channel = 0; channel < channels; ++channel) {
      float most = -HUGE_VALF;
      // No fetch depends on the one before it, so many are on their way at once.
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
      for (int step = path.first; step < path.end; ++step)
        most = greater(
            most, sources[channel].template at<true>(position(path, static_cast<float>(step))));
      light = light + tints[channel].colour_at(tints[channel].share_of(most));
    }
    return light;
  }

  /// Each step shines in its colour and dims what lies behind it. The transfer function is clear up
  /// to the level, and ever more opaque above it.
  WARPLIGHT_PORTABLE Vector blended(const Path& path) const {
    Vector light;
    float clear = 1;
    for (int step = path.first; step < path.end && clear > 0.01F; ++step) {
      for (int channel = 0; channel < channels; ++channel) {
        const float share = share_at(channel, position(path, static_cast<float>(step)));
        if (!(share > level)) continue;
        const float hidden = 1 - expf(-density * (lesser(share, 1.0F) - level) / (1.001F - level));
        light = light + tints[channel].colour_at(0.25F + share) * (clear * hidden);
        clear *= 1 - hidden;
      }
    }
    return light;
  }

  /// A lamp beside the viewer lights a surface whose normal is along `rise`.
  WARPLIGHT_PORTABLE float lighting(Vector rise) const {
    rise = rise * per_length;
    const float length = sqrtf(rise.dot(rise));
    const float facing = length > 0 ? fabsf(rise.dot(forwards)) / length : 1;
    return 0.22F + 0.78F * facing;
  }

  WARPLIGHT_PORTABLE Vector first_surface(const Path& path) const {
    for (int step = path.first; step < path.end; ++step) {
      for (int channel = 0; channel < channels; ++channel) {
        auto time = static_cast<float>(step);
        const float share = share_at(channel, position(path, time));
        if (!(share >= level)) continue;
        if (step == path.first)
          return tints[channel].colour_at(share) * 0.9F;  // It is cut open here.
        const float before = share_at(channel, position(path, time - 1));
        if (before < share) time -= (share - level) / (share - before);
        const Vector at = position(path, time);
        const auto rise = [&](const Vector& along) {
          return share_at(channel, at + along) - share_at(channel, at + along * -1);
        };
        return tints[channel].colour_at(0.9F) *
               lighting({rise({1, 0, 0}), rise({0, 1, 0}), rise({0, 0, 1})});
      }
    }
    return {};
  }

  /// Each label has the hue that it has in a plane. Its surface faces away from its voxels nearby.
  WARPLIGHT_PORTABLE Vector first_label(const Path& path) const {
    for (int step = path.first; step < path.end; ++step) {
      const Vector at = position(path, static_cast<float>(step));
      const float label = sources[0].template at<false>(at);
      if (!(label > 0)) continue;
      Vector inwards;
      for (int i = 0; i < 125 && step > path.first; ++i) {
        const int plane = i / 25;
        const Vector offset{static_cast<float>(i % 5 - 2), static_cast<float>(i / 5 % 5 - 2),
                            static_cast<float>(plane - 2)};
        if (sources[0].template at<false>(at + offset) == label) inwards = inwards + offset;
      }
      const float hue =
          static_cast<float>(static_cast<unsigned>(lesser(label, 4e9F)) * 40503U & 65535U) / 65536;
      const auto part = [&](float shift) {
        const float turned = hue + shift - floorf(hue + shift);
        return 0.25F + 0.75F * clamp_to(fabsf(turned * 6 - 3) - 1, 0.0F, 1.0F);
      };
      return Vector{part(0), part(2.0F / 3), part(1.0F / 3)} * lighting(inwards);
    }
    return {};
  }

  /// The times between which a ray is in the box from `corner` to the far corner of the volume.
  WARPLIGHT_PORTABLE void cross_box(const Vector& start, const Vector& corner, float& enters,
                                    float& leaves) const {
    WARPLIGHT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float per_voxel = 1 / (per_step[axis] == 0 ? 1e-12F : per_step[axis]);
      const float one = (corner[axis] - start[axis]) * per_voxel;
      const float other = (size[axis] - start[axis]) * per_voxel;
      enters = greater(enters, lesser(one, other));
      leaves = lesser(leaves, greater(one, other));
    }
  }

  /// How much of a pixel an edge of the box covers, at a point of its faces.
  WARPLIGHT_PORTABLE float edge_at(const Vector& at) const {
    float nearness[3];
    WARPLIGHT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float pixel = pixel_length * per_length[axis];
      nearness[axis] = clamp_to(1.5F - lesser(at[axis], size[axis] - at[axis]) / pixel, 0.0F, 1.0F);
    }
    return greater(lesser(nearness[0], greater(nearness[1], nearness[2])),
                   lesser(nearness[1], nearness[2]));
  }

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const Vector start =
        origin + per_column * static_cast<float>(x) + per_row * static_cast<float>(y);
    float enters = -1e9F;
    float leaves = 1e9F;
    cross_box(start, {}, enters, leaves);
    Vector light;
    if (enters < leaves) {
      const float edge = draws_box ? 0.3F * greater(edge_at(start + per_step * enters),
                                                    0.6F * edge_at(start + per_step * leaves))
                                   : 0;
      enters = greater(enters, first_time);
      cross_box(start, low, enters, leaves);
      const Path path{start, static_cast<int>(ceilf(lesser(enters, 1e9F))),
                      static_cast<int>(ceilf(greater(leaves, -1e9F)))};
      light = path.first >= path.end            ? Vector{}
              : rendering == Rendering::maximum ? brightest(path)
              : rendering == Rendering::blend   ? blended(path)
              : rendering == Rendering::surface ? first_surface(path)
                                                : first_label(path);
      light = {greater(light.x, edge), greater(light.y, edge), greater(light.z, edge)};
    }
    write_pixel<std::uint8_t>(out, x, y, Pixel<3>{255 * light.x, 255 * light.y, 255 * light.z});
  }
};

}  // namespace warplight::ops::volume
