#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// One row of the matrix of bodies. Each half moves in one instruction.
struct Body {
  struct alignas(16) Position {
    float x, y, z, mass;
  } position;
  struct alignas(16) Motion {
    float x, y, z, unused;
  } velocity;
};

struct Pull {
  float x = 0;
  float y = 0;
  float z = 0;

  /// Adds another body's gravity. Softening keeps close passes finite, and a body's pull on itself
  /// 0.
  WARPLIGHT_PORTABLE void add(const Body::Position& own, const Body::Position& other) {
    constexpr float kSoftening = 0.03F;
    const float dx = other.x - own.x;
    const float dy = other.y - own.y;
    const float dz = other.z - own.z;
    const float squared = kSoftening * kSoftening + dx * dx + dy * dy + dz * dz;
#ifdef __CUDA_ARCH__
    const float nearness = rsqrtf(squared);
#else
    const float nearness = 1 / sqrtf(squared);
#endif
    const float strength = other.mass * nearness * nearness * nearness;
    x += dx * strength;
    y += dy * strength;
    z += dz * strength;
  }

  /// The new velocity moves the body, which keeps orbits from spiralling outwards.
  WARPLIGHT_PORTABLE Body applied_to(Body body, float dt) const {
    body.position.x += dt * (body.velocity.x += dt * x);
    body.position.y += dt * (body.velocity.y += dt * y);
    body.position.z += dt * (body.velocity.z += dt * z);
    return body;
  }
};

/// Shares a body's light among the four pixels around it.
struct GatherLight {
  const Body* bodies;
  View picture;

  WARPLIGHT_PORTABLE void operator()(int body) const {
    constexpr float kWidth = 3;
    const auto side = static_cast<float>(picture.width);
    const float x = (0.5F + bodies[body].position.x / kWidth) * side - 0.5F;
    const float y = (0.5F - bodies[body].position.y / kWidth) * side - 0.5F;
    if (!(x > -1 && x < side && y > -1 && y < side)) return;
    for (int corner = 0; corner < 4; ++corner) {
      const int column = static_cast<int>(floorf(x)) + corner % 2;
      const int row = static_cast<int>(floorf(y)) + corner / 2;
      if (column < 0 || row < 0 || column >= picture.width || row >= picture.height) continue;
      add_to_own(picture.row<float>(row) + column, (1 - fabsf(x - static_cast<float>(column))) *
                                                       (1 - fabsf(y - static_cast<float>(row))));
    }
  }
};

/// Brings the light within 0 to 1, so that lone stars show beside the cores.
struct Expose {
  float* pixels;

  WARPLIGHT_PORTABLE void operator()(int i) const { pixels[i] /= pixels[i] + 0.7F; }
};

void launch_nbody_naive(cuda::Queue& queue, const Body* from, Body* to, int count, float dt);
void launch_nbody_shared(cuda::Queue& queue, const Body* from, Body* to, int count, float dt);
}  // namespace warplight::ops
