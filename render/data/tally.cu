#include "compute/core/shape.hpp"
#include "compute/cuda/launch.cuh"
#include "render/data/tally.hpp"

namespace warplight::render {
namespace {

using namespace cuda;

// A multiple of 1, 2, 3 and 4, so that each thread keeps to one channel.
constexpr int kTallyThreads = 384;

// Adds up the block's tallies, and leaves one for each channel in `merged`.
__device__ void merge(const Tally& own, int channels, Tally* merged) {
  Tally* shared = dynamic_shared<Tally>();
  shared[threadIdx.x] = own;
  for (int half = kTallyThreads / 2; half >= 12; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) shared[threadIdx.x].add(shared[threadIdx.x + half]);
  }
  __syncthreads();
  if (threadIdx.x >= channels) return;
  Tally total;
  for (int i = threadIdx.x; i < 12; i += channels) total.add(shared[i]);
  merged[blockIdx.x * channels + threadIdx.x] = total;
}

__device__ Stride own_stride(const ConstView& view) {
  return {thread_index(), view.samples(), static_cast<int>(gridDim.x) * kTallyThreads};
}

template <class Read>
__global__ void find_extremes(ConstView view, Tally* parts) {
  merge(tally_extremes<Read>(view, own_stride(view)), view.channels, parts);
}

template <class Read>
__global__ void find_spread(ConstView view, Normaliser<typename Read::Real> normalised,
                            Tally* parts, unsigned* histogram) {
  __shared__ unsigned bins[kKernelChannels * kHistogramBins];
  const int bin_count = view.channels * kHistogramBins;
  for (int i = threadIdx.x; i < bin_count; i += kTallyThreads) bins[i] = 0;
  __syncthreads();
  unsigned* own = bins + threadIdx.x % view.channels * kHistogramBins;
  merge(tally_spread<Read, typename Read::Real>(view, own_stride(view), normalised,
                                                [&](int bin) { atomicAdd(own + bin, 1); }),
        view.channels, parts);
  for (int i = threadIdx.x; i < bin_count; i += kTallyThreads) {
    if (bins[i] > 0) atomicAdd(histogram + i, bins[i]);
  }
}

__global__ void merge_parts(const Tally* parts, int count, int channels, Tally* totals) {
  Tally own;
  for (int i = threadIdx.x; i < count; i += kTallyThreads) own.add(parts[i]);
  merge(own, channels, totals);
}

}  // namespace

void tally_on_gpu(Queue& queue, const ConstView& view, const Range* range, Tally* tallies,
                  unsigned* histogram) {
  constexpr int kSharedBytes = kTallyThreads * sizeof(Tally);
  const int blocks = queue.multiprocessors() * 4;
  const Grid grid{dim3(blocks), kTallyThreads, kSharedBytes};
  const std::size_t bin_count = view.channels * kHistogramBins;
  auto* parts = queue.scratch<Tally>(blocks * view.channels);
  auto* totals = queue.scratch<Tally>(view.channels);
  auto* bins = queue.scratch<unsigned>(bin_count);
  with_reader(view.dtype, [&]<class Read>(Read) {
    if (range == nullptr)
      return launch(queue, {"find_extremes"}, find_extremes<Read>, grid, view, parts);
    queue.zero(bins, bin_count * sizeof(unsigned));
    launch(queue, {"find_spread"}, find_spread<Read>, grid, view,
           Normaliser<typename Read::Real>(range->low, range->high), parts, bins);
  });
  launch(queue, {"merge_parts"}, merge_parts, {1, kTallyThreads, kSharedBytes}, parts,
         blocks * view.channels, view.channels, totals);
  queue.read_bytes(tallies, totals, view.channels * sizeof(Tally));
  if (range != nullptr) queue.read_bytes(histogram, bins, bin_count * sizeof(unsigned));
}

}  // namespace warplight::render
