#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

__device__ __forceinline__ bool has_four_neighbours(const ConstView& image, Position position) {
  return static_cast<unsigned>(position.x.cell) < static_cast<unsigned>(image.width - 1) &&
         static_cast<unsigned>(position.y.cell) < static_cast<unsigned>(image.height - 1);
}

__device__ __forceinline__ bool touches(const ConstView& image, Position position) {
  return position.x.cell >= -1 && position.x.cell < image.width && position.y.cell >= -1 &&
         position.y.cell < image.height;
}

template <class T, int Channels>
__global__ void warp_tuned(Warp warp) {
  constexpr int kPixels = kRun<T, Channels>;
  const auto run_column = [](int i) { return patch_x(kPixels) + i * kPatchWidth; };
  const int y = patch_y();
  if (run_column(0) >= warp.out.width || y >= warp.out.height) return;
  const MemorySource<T, Channels> source{warp.in, warp.border};

  // The run maps to a straight line, so it is inside the image if both of its ends are. With no
  // branch for the border left, all its loads can be in flight at once.
  if (run_column(kPixels - 1) < warp.out.width &&
      has_four_neighbours(warp.in, affine_position(warp.mapping, run_column(0), y)) &&
      has_four_neighbours(warp.in, affine_position(warp.mapping, run_column(kPixels - 1), y))) {
    Pixel<Channels> run[kPixels];
#pragma unroll
    for (int i = 0; i < kPixels; ++i) {
      const Position position = affine_position(warp.mapping, run_column(i), y);
      run[i] = gather(source, window_at<2>(position.x), window_at<2>(position.y));
    }
#pragma unroll
    for (int i = 0; i < kPixels; ++i) write_pixel<T>(warp.out, run_column(i), y, run[i]);
    return;
  }

#pragma unroll 1
  for (int i = 0; i < kPixels && run_column(i) < warp.out.width; ++i) {
    const Position position = affine_position(warp.mapping, run_column(i), y);
    Pixel<Channels> pixel = {};
    if (warp.border != Border::zero || touches(warp.in, position)) {
      pixel = interpolate<2>(source, position);
    }
    write_pixel<T>(warp.out, run_column(i), y, pixel);
  }
}

}  // namespace

void launch_warp_tuned(Queue& queue, const Warp& warp) {
  with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    with_channel_count(warp.in.channels, [&](auto channels) {
      launch(queue, {"warp_tuned"}, warp_tuned<T, decltype(channels)::value>,
             patches_over(warp.out, kRun<T, decltype(channels)::value>), warp);
    });
  });
}

}  // namespace warplight::ops::sampling
