#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/measure/histogram/kernels.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;
using Count = unsigned long long;

constexpr int kThreads = 384;  // Any number of channels divides it, so a thread keeps its channel.
constexpr int kBatch = 8;
constexpr int kMostSharedBins = 8192;
constexpr int kByteLevels = 256;
constexpr int kExtremesBlocks = 512;

// A few blocks share all the samples, in pieces of a row, and so have little to merge at the end.
template <class T, class Visit>
__device__ __forceinline__ void visit_samples(const ConstView& in, const Visit& visit) {
  const int pieces_per_row = divide_up(in.row_samples(), kThreads * kBatch);
  for (int piece = blockIdx.x; piece < pieces_per_row * in.height; piece += gridDim.x) {
    const T* row = in.row<T>(piece / pieces_per_row);
    const int first = piece % pieces_per_row * kThreads * kBatch + threadIdx.x;
    T batch[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i * kThreads < in.row_samples()) batch[i] = row[first + i * kThreads];
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i * kThreads < in.row_samples()) visit(batch[i]);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads) find_extremes(ConstView in, Extremes* of_block) {
  __shared__ double least[kThreads];
  __shared__ double most[kThreads];
  using Real = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;
  Real low = INFINITY;
  Real high = -INFINITY;
  visit_samples<T>(in, [&](Real value) {
    if (isfinite(value)) low = lesser(low, value), high = greater(high, value);
  });
  const int own = threadIdx.x;
  least[own] = low, most[own] = high;
  for (int step = 256; step > 0; step /= 2) {
    __syncthreads();
    if (own >= step || own + step >= kThreads) continue;
    least[own] = lesser(least[own], least[own + step]);
    most[own] = greater(most[own], most[own + step]);
  }
  if (own == 0) of_block[blockIdx.x] = {least[0], most[0]};
}

// Each block counts in shared memory where the bins fit there. Bytes are counted by level, and
// only the 256 totals are put into bins.
template <class T>
__global__ void __launch_bounds__(kThreads) count_in_bins(ConstView in, Bins bins, Count* counts) {
  constexpr bool kByLevel = sizeof(T) == 1;
  __shared__ unsigned tallies[kByLevel ? kByteLevels * 4 : kMostSharedBins];
  const int channels = in.channels;
  const int channel = threadIdx.x % channels;
  const int cells = (kByLevel ? kByteLevels : bins.count) * channels;
  const bool fits = cells <= kMostSharedBins;
  for (int i = threadIdx.x; fits && i < cells; i += kThreads) tallies[i] = 0;
  __syncthreads();
  visit_samples<T>(in, [&](T value) {
    const int slot = kByLevel ? static_cast<int>(value) : bins.index_of(value);
    if (slot < 0) return;
    if (fits) {
      atomicAdd(tallies + slot * channels + channel, 1U);
    } else {
      atomicAdd(counts + slot * channels + channel, Count{1});
    }
  });
  __syncthreads();
  for (int i = threadIdx.x; fits && i < cells; i += kThreads) {
    const int slot = i / channels;
    const int bin = kByLevel ? bins.index_of(slot) : slot;
    if (bin >= 0 && tallies[i] != 0)
      atomicAdd(counts + bin * channels + channel, Count{tallies[i]});
  }
}

__global__ void write_histogram(Bins bins, const Count* counts, View table) {
  const auto bin = static_cast<int>(thread_index());
  if (bin >= bins.count) return;
  const int channels = table.width - 1;
  double* row = table.row<double>(bin);
  row[0] = bins.edge(bin);
  for (int c = 0; c < channels; ++c) row[c + 1] = static_cast<double>(counts[bin * channels + c]);
}

}  // namespace

Extremes launch_extremes(Queue& queue, const ConstView& in) {
  auto* on_device = queue.scratch<Extremes>(kExtremesBlocks);
  with_sample_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"find_extremes", Cost{in.bytes()}}, find_extremes<T>,
           {kExtremesBlocks, kThreads}, in, on_device);
  });
  Extremes of_block[kExtremesBlocks];
  queue.read_bytes(of_block, on_device, sizeof of_block);
  Extremes all;
  for (const Extremes& part : of_block) {
    all = {lesser(all.least, part.least), greater(all.most, part.most)};
  }
  return all;
}

void launch_histogram(Queue& queue, const ConstView& in, const Bins& bins, const View& table) {
  const int cells = bins.count * in.channels;
  auto* counts = queue.scratch<Count>(cells);
  const Label label{"count_in_bins", {.bytes = in.bytes()}};
  queue.timed(label, [&] {
    queue.zero(counts, cells * sizeof(Count));
    with_sample_type(in.dtype, [&]<class T>(T) {
      launch(queue, label, count_in_bins<T>, {4U * queue.multiprocessors(), kThreads}, in, bins,
             counts);
    });
  });
  launch(queue, {"write_histogram", {.bytes = 2 * table.bytes()}}, write_histogram,
         grid_along(bins.count), bins, counts, table);
}

}  // namespace warplight::ops
