#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/cuda/kernel/async_copy.cuh"
#include "compute/cuda/kernel/volume_texture.hpp"
#include "compute/ops/volume/resample/kernels.hpp"

using namespace warplight::ops::volume;
WARPLIGHT_GRID(WarpVoxel<std::uint8_t>);
WARPLIGHT_GRID(WarpVoxel<std::uint16_t>);
WARPLIGHT_GRID(WarpVoxel<float>);
WARPLIGHT_GRID(ResizeAlong);

namespace warplight::ops::volume {
namespace {

using namespace cuda;
using sampling::FixedPointLine;

// One fetch reads eight voxels, makes the border and blends them, with weights of 8 bits.
__global__ void warp_by_texture(VolumeWarp warp, VolumeTexture texture) {
  const int x = thread_x();
  const int row = thread_y();
  if (x >= warp.out.width() || row >= warp.out.rows.height) return;
  const auto position = [&](int axis) {
    const Coordinate at = warp.source[axis].at(x, row % warp.out.height, row / warp.out.height);
    return warp.filter == Filter::nearest ? at.nearest() + 0.5F : at.cell + (at.fraction + 0.5F);
  };
  warp.out.rows.set(x, row, 0, texture.fetch(position(0), position(1), position(2)));
}

// Once a volume is turned, the neighbours in a warp read from many rows, and each row costs a turn
// of the cache. So a block first copies the box of the source that its brick of results lies in,
// with whole 16-byte loads, and then gathers from shared memory, where a scattered read costs
// little.
constexpr int kBrickWidth = kWarpSize;
constexpr int kBrickWarps = 8;
constexpr int kBrickThreads = kBrickWidth * kBrickWarps;

struct Bricks {
  int height;  ///< Of a brick, as is the depth.
  int depth;
  int box[3];              ///< Of the source.
  std::int64_t lowest[3];  ///< The least position within a brick, from that of its first voxel.
  /// Each row of the result comes from one row of the source, as in a turn about Y. All the rows of
  /// a brick then share their positions and weights.
  bool keeps_rows;

  int box_voxels() const { return box[0] * box[1] * box[2]; }
};

template <class T>
__device__ __forceinline__ void fill_box(const VolumeWarp& warp, const Bricks& bricks,
                                         const int* corner, T* box) {
  constexpr int kChunk = 16 / sizeof(T);
  const int chunks = bricks.box[0] / kChunk;
  const int width = warp.in.width();
  // A thread keeps to one column of chunks and one row, and steps through the planes.
  const int in_plane = chunks * bricks.box[1];
  const int planes_at_once = greater(kBrickThreads / in_plane, 1);
  for (int i = threadIdx.y * kBrickWidth + threadIdx.x; i < in_plane * planes_at_once;
       i += kBrickThreads) {
    const int own = i % in_plane;
    const int x = corner[0] + own % chunks * kChunk;
    const int y = inside(corner[1] + own / chunks, warp.in.height, warp.border);
    const bool is_beside = y < 0 || (warp.border == Border::zero && (x < 0 || x >= width));
    for (int plane = i / in_plane; plane < bricks.box[2]; plane += planes_at_once) {
      const int z = inside(corner[2] + plane, warp.in.depth, warp.border);
      T* to = box + (plane * in_plane + own) * kChunk;
      const bool is_zero = is_beside || z < 0;
      if (is_zero || (x >= 0 && x + kChunk <= width)) {
        start_copy(to, is_zero ? warp.in.row<T>(0, 0) : warp.in.row<T>(y, z) + x, !is_zero);
        continue;
      }
#pragma unroll 1
      for (int k = 0; k < kChunk; ++k) {
        const int column = inside(x + k, width, warp.border);
        to[k] = column < 0 ? T{0} : warp.in.row<T>(y, z)[column];
      }
    }
  }
  close_copy_group();
  await_copy_groups<0>();
}

template <bool KeepsRows, class T>
__device__ __forceinline__ float blend_corners(const T* first, int row, int plane,
                                               const Coordinate* at) {
  // An integer's own bits, read as a float, are the denormal n × 2^-149, which saves converting it.
  // The weights along X and Z carry the powers of two that undo this.
  constexpr bool kIsWhole = std::is_integral_v<T>;
  const auto mix = [](float low, float high, float fraction, float scale) {
    // A NaN that has no weight must not spread.
    if (!kIsWhole && fraction == 0) return low;
    return fmaf(high, fraction * scale, low * ((1 - fraction) * scale));
  };
  const auto along_x = [&](const T* pair) {
    if constexpr (kIsWhole)
      return mix(__uint_as_float(pair[0]), __uint_as_float(pair[1]), at[0].fraction, 0x1p126F);
    return mix(pair[0], pair[1], at[0].fraction, 1);
  };
  const auto in_plane = [&](const T* square) {
    if constexpr (KeepsRows) return along_x(square);
    return mix(along_x(square), along_x(square + row), at[1].fraction, 1);
  };
  return mix(in_plane(first), in_plane(first + plane), at[2].fraction, kIsWhole ? 0x1p23F : 1);
}

template <class T>
__global__ void __launch_bounds__(kBrickThreads) warp_bricks(VolumeWarp warp, Bricks bricks) {
  T* box = dynamic_shared<T>();
  const int bricks_down = divide_up(warp.out.height, bricks.height);
  const int left = block_column() * kBrickWidth;
  const int top = block_row() % bricks_down * bricks.height;
  const int front = block_row() / bricks_down * bricks.depth;
  if (front >= warp.out.depth) return;
  int corner[3];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    FixedPointPlane lowered = warp.source[axis];
    lowered.line.origin += bricks.lowest[axis];
    corner[axis] = lowered.at(left, top, front).cell;
  }
  corner[0] &= -static_cast<int>(16 / sizeof(T));
  fill_box(warp, bricks, corner, box);
  __syncthreads();

  const int x = left + threadIdx.x;
  if (x >= warp.out.width()) return;
  const int row = bricks.box[0];
  const int plane = row * bricks.box[1];
  const int rows = lesser(bricks.height, warp.out.height - top);
  for (int z = front + threadIdx.y; z < lesser(front + bricks.depth, warp.out.depth);
       z += kBrickWarps) {
    Coordinate at[3];
    const auto locate = [&](int y) {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) at[axis] = warp.source[axis].at(x, y, z);
      return box + (at[2].cell - corner[2]) * plane + (at[1].cell - corner[1]) * row + at[0].cell -
             corner[0];
    };
    std::byte* to = warp.out.row(top, z) + x * sizeof(T);
    const auto put = [&](float voxel) {
      *reinterpret_cast<T*>(to) = to_pixel<T>(voxel);
      to += warp.out.rows.stride;
    };
    if (bricks.keeps_rows) {
      const T* first = locate(top);
#pragma unroll 4
      for (int i = 0; i < rows; ++i) put(blend_corners<true>(first + i * row, row, plane, at));
      continue;
    }
#pragma unroll 2
    for (int y = top; y < top + rows; ++y) put(blend_corners<false>(locate(y), row, plane, at));
  }
}

Bricks bricks_of(const VolumeWarp& warp, int height, int depth) {
  constexpr std::int64_t kOne = std::int64_t{1} << FixedPointLine::kFractionBits;
  const FixedPointPlane& down = warp.source[1];
  Bricks bricks{.height = height,
                .depth = depth,
                .box = {},
                .lowest = {},
                .keeps_rows = down.line.per_row == kOne &&
                              (down.line.origin % kOne | down.line.per_column | down.per_plane |
                               warp.source[0].line.per_row | warp.source[2].line.per_row) == 0};
  for (int axis = 0; axis < 3; ++axis) {
    const FixedPointPlane& source = warp.source[axis];
    std::int64_t span = 0;
    for (const std::int64_t change :
         {source.line.per_column * (kBrickWidth - 1), source.line.per_row * (height - 1),
          source.per_plane * (depth - 1)}) {
      bricks.lowest[axis] += lesser<std::int64_t>(change, 0);
      span += change < 0 ? -change : change;
    }
    bricks.box[axis] = static_cast<int>(lesser<std::int64_t>(divide_up(span, kOne), 1000)) + 2;
  }
  if (bricks.keeps_rows) bricks.box[1] = height;
  // Its rows start on a multiple of 16 bytes.
  const int chunk = 16 / size_of(warp.in.rows.dtype);
  bricks.box[0] = round_up(bricks.box[0] + chunk - 1, chunk);
  return bricks;
}

}  // namespace

void launch_warp_texture(Queue& queue, const VolumeWarp& warp) {
  const TextureFilter filter =
      warp.filter == Filter::nearest ? TextureFilter::point : TextureFilter::linear;
  const VolumeTexture texture = *volume_texture_of(queue, warp.in, filter, warp.border);
  launch(queue, {"warp_by_texture"}, warp_by_texture,
         grid_over(warp.out.width(), warp.out.rows.height, 16, 16), warp, texture);
}

void launch_warp_bricks(Queue& queue, const VolumeWarp& warp) {
  constexpr int kMostSharedBytes = 44 << 10;
  constexpr int kShapes[][2] = {{8, 32}, {4, 32}, {2, 32}, {8, 16}, {16, 8}, {8, 8}, {4, 8}};
  with_pixel_type(warp.in.rows.dtype, [&]<class T>(T) {
    // The best shape of brick copies the fewest voxels for each result.
    Bricks best{};
    for (const auto& [height, depth] : kShapes) {
      const Bricks bricks = bricks_of(warp, height, depth);
      if (bricks.box_voxels() > kMostSharedBytes / static_cast<int>(sizeof(T))) continue;
      if (best.height == 0 ||
          bricks.box_voxels() * best.height * best.depth < best.box_voxels() * height * depth)
        best = bricks;
    }
    const View& out = warp.out.rows;
    // A map that shrinks much reads few of the voxels in its box.
    if (best.height == 0)
      return launch_grid(queue, {"warp voxels"}, out.width, out.height, WarpVoxel<T>{warp});
    const int down =
        divide_up(warp.out.height, best.height) * divide_up(warp.out.depth, best.depth);
    launch(queue, {"warp_bricks"}, warp_bricks<T>,
           {blocks_of(divide_up(out.width, kBrickWidth), down), dim3(kBrickWidth, kBrickWarps),
            best.box_voxels() * static_cast<int>(sizeof(T))},
           warp, best);
  });
}

}  // namespace warplight::ops::volume
