// All three passes of a small box in one kernel, so the volume crosses the memory bus once each
// way.
//
// A block marches along Z through one tile of every plane, which arrives in shared memory a step
// ahead. It folds the tile along X and then along Y. Each thread then adds its eight results to all
// the windows along Z that they belong to, and those never leave its registers.

#include "compute/cuda/kernel/async_copy.cuh"
#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/ops/filter/run.cuh"
#include "compute/ops/volume/separable/march.hpp"

namespace warplight::ops::volume {
namespace {

using namespace cuda;
using separable::kRun;

constexpr int kWidth = 64;
constexpr int kHeight = 32;
constexpr int kThreads = kWidth * kHeight / kRun;
constexpr int kMargin = 16;  // In samples, and so whole chunks of 16 bytes for any type.
constexpr int kLoaded = kWidth + 2 * kMargin;

template <int Most>
struct Shared {
  static constexpr int kRows = kHeight + 2 * Most;
  static constexpr int kPitch = kWidth + 4;

  /// Of a row as it is stored. Both pitches are an odd number of chunks, so that lanes which take
  /// neighbouring rows keep to their own banks.
  WARPLIGHT_PORTABLE static int row_bytes(int sample_bytes) { return kLoaded * sample_bytes + 16; }

  alignas(16) float along[kRows][kPitch];
  int twins[kLoaded];  ///< For each column, the one that holds its sample, or -1 for a zero.
  // Two planes of stored rows follow.
};

// The type is chosen at run time, alike in every thread, which keeps the kernels few.
template <class Work>
__device__ __forceinline__ void with_type(DType dtype, const Work& work) {
  if (dtype == DType::u8) return work(std::uint8_t{});
  dtype == DType::u16 ? work(std::uint16_t{}) : work(float{});
}

template <class Fold, int Most>
class Tile {
 public:
  __device__ Tile(const March& job, int left, int top) : job_(job), left_(left), top_(top) {
    if (threadIdx.x >= kLoaded) return;
    const int x = inside(left - kMargin + threadIdx.x, job.in.width(), job.border);
    shared_.twins[threadIdx.x] = x < 0 ? -1 : clamp_to(x - left + kMargin, 0, kLoaded - 1);
  }

  /// Starts to bring a plane's rows. A thread keeps to one column of chunks.
  __device__ __forceinline__ void fetch(int plane) const {
    const int z = inside(plane, job_.in.depth, job_.border);
    const int byte = (left_ - kMargin) * sample_bytes_ + chunk_ * 16;
    const int rows_at_once = kThreads / chunks_;
    if (chunk_row_ < rows_at_once && byte >= 0 && byte < job_.in.width() * sample_bytes_) {
#pragma unroll 1
      for (int row = chunk_row_ - job_.radii[1]; row < kHeight + job_.radii[1];
           row += rows_at_once) {
        const int y = inside(top_ + row, job_.in.height, job_.border);
        start_copy(stored(plane, row) + chunk_ * 16,
                   job_.in.row(greater(y, 0), greater(z, 0)) + byte, y >= 0 && z >= 0);
      }
    }
    close_copy_group();
  }

  __device__ __forceinline__ void fold_rows(int plane) const {
    const int radius = job_.radii[0];
#pragma unroll 1
    for (int item = threadIdx.x; item < Shared<Most>::kRows * kWidth / kRun; item += kThreads) {
      const int row = item % Shared<Most>::kRows - Most;
      const int x = item / Shared<Most>::kRows * kRun;
      if (row < -job_.radii[1] || row >= kHeight + job_.radii[1]) continue;
      float run[kRun];
      with_type(job_.in.rows.dtype, [&](auto type) {
        using T = decltype(type);
        const T* samples = reinterpret_cast<const T*>(stored(plane, row));
        if (left_ + x >= radius && left_ + x + kRun + radius <= job_.in.width())
          return separable::fold_along<Fold, Most>(samples + kMargin + x, radius, job_.weights[0],
                                                   run);
        using Bits = std::conditional_t<std::is_integral_v<T>, T, unsigned>;
        float values[kRun + 2 * Most];
#pragma unroll
        for (int i = 0; i < kRun + 2 * Most; ++i) {
          const int twin = shared_.twins[kMargin - Most + x + i];
          values[i] = twin < 0 ? 0 : __uint_as_float(reinterpret_cast<const Bits*>(samples)[twin]);
        }
        separable::fold_run<Fold, Most>(values, radius, job_.weights[0], run);
      });
      separable::store_run(&shared_.along[Most + row][x], run);
    }
  }

  __device__ __forceinline__ void fold_column(float (&run)[kRun]) const {
    separable::fold_down<Fold, Most, Shared<Most>::kPitch>(&shared_.along[Most + own_y()][own_x()],
                                                           job_.radii[1], job_.weights[1], run);
  }

  __device__ __forceinline__ void store(const float (&run)[kRun], int z) const {
    const int x = left_ + own_x();
    const int rows = x < job_.out.width() ? job_.out.height - top_ - own_y() : 0;
    with_type(job_.out.rows.dtype, [&](auto type) {
      using T = decltype(type);
      std::byte* to = job_.out.row(top_ + own_y(), z) + x * sizeof(T);
#pragma unroll
      for (int i = 0; i < kRun; ++i, to += job_.out.rows.stride) {
        if (i < rows) *reinterpret_cast<T*>(to) = finished<T>(run[i]);
      }
    });
  }

 private:
  static __device__ int own_x() { return threadIdx.x % kWidth; }
  static __device__ int own_y() { return threadIdx.x / kWidth * kRun; }

  __device__ std::byte* stored(int plane, int row) const {
    return reinterpret_cast<std::byte*>(&shared_ + 1) +
           ((plane & 1) * Shared<Most>::kRows + Most + row) *
               Shared<Most>::row_bytes(sample_bytes_);
  }

  template <class T>
  __device__ T finished(float result) const {
    if constexpr (std::is_floating_point_v<T>) {
      return sample_bytes_ < 4 ? result * 0x1p23F : result;
    } else if constexpr (std::is_same_v<Fold, separable::Weighted>) {
      return separable::narrow<T>(result);
    } else {
      return static_cast<T>(__float_as_uint(result));
    }
  }

  const March& job_;
  Shared<Most>& shared_ = *dynamic_shared<Shared<Most>>();
  int left_;
  int top_;
  int sample_bytes_ = size_of(job_.in.rows.dtype);
  int margin_chunks_ = divide_up(job_.radii[0] * sample_bytes_, 16);
  int chunks_ = kWidth / 16 * sample_bytes_ + 2 * margin_chunks_;
  int chunk_ = sample_bytes_ - margin_chunks_ + threadIdx.x % chunks_;
  int chunk_row_ = threadIdx.x / chunks_;
};

template <class Fold, int Most>
__global__ void __launch_bounds__(kThreads, Most <= 3 ? 2 : 1)
    march_along_z(const __grid_constant__ March job, int planes_each) {
  const int tiles_down = divide_up(job.in.height, kHeight);
  const int first = block_row() / tiles_down * planes_each;
  if (first >= job.in.depth) return;
  const int end = lesser(first + planes_each, job.in.depth) + Most;
  const Tile<Fold, Most> tile(job, block_column() * kWidth, block_row() % tiles_down * kHeight);
  float windows[kRun][2 * Most];
#pragma unroll
  for (int i = 0; i < kRun * 2 * Most; ++i) windows[i % kRun][i / kRun] = Fold::kNeutral;

  tile.fetch(first - job.radii[2]);
#pragma unroll 1
  for (int plane = first - job.radii[2]; plane < end; ++plane) {
    await_copy_groups<0>();
    __syncthreads();
    if (plane + 1 < end) tile.fetch(plane + 1);
    tile.fold_rows(plane);
    __syncthreads();
    float run[kRun];
    tile.fold_column(run);
    // Each window lands one register further on than it was read from, so they move for free.
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      const float value = run[i];
      const auto with_value = [&](float so_far, int offset) {
        // A weight of zero would not do: it would carry a NaN beyond the radius.
        const int apart = offset < 0 ? -offset : offset;
        return Fold::with(so_far, apart <= job.radii[2] ? value : Fold::kNeutral,
                          job.weights[2][apart]);
      };
      run[i] = with_value(windows[i][0], Most);
#pragma unroll
      for (int k = 1; k <= 2 * Most; ++k)
        windows[i][k - 1] = with_value(k < 2 * Most ? windows[i][k] : Fold::kNeutral, k - Most);
    }
    if (plane - Most >= first) tile.store(run, plane - Most);
  }
}

template <class Fold, int Most>
void launch_tiles(Queue& queue, const March& job) {
  const auto kernel = march_along_z<Fold, Most>;
  const int shared_bytes =
      static_cast<int>(sizeof(Shared<Most>)) +
      2 * Shared<Most>::kRows * Shared<Most>::row_bytes(size_of(job.in.rows.dtype));
  const int across = divide_up(job.in.width(), kWidth);
  const int down = divide_up(job.in.height, kHeight);
  queue.load(reinterpret_cast<const void*>(kernel), shared_bytes);
  const int planes =
      share_of_each_block(job.in.depth, std::int64_t{across} * down, Most + job.radii[2],
                          resident_blocks(queue, kernel, kThreads, shared_bytes));
  const double taps = 2 * (job.radii[0] + job.radii[1] + job.radii[2]) + 3;
  launch(queue,
         {"march_along_z",
          {job.in.rows.bytes() + job.out.rows.bytes(),
           2 * taps * static_cast<double>(job.in.rows.samples())}},
         kernel,
         {blocks_of(across, down * divide_up(job.in.depth, planes)), kThreads, shared_bytes}, job,
         planes);
}

template <class Fold>
void launch_fitting(Queue& queue, const March& job) {
  const int radius = greater(greater(job.radii[0], job.radii[1]), job.radii[2]);
  (radius <= 3   ? launch_tiles<Fold, 3>
   : radius <= 6 ? launch_tiles<Fold, 6>
                 : launch_tiles<Fold, March::kMostRadius>)(queue, job);
}

}  // namespace

void launch_march(Queue& queue, March march) {
  if (march.kind == March::Kind::least)
    return launch_fitting<separable::Outermost<false>>(queue, march);
  if (march.kind == March::Kind::greatest)
    return launch_fitting<separable::Outermost<true>>(queue, march);
  for (float& weight : march.weights[0])
    weight *= is_integer(march.in.rows.dtype) ? separable::kWeightScale<std::uint8_t> : 1;
  launch_fitting<separable::Weighted>(queue, march);
}

}  // namespace warplight::ops::volume
