#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/arithmetic/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// A matrix has no padding, so it is one long array, and only its last few elements lack a pack.
template <class T>
__global__ void elementwise_tuned(Operator sign, std::int64_t count, const T* a, const T* b,
                                  T value, T* out) {
  constexpr int kLanes = 16 / sizeof(T);
  const std::int64_t first = thread_index() * kLanes;
  if (first + kLanes > count) {
#pragma unroll 1
    for (std::int64_t i = first; i < count; ++i) {
      out[i] = apply_operator(sign, a[i], b != nullptr ? b[i] : value);
    }
    return;
  }
  Pack<T, kLanes> left = load_pack<kLanes>(a + first);
  const Pack<T, kLanes> right = b != nullptr ? load_pack<kLanes>(b + first) : left;
#pragma unroll
  for (int i = 0; i < kLanes; ++i) {
    left[i] = apply_operator(sign, left[i], b != nullptr ? right[i] : value);
  }
  store_pack(out + first, left);
}

}  // namespace

void launch_elementwise(Queue& queue, const Elementwise& work) {
  with_number_type(work.dtype, [&]<class T>(T) {
    launch(queue, {"elementwise_tuned"}, elementwise_tuned<T>,
           grid_along(divide_up<std::int64_t>(work.count, 16 / sizeof(T))), work.sign, work.count,
           reinterpret_cast<const T*>(work.a), reinterpret_cast<const T*>(work.b),
           number_from<T>(work.value), reinterpret_cast<T*>(work.out));
  });
}

}  // namespace warplight::ops
