#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/sampling/warp/kernels.hpp"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

template <int Channels>
__global__ void halve_level(ConstView larger, View smaller) {
  const int x = thread_x();
  const int y = thread_y();
  if (x < smaller.width && y < smaller.height) halve_pixel<Channels>(larger, smaller, x, y);
}

}  // namespace

Mipmap launch_mipmap(Queue& queue, const ConstView& image) {
  View levels[kMostLevels];
  Label label{"build mipmap"};
  int count = 0;
  const Mipmap mipmap = build_mipmap(image, [&](const ConstView& larger) {
    const View smaller = queue.scratch_image(DType::f32, level_size(larger.width, 1),
                                             level_size(larger.height, 1), image.channels);
    label.cost.bytes += larger.bytes() + smaller.bytes();
    return levels[count++] = smaller;
  });
  if (count == 0) return mipmap;

  const auto kernel = with_channel_count(
      image.channels, [](auto channels) { return &halve_level<decltype(channels)::value>; });
  queue.timed(label, [&] {
    for (int i = 0; i < count; ++i) {
      launch(queue, label, kernel, grid_over(levels[i].width, levels[i].height), mipmap.level[i],
             levels[i]);
    }
  });
  return mipmap;
}

}  // namespace warplight::ops::sampling
