// All three passes of a small box in one kernel, so the volume crosses the memory bus once each
// way.
//
// A block marches along Z through one tile of every plane, which arrives in shared memory some
// steps ahead. It folds the tile along X and then along Y. Each thread then adds its four results
// to all the windows along Z that they belong to, and those never leave its registers.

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
constexpr int kRowsEach = 4;
constexpr int kThreads = kWidth * kHeight / kRowsEach;
constexpr int kMargin = 16;  // In samples, and so whole chunks of 16 bytes for any type.
constexpr int kLoaded = kWidth + 2 * kMargin;

template <int Most>
struct Shared {
  static constexpr int kRows = kHeight + 2 * Most;
  static constexpr int kPitch = kWidth + 4;

  /// Of a row as it is stored. Both pitches are an odd number of chunks, so that lanes which take
  /// neighbouring rows keep to their own banks.
  WARPLIGHT_PORTABLE static int row_bytes(int sample_bytes) { return kLoaded * sample_bytes + 16; }

  WARPLIGHT_PORTABLE static int stages(int sample_bytes) { return sample_bytes < 4 ? 3 : 2; }

  alignas(16) float along[2][kRows][kPitch];
  int twins[kLoaded];  ///< For each column, the one that holds its sample, or -1 for a zero.
  // The stages of stored rows follow.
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

  __device__ int stages() const { return Shared<Most>::stages(sample_bytes_); }

  /// Starts to bring a plane's rows. A thread keeps to one column of chunks.
  __device__ __forceinline__ void fetch(int plane, int stage) const {
    if (threadIdx.x < kThreads - kFetchers) return;
    const int z = inside(plane, job_.in.depth, job_.border);
    const int byte = (left_ - kMargin) * sample_bytes_ + chunk_ * 16;
    if (chunk_row_ < rows_at_once_ && byte >= 0 && byte < job_.in.width() * sample_bytes_) {
      const std::byte* column = job_.in.row(0, greater(z, 0)) + byte;
#pragma unroll 1
      for (int row = chunk_row_ - job_.radii[1]; row < kHeight + job_.radii[1];
           row += rows_at_once_) {
        const int y = inside(top_ + row, job_.in.height, job_.border);
        start_copy(stored(stage, row) + chunk_ * 16, column + greater(y, 0) * job_.in.rows.stride,
                   y >= 0 && z >= 0);
      }
    }
  }

  __device__ __forceinline__ void fold_rows(int plane, int stage) const {
    const int radius = job_.radii[0];
    const int row = static_cast<int>(threadIdx.x % Shared<Most>::kRows) - Most;
    const int x = threadIdx.x / Shared<Most>::kRows * kRun;
    if (x >= kWidth || left_ + x >= job_.in.width() || row < -job_.radii[1] ||
        row >= kHeight + job_.radii[1])
      return;
    float run[kRun];
    with_type(job_.in.rows.dtype, [&](auto type) {
      using T = decltype(type);
      T* samples = reinterpret_cast<T*>(stored(stage, row));
      if (left_ + x < radius) mend(samples, kMargin - Most);
      if (left_ + x + kRun + radius > job_.in.width())
        mend(samples, kMargin + job_.in.width() - left_);
      with_radius(0, [&](int known) {
        separable::fold_along<Fold, Most>(samples + kMargin + x, known, job_.weights[0], run);
      });
    });
    separable::store_run(&shared_.along[plane & 1][Most + row][x], run);
  }

  __device__ __forceinline__ void fold_column(int plane, float (&run)[kRowsEach]) const {
    with_radius(1, [&](int radius) {
      separable::fold_down<Fold, Most, Shared<Most>::kPitch>(
          &shared_.along[plane & 1][Most + own_y()][own_x()], radius, job_.weights[1], run);
    });
  }

  __device__ __forceinline__ void store(const float (&run)[kRowsEach], int z) const {
    const int x = left_ + own_x();
    const int rows = x < job_.out.width() ? job_.out.height - top_ - own_y() : 0;
    with_type(job_.out.rows.dtype, [&](auto type) {
      using T = decltype(type);
      std::byte* to = job_.out.row(top_ + own_y(), z) + x * sizeof(T);
#pragma unroll
      for (int i = 0; i < kRowsEach; ++i, to += job_.out.rows.stride) {
        if (i < rows) *reinterpret_cast<T*>(to) = finished<T>(run[i]);
      }
    });
  }

 private:
  /// The last warps, which have no run along X to fold.
  static constexpr int kFetchers =
      kThreads - round_up(Shared<Most>::kRows * kWidth / kRun, kWarpSize);

  /// Fills in the samples of a row that lie past an edge. Threads that share them write the same.
  template <class T>
  __device__ __forceinline__ void mend(T* samples, int first) const {
    T twins[Most];
#pragma unroll
    for (int i = 0; i < Most; ++i) {
      const int twin = shared_.twins[lesser(first + i, kLoaded - 1)];
      twins[i] = twin < 0 ? T{0} : samples[twin];
    }
#pragma unroll
    for (int i = 0; i < Most; ++i) samples[lesser(first + i, kLoaded - 1)] = twins[i];
    asm volatile("" ::: "memory");  // They are read back as words.
  }

  /// The full radius gets code of its own, which has no branch between its taps.
  template <class Work>
  __device__ __forceinline__ void with_radius(int axis, const Work& work) const {
    job_.radii[axis] == Most ? work(Most) : work(job_.radii[axis]);
  }

  static __device__ int own_x() { return threadIdx.x % kWidth; }
  static __device__ int own_y() { return threadIdx.x / kWidth * kRowsEach; }

  __device__ std::byte* stored(int stage, int row) const {
    return reinterpret_cast<std::byte*>(&shared_ + 1) +
           (stage * Shared<Most>::kRows + Most + row) * Shared<Most>::row_bytes(sample_bytes_);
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
  int chunk_ = sample_bytes_ - margin_chunks_ + (threadIdx.x - (kThreads - kFetchers)) % chunks_;
  int chunk_row_ = (threadIdx.x - (kThreads - kFetchers)) / chunks_;
  int rows_at_once_ = kFetchers / chunks_;
};

/// Adds each of a plane's values to all its windows along Z, and replaces it by the one that is
/// then complete. Each window lands one register further on than it was read from, so they move for
/// free.
template <class Fold, int Most, bool HasSpareTaps>
__device__ __forceinline__ void add_to_windows(const March& job, float (&run)[kRowsEach],
                                               float (&windows)[kRowsEach][2 * Most]) {
#pragma unroll
  for (int i = 0; i < kRowsEach; ++i) {
    const float value = run[i];
    const auto with_value = [&](float so_far, int offset) {
      const int apart = offset < 0 ? -offset : offset;
      return Fold::with(so_far, HasSpareTaps && apart > job.radii[2] ? Fold::kNeutral : value,
                        job.weights[2][apart]);
    };
    run[i] = with_value(windows[i][0], Most);
#pragma unroll
    for (int k = 1; k <= 2 * Most; ++k)
      windows[i][k - 1] = with_value(k < 2 * Most ? windows[i][k] : Fold::kNeutral, k - Most);
  }
}

template <class Fold, int Most, bool HasSpareTaps>
__global__ void __launch_bounds__(kThreads, Most <= 3 ? 2 : 1)
    march_along_z(const __grid_constant__ March job, int planes_each) {
  const int tiles_down = divide_up(job.in.height, kHeight);
  const int first = block_row() / tiles_down * planes_each;
  if (first >= job.in.depth) return;
  const int end = lesser(first + planes_each, job.in.depth) + Most;
  const Tile<Fold, Most> tile(job, block_column() * kWidth, block_row() % tiles_down * kHeight);
  float windows[kRowsEach][2 * Most];
#pragma unroll
  for (int i = 0; i < kRowsEach * 2 * Most; ++i)
    windows[i % kRowsEach][i / kRowsEach] = Fold::kNeutral;

  // Each step folds one plane along Y and Z, and the next along X, so it needs only one barrier.
  const int start = first - job.radii[2];
  for (int stage = 0; stage + 1 < tile.stages(); ++stage) {
    tile.fetch(start + stage, stage);
    close_copy_group();
  }
#pragma unroll 1
  for (int plane = start - 1, stage = 0, spare = tile.stages() - 1; plane < end; ++plane) {
    tile.stages() == 3 ? await_copy_groups<1>() : await_copy_groups<0>();
    __syncthreads();
    if (plane + tile.stages() < end) tile.fetch(plane + tile.stages(), spare);
    close_copy_group();
    if (plane + 1 < end) tile.fold_rows(plane + 1, stage);
    spare = stage;
    stage = stage + 1 < tile.stages() ? stage + 1 : 0;
    if (plane < start) continue;
    float run[kRowsEach];
    tile.fold_column(plane, run);
    add_to_windows<Fold, Most, HasSpareTaps>(job, run, windows);
    if (plane - Most >= first) tile.store(run, plane - Most);
  }
}

template <class Fold, int Most>
void launch_tiles(Queue& queue, const March& job) {
  // A weight of zero will do only for whole numbers: it would carry a NaN beyond the radius.
  const bool has_spare_taps = job.radii[2] < Most && !(std::is_same_v<Fold, separable::Weighted> &&
                                                       is_integer(job.in.rows.dtype));
  const auto kernel =
      has_spare_taps ? march_along_z<Fold, Most, true> : march_along_z<Fold, Most, false>;
  const int shared_bytes = static_cast<int>(sizeof(Shared<Most>)) +
                           Shared<Most>::stages(size_of(job.in.rows.dtype)) * Shared<Most>::kRows *
                               Shared<Most>::row_bytes(size_of(job.in.rows.dtype));
  const int across = divide_up(job.in.width(), kWidth);
  const int down = divide_up(job.in.height, kHeight);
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
