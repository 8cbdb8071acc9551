// The bits come from cuRAND's device functions. They compile into the kernels, so the library
// itself is never loaded, and no state is ever stored.

#include <curand_kernel.h>

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/generator/random/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Philox enciphers a counter, so any thread can make any part of the sequence directly.
__device__ RandomBits philox_at(std::uint64_t seed, std::uint64_t counter) {
  const uint4 bits =
      curand_Philox4x32_10(make_uint4(counter, counter >> 32, 0, 0), make_uint2(seed, seed >> 32));
  return {{bits.x, bits.y, bits.z, bits.w}};
}

template <class T>
__device__ void store_draw(const RandomFill& fill, std::int64_t place, const RandomBits& bits) {
  constexpr int kLanes = 16 / sizeof(T);
  Pack<T, kLanes> numbers;
  fill.sampler.draw(bits, numbers.lanes);
  T* to = fill.out.row<T>(0) + place * kLanes;
  const std::int64_t left = fill.out.samples() - place * kLanes;
  if (left >= kLanes) return store_pack(to, numbers);
#pragma unroll
  for (int i = 0; i < kLanes - 1; ++i) {
    if (i < left) to[i] = numbers[i];
  }
}

template <class T>
__global__ void random_philox(RandomFill fill) {
  store_draw<T>(fill, thread_index(), philox_at(fill.seed, thread_index()));
}

template <class T>
__global__ void random_xorwow(RandomFill fill) {
  const RandomBits seed = philox_at(fill.seed, thread_index());
  curandStateXORWOW_t state;
  curand_init(std::uint64_t{seed.words[1]} << 32 | seed.words[0], 0, 0, &state);
#pragma unroll 1
  for (int draw = 0; draw < kDrawsPerStream; ++draw) {
    const RandomBits bits = {{curand(&state), curand(&state), curand(&state), curand(&state)}};
    store_draw<T>(fill, place_of_draw(thread_index(), draw), bits);
  }
}

__global__ void random_sobol(RandomFill fill, const SobolDirections* directions) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= fill.out.width || y >= fill.out.height) return;
  const std::uint32_t word = directions->coordinate(y, x) ^ philox_at(fill.seed, x).words[0];
  fill.out.set(x, y, 0, fill.sampler.quantile(word));
}

RandomFill with_steps_on_gpu(Queue& queue, RandomFill fill) {
  Sampler& sampler = fill.sampler;
  if (sampler.step_count > 0) sampler.steps = queue.table(sampler.steps, sampler.step_count);
  return fill;
}

std::int64_t draws_in(const View& out) {
  return divide_up<std::int64_t>(out.stride * out.height, 16);
}

}  // namespace

void launch_philox(Queue& queue, const RandomFill& fill) {
  launch(queue, {"random_philox"},
         fill.out.dtype == DType::f32 ? random_philox<float> : random_philox<double>,
         grid_along(draws_in(fill.out)), with_steps_on_gpu(queue, fill));
}

void launch_xorwow(Queue& queue, const RandomFill& fill) {
  launch(queue, {"random_xorwow"},
         fill.out.dtype == DType::f32 ? random_xorwow<float> : random_xorwow<double>,
         grid_along(streams_for(draws_in(fill.out))), with_steps_on_gpu(queue, fill));
}

void launch_sobol(Queue& queue, const RandomFill& fill, const SobolDirections& directions) {
  int across = 1;
  while (across < lesser(fill.out.width, kWarpSize)) across *= 2;
  launch(queue, {"random_sobol"}, random_sobol,
         grid_over(fill.out.width, fill.out.height, across, 256 / across),
         with_steps_on_gpu(queue, fill), queue.table(&directions, 1));
}

}  // namespace warplight::ops
