#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/tone/pointwise/chain.hpp"

namespace warplight::ops::tone {
namespace {

using namespace cuda;

constexpr int kLevels = 256;
constexpr int kRowsEach = 4;

// A curve costs dozens of instructions a sample, and a look-up in shared memory about three, which
// leaves memory as the only limit. A block has one thread for each level. Rows are padded, so their
// last 16 bytes can be moved whole.
template <class To, int Period>
__global__ void look_up(ConstView in, ConstView table, View out) {
  constexpr int kLanes = 16 / sizeof(To);
  __shared__ To results[Period * kLevels];  // For each place in a pixel, or in two or four of them.
  const int first = thread_x() * kLanes;
  const int top = thread_y() * kRowsEach;
  const int rows = first < in.row_samples() ? in.height - top : 0;
  Pack<unsigned, kLanes / 4> levels[kRowsEach] = {};  // Four to a register, until they are used.
#pragma unroll
  for (int r = 0; r < kRowsEach; ++r) {
    if (r < rows) levels[r] = load_pack<kLanes / 4>(in.row<unsigned>(top + r) + first / 4);
  }
  const int level = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  const To* lanes[Period];
#pragma unroll
  for (int i = 0; i < Period; ++i) {
    results[i * kLevels + level] = table.row<To>(0)[level * table.channels + i % table.channels];
    lanes[i] = results + (first + i) % Period * kLevels;
  }
  __syncthreads();

#pragma unroll
  for (int r = 0; r < kRowsEach; ++r) {
    Pack<To, kLanes> found;
#pragma unroll
    for (int i = 0; i < kLanes; ++i)
      found[i] = lanes[i % Period][levels[r][i / 4] >> i % 4 * 8 & 0xFF];
    if (r < rows) store_pack(out.row<To>(top + r) + first, found);
  }
}

}  // namespace

void launch_look_up(Queue& queue, const ConstView& in, const ConstView& table, const View& out) {
  with_pixel_type(out.dtype, [&]<class To>(To) {
    const int packs = divide_up<int>(in.row_samples(), 16 / sizeof(To));
    launch(queue, {"look_up"},
           table.channels == 1   ? look_up<To, 1>
           : table.channels == 3 ? look_up<To, 3>
                                 : look_up<To, 4>,
           grid_over(packs, divide_up(in.height, kRowsEach), 128, 2), in, table, out);
  });
}

}  // namespace warplight::ops::tone

using namespace warplight::ops::tone;
WARPLIGHT_GRID(Ramp);
WARPLIGHT_GRID(MapPixels<>);
WARPLIGHT_GRID(MapPixels<Levels>);
WARPLIGHT_GRID(MapPixels<Negate>);
WARPLIGHT_GRID(MapPixels<Transfer>);
WARPLIGHT_GRID(MapPixels<ToneMap>);
WARPLIGHT_GRID(MapPixels<Arithmetic>);
WARPLIGHT_GRID(MapPixels<Divide>);
WARPLIGHT_GRID(MapPixels<Blend>);
WARPLIGHT_GRID(MapPixels<AddNoise>);
WARPLIGHT_GRID(MapPixels<Cut>);
WARPLIGHT_GRID(MapPixels<Equalise>);
WARPLIGHT_GRID(MoveColours);
WARPLIGHT_GRID(MapPixels<Spline<false>>);
WARPLIGHT_GRID(MapPixels<Spline<true>>);
WARPLIGHT_GRID(MapPixels<Balance>);
WARPLIGHT_GRID(MapPixels<Saturate>);
WARPLIGHT_GRID(MapPixels<LiftShadows>);
