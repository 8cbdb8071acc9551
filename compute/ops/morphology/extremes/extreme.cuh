#pragma once

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/window.cuh"

namespace warplight::ops::separable {

// Integers arrive as denormals, which are in the same order.
template <bool Greatest>
struct Extreme {
  __device__ static float neutral() { return Greatest ? -INFINITY : INFINITY; }
  __device__ static float of(float a, float b) {
    return Greatest ? greatest_of(a, b) : least_of(a, b);
  }
};

/// Gives an integer back from the denormal that stood for it.
template <class T>
struct AsLoaded {
  __device__ T operator()(float extreme, int /*sample*/, int /*y*/) const {
    return static_cast<T>(__float_as_uint(extreme));
  }
};

template <bool Greatest>
void launch_extreme(cuda::Queue& queue, const Names& names, const WindowJob& job) {
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    using Finish = std::conditional_t<std::is_integral_v<T>, AsLoaded<T>, Narrow<T>>;
    launch_window<Extreme<Greatest>, T>(queue, names, job, Finish{});
  });
}

}  // namespace warplight::ops::separable
