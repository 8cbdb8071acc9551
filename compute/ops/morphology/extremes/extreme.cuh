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
  static constexpr unsigned kNeutralHalves = Greatest ? 0 : ~0U;
  __device__ static unsigned of_halves(unsigned a, unsigned b) {
    return Greatest ? __vmaxu2(a, b) : __vminu2(a, b);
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
    const WindowLine<InFloats<Extreme<Greatest>>> floats(job);
    if constexpr (std::is_integral_v<T>) {
      const WindowLine<InHalves<Extreme<Greatest>>> halves(job);
      if (fits_a_tile<decltype(halves)>(job))
        return launch_tiles<T>(queue, names, job, halves, AsLoaded<T>{}, halves.kSampleFlops);
      launch_passes<T>(queue, names, job, floats, AsLoaded<T>{}, floats.kSampleFlops);
    } else {
      launch<T>(queue, names, job, floats, Narrow<T>{}, floats.kSampleFlops);
    }
  });
}

}  // namespace warplight::ops::separable
