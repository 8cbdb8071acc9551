#include "compute/ops/filter/box/kernels.hpp"
#include "compute/ops/filter/window.cuh"

namespace warplight::ops {
namespace {

using namespace separable;

// Integers arrive as denormals, whose sums are exact up to 2^24. Adding -0 changes no float, so the
// compiler can drop it, which it cannot with +0.
struct Sum {
  __device__ static float neutral() { return -0.0F; }
  __device__ static float of(float a, float b) { return a + b; }
  static constexpr unsigned kNeutralHalves = 0;
  __device__ static unsigned of_halves(unsigned a, unsigned b) { return a + b; }
};

template <class T>
struct DivideByArea {
  float factor;

  __device__ T operator()(float sum, int /*sample*/, int /*y*/) const {
    return narrow<T>(sum * factor);
  }
};

}  // namespace

void launch_box(cuda::Queue& queue, const WindowJob& job) {
  const auto side = static_cast<float>(2 * job.radius + 1);
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    const Names names{"box_tuned", "box_and_transpose"};
    const DivideByArea<T> finish{kWeightScale<T> / (side * side)};
    if constexpr (sizeof(T) == 1) {
      if (const WindowLine<InHalves<Sum>> line(job); side * side * UINT8_MAX <= UINT16_MAX)
        return launch_tiles<T>(queue, names, job, line, finish, line.kSampleFlops);
    }
    const WindowLine<InFloats<Sum>> line(job);
    launch<T>(queue, names, job, line, finish, line.kSampleFlops);
  });
}

}  // namespace warplight::ops
