#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/simulation/nbody/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kTile = 128;

__global__ void nbody_naive(const Body* from, Body* to, int count, float dt) {
  const std::int64_t i = thread_index();
  if (i >= count) return;
  const Body own = from[i];
  Pull pull;
  for (int other = 0; other < count; ++other) pull.add(own.position, from[other].position);
  to[i] = pull.applied_to(own, dt);
}

// Each thread fetches one body of a tile, and then all read the whole tile. They read the same
// body at the same time, which shared memory broadcasts.
__global__ void nbody_shared(const Body* from, Body* to, int count, float dt) {
  __shared__ Body::Position tile[kTile];
  const std::int64_t i = thread_index();
  const Body own = from[i < count ? i : 0];
  Pull pull;
  for (int first = 0; first < count; first += kTile) {
    const int mine = first + static_cast<int>(threadIdx.x);
    // A body without mass pulls nothing, so the last tile needs no test in the loop below.
    tile[threadIdx.x] = mine < count ? from[mine].position : Body::Position{};
    __syncthreads();
#pragma unroll 16
    for (const Body::Position& other : tile) pull.add(own.position, other);
    __syncthreads();
  }
  if (i < count) to[i] = pull.applied_to(own, dt);
}

}  // namespace

void launch_nbody_naive(Queue& queue, const Body* from, Body* to, int count, float dt) {
  launch(queue, {"nbody_naive"}, nbody_naive, grid_along(count, kTile), from, to, count, dt);
}

void launch_nbody_shared(Queue& queue, const Body* from, Body* to, int count, float dt) {
  launch(queue, {"nbody_shared"}, nbody_shared, grid_along(count, kTile), from, to, count, dt);
}

}  // namespace warplight::ops

WARPLIGHT_EACH(warplight::ops::GatherLight);
WARPLIGHT_EACH(warplight::ops::Expose);
