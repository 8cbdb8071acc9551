#include "compute/cuda/launch.cuh"
#include "compute/ops/tone/convert/kernels.hpp"

namespace warplight::ops::tone {
namespace {

// One thread for each pixel. The curves and a matrix's eight corners stay in the first-level cache.
__global__ void apply_profile(ProfileJob job) {
  const int x = cuda::thread_x();
  const int y = cuda::thread_y();
  if (x < job.out.width && y < job.out.height) job(x, y);
}

}  // namespace

void launch_profile(cuda::Queue& queue, const ProfileJob& job) {
  cuda::launch(queue, {"apply_profile", {.bytes = job.in.image.bytes() + job.out.bytes()}},
               apply_profile, cuda::grid_over(job.out.width, job.out.height), job);
}

}  // namespace warplight::ops::tone
