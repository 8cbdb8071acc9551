#include "compute/ops/sampling/unconverted.cuh"
#include "compute/ops/sampling/warp/tiles.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

/// Whether all of a filter lies in the image, or with a `slack` of its size less one, any of it.
template <int Taps>
__device__ __forceinline__ bool lies_in(const ConstView& image, Position position, int slack = 0) {
  const auto fits = [&](Coordinate at, int size) {
    return at.cell + 1 - Taps / 2 >= -slack && at.cell + Taps / 2 - slack < size;
  };
  return fits(position.x, image.width) && fits(position.y, image.height);
}

template <class T, int Channels, int Taps>
__device__ __forceinline__ Pixel<Channels> sum_within(const ConstView& image, Position position) {
  Window<Taps> across = window_at<Taps>(position.x);
  const Window<Taps> down = window_at<Taps>(position.y);
#pragma unroll
  for (float& weight : across.weight) weight *= kFirstGain<T>;
  const std::byte* row = image.row(down.index[0]);
  Pixel<Channels> sum = {};
#pragma unroll
  for (int i = 0; i < Taps; ++i, row += image.stride) {
    const Pixel<Channels> along =
        sum_along<Channels>(reinterpret_cast<const T*>(row), across.index[0], across.weight);
    if (std::is_integral_v<T> || down.weight[i] != 0) sum.add(down.weight[i], along);
  }
  return sum;
}

template <class T, int Channels, int Taps>
__global__ void warp_tuned(Warp warp) {
  constexpr int kPixels = kRun<T, Channels>;
  const auto run_column = [](int i) { return patch_x(kPixels) + i * kPatchWidth; };
  const int y = patch_y();
  if (run_column(0) >= warp.out.width || y >= warp.out.height) return;
  const auto position_of = [&](int i) { return affine_position(warp.mapping, run_column(i), y); };

  // The run maps to a straight line, so it is inside the image if both of its ends are. With no
  // branch for the border left, all its loads can be in flight at once.
  if (run_column(kPixels - 1) < warp.out.width && lies_in<Taps>(warp.in, position_of(0)) &&
      lies_in<Taps>(warp.in, position_of(kPixels - 1))) {
    Pixel<Channels> run[kPixels];
#pragma unroll
    for (int i = 0; i < kPixels; ++i)
      run[i] = sum_within<T, Channels, Taps>(warp.in, position_of(i));
#pragma unroll
    for (int i = 0; i < kPixels; ++i) store_sums<T>(warp.out, run_column(i), y, run[i]);
    return;
  }

#pragma unroll 1
  for (int i = 0; i < kPixels && run_column(i) < warp.out.width; ++i) {
    Pixel<Channels> pixel = {};
    if (warp.border != Border::zero || lies_in<Taps>(warp.in, position_of(i), Taps - 1))
      pixel = interpolate<Taps>(MemorySource<T, Channels>{warp.in, warp.border}, position_of(i));
      // It rounds as the above does, so that a result does not depend on where a tile ends.
#pragma unroll
    for (float& sample : pixel.at) sample *= 1 / kLastGain<T>;
    store_sums<T>(warp.out, run_column(i), y, pixel);
  }
}

template <int Taps>
void launch_taps(Queue& queue, const Warp& warp) {
  with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    with_channel_count(warp.in.channels, [&](auto channels) {
      launch(queue, {"warp_tuned"}, warp_tuned<T, decltype(channels)::value, Taps>,
             patches_over(warp.out, kRun<T, decltype(channels)::value>), warp);
    });
  });
}

}  // namespace

void launch_warp_tuned(Queue& queue, const Warp& warp) {
  (warp.filter == Filter::bilinear ? launch_taps<2> : launch_taps<4>)(queue, warp);
}

}  // namespace warplight::ops::sampling
