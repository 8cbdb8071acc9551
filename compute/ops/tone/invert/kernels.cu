#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/tone/invert/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Rows are padded, so the last 16 bytes of a row can be moved whole. An image with alpha has two
// or four channels, so those bytes hold whole pixels.
template <class T, int Group>
__global__ void invert_tuned(ConstView in, View out, Alpha alpha) {
  constexpr int kLanes = 16 / sizeof(T);
  const int first = thread_x() * kLanes;
  const int y = thread_y();
  if (first >= in.row_samples() || y >= in.height) return;

  const Pack<T, kLanes> samples = load_pack<kLanes>(in.row<T>(y) + first);
  Pack<T, kLanes> inverted;
#pragma unroll
  for (int i = 0; i < kLanes; i += Group) invert_samples<Group>(&samples[i], &inverted[i], alpha);
  store_pack(out.row<T>(y) + first, inverted);
}

}  // namespace

void launch_invert(Queue& queue, const ConstView& in, const View& out, Alpha alpha) {
  with_pixel_type(in.dtype, [&]<class T>(T) {
    const auto kernel = alpha == Alpha::none ? invert_tuned<T, 1>
                        : in.channels == 2   ? invert_tuned<T, 2>
                                             : invert_tuned<T, 4>;
    const int packs = divide_up<int>(in.row_samples(), 16 / sizeof(T));
    launch(queue, {"invert_tuned"}, kernel, grid_over(packs, in.height, 128, 2), in, out, alpha);
  });
}

}  // namespace warplight::ops
