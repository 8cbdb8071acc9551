#pragma once

#include "compute/ops/tone/pointwise/job.hpp"
#include "compute/ops/tone/pointwise/pixels.cuh"

namespace warplight::ops::tone {

template <class Function>
__global__ void map_samples(Pointwise job, Function function) {
  const int x = first_column();
  const int y = cuda::thread_y();
  if (x >= job.out.width || y >= job.out.height) return;

  Pixels pixels = load_pixels(job.in.image, x, y);
  Pixels others = {};
  if constexpr (Function::kHasOther) {
    if (job.other.image.data != nullptr) others = load_pixels(job.other.image, x, y);
  }
  const float unit = Function::kWantsStored ? 1 : job.in.unit();
  const float white = full_scale(job.out.dtype);
  const bool divides = Function::kWantsStraight && job.in.alpha == Alpha::premultiplied;
  float coverage[kPixelsPerThread];
  float scale[kPixelsPerThread];
#pragma unroll
  for (int p = 0; p < kPixelsPerThread; ++p) {
    coverage[p] = 1;
    scale[p] = unit;
    if (divides) {
      coverage[p] = coverage_of(pixels.at[p][3] * unit);
      scale[p] = unit / coverage[p];
    }
  }

#pragma unroll
  for (int c = 0; c < 4; ++c) {
    if (c >= job.in.colours()) {
#pragma unroll
      for (int p = 0; p < kPixelsPerThread; ++p) pixels.at[p][c] *= job.in.unit() * white;
      continue;
    }
#pragma unroll
    for (int p = 0; p < kPixelsPerThread; ++p) {
      const int column = x + p * cuda::kWarpSize;
      const float* other = others.at[p];
      const Sample sample{pixels.at[p][c] * scale[p],
                          (job.other.colours() == 1 ? other[0] : other[c]) * job.other.unit(),
                          job.other.has_alpha() ? other[3] * job.other.unit() : 1,
                          column,
                          y,
                          (std::int64_t{y} * job.out.width + column) * job.out.channels + c};
      pixels.at[p][c] = function(sample) * (coverage[p] * white);
    }
  }
  store_pixels(job.out, x, y, pixels);
}

template <class Function>
void launch_pointwise(cuda::Queue& queue, const char* name, const Pointwise& job,
                      const Function& function) {
  cuda::launch(queue, {name, job.cost()}, map_samples<Function>, pixel_grid(job.out), job,
               function);
}

}  // namespace warplight::ops::tone
