#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

template <class T, int Channels>
__global__ void warp_global(Warp warp) {
  const int x = patch_x();
  const int y = patch_y();
  if (x >= warp.out.width || y >= warp.out.height) return;

  const MemorySource<T, Channels> source{warp.in, warp.border};
  const Position position = source_position(warp.mapping, x, y);
  write_pixel<T>(warp.out, x, y, interpolate(source, position, warp.filter));
}

template <int Channels>
__global__ void warp_mipmap_global(Warp warp, Mipmap mipmap) {
  const int x = patch_x();
  const int y = patch_y();
  if (x >= warp.out.width || y >= warp.out.height) return;

  const Footprint footprint = footprint_of(warp.mapping, x, y, mipmap.levels);
  write_any_pixel(warp.out, x, y, read_mipmap<Channels>(mipmap, footprint, warp.border));
}

}  // namespace

void launch_warp_global(Queue& queue, const Warp& warp) {
  with_channel_count(warp.in.channels, [&](auto channels) {
    constexpr int kChannels = decltype(channels)::value;
    if (warp.filter == Filter::mipmap) {
      return launch(queue, {"warp_mipmap_global"}, warp_mipmap_global<kChannels>,
                    patches_over(warp.out), warp, launch_mipmap(queue, warp.in));
    }
    with_pixel_type(warp.in.dtype, [&]<class T>(T) {
      launch(queue, {"warp_global"}, warp_global<T, kChannels>, patches_over(warp.out), warp);
    });
  });
}

}  // namespace warplight::ops::sampling
