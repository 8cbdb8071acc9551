#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/primitive/reduce/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kFoldThreads = 256;
constexpr int kFoldWarps = kFoldThreads / kWarpSize;

__device__ double own_element(const ConstView& in) {
  return thread_index() < in.samples() ? number_at<double>(in.data, in.dtype, thread_index()) : 0;
}

// Every thread queues for the same address.
__global__ void sum_atomic(ConstView in, double* out) {
  if (thread_index() < in.samples()) atomicAdd(out, own_element(in));
}

// Half the threads add the other half's numbers to their own, until one is left.
__global__ void sum_shared(ConstView in, double* out) {
  __shared__ double sums[kFoldThreads];
  sums[threadIdx.x] = own_element(in);
  for (unsigned half = kFoldThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(out, sums[0]);
}

/// The fold of all the block's values, in its first thread. The threads of a warp read each
/// other's registers, so there is only one barrier.
template <Fold Kind>
__device__ double fold_block(double value) {
  __shared__ double of_warp[kFoldWarps];
  const auto fold_lanes = [&](int lanes) {
    for (int apart = lanes / 2; apart > 0; apart /= 2) {
      value = folded(Kind, value, __shfl_down_sync(kWholeWarp, value, apart));
    }
  };
  fold_lanes(kWarpSize);
  if (lane_in_warp() == 0) of_warp[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return 0;
  value = of_warp[threadIdx.x % kFoldWarps];
  fold_lanes(kFoldWarps);
  return value;
}

__global__ void sum_shuffle(ConstView in, double* out) {
  const double sum = fold_block<Fold::sum>(own_element(in));
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

// The grid is only as large as the GPU, so each thread folds hundreds of elements by itself, and
// the work between threads no longer counts. Each block leaves one result.
template <class T, Fold Kind>
__global__ void __launch_bounds__(kFoldThreads)
    reduce_tuned(const T* in, std::int64_t count, double divisor, double* out) {
  constexpr int kLanes = 16 / sizeof(T);
  const std::int64_t step = std::int64_t{gridDim.x} * kFoldThreads * kLanes;
  double result = neutral_for(Kind);
  std::int64_t first = thread_index() * kLanes;
#pragma unroll 4
  for (; first + kLanes <= count; first += step) {
    const Pack<T, kLanes> pack = load_pack<kLanes>(in + first);
    // Most cards are slow at f64, so a pack is folded in its own type.
    T part = pack[0];
#pragma unroll
    for (int i = 1; i < kLanes; ++i) part = folded(Kind, part, pack[i]);
    result = folded<double>(Kind, result, part);
  }
#pragma unroll 1
  for (; first < count; ++first) result = folded<double>(Kind, result, in[first]);
  result = fold_block<Kind>(result);
  if (threadIdx.x == 0) out[blockIdx.x] = result / divisor;
}

template <Fold Kind>
void reduce_whole(Queue& queue, const Reduction& reduction, double* out) {
  const ConstView& in = reduction.in;
  const auto blocks = static_cast<int>(lesser<std::int64_t>(
      divide_up<std::int64_t>(in.samples(), 16 * kFoldThreads), 8 * queue.multiprocessors()));
  auto* parts = queue.scratch<double>(blocks);
  with_real_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"reduce_tuned"}, reduce_tuned<T, Kind>, {dim3(blocks), kFoldThreads},
           in.row<T>(0), in.samples(), 1.0, parts);
  });
  launch(queue, {"reduce_tuned, last step", Cost{8.0 * blocks}}, reduce_tuned<double, Kind>,
         {1, kFoldThreads}, parts, blocks, reduction.divisor, out);
}

// Each line is shared out among `parts` threads, whose terms alternate. Along either axis, threads
// that are neighbours read neighbours, and their results form a smaller matrix of the same kind.
__global__ void fold_lines(Reduction reduction, int parts, double* out) {
  const std::int64_t thread = thread_index();
  const std::int64_t lines = reduction.results();
  if (thread >= lines * parts) return;
  const bool down = reduction.axis == FoldAxis::down;
  const std::int64_t length = reduction.terms_per_result();
  const std::int64_t first = down ? thread : thread / parts * length + thread % parts;
  const std::int64_t end = down ? lines * length : (thread / parts + 1) * length;
  const std::int64_t step = down ? lines * parts : parts;
  double result = neutral_for(reduction.fold);
#pragma unroll 4
  for (std::int64_t i = first; i < end; i += step) {
    result = folded(reduction.fold, result, reduction.term_at(i));
  }
  out[thread] = parts == 1 ? result / reduction.divisor : result;
}

void reduce_lines(Queue& queue, Reduction reduction, double* out) {
  constexpr std::int64_t kTermsPerThread = 32;
  for (int parts = 0; parts != 1;) {
    const int lines = reduction.results();
    parts = static_cast<int>(divide_up(reduction.terms_per_result(), kTermsPerThread));
    const std::int64_t threads = std::int64_t{lines} * parts;
    double* results = parts == 1 ? out : queue.scratch<double>(threads);
    launch(queue, {"fold_lines", {.bytes = reduction.in.bytes()}}, fold_lines, grid_along(threads),
           reduction, parts, results);
    const bool down = reduction.axis == FoldAxis::down;
    reduction.in = {reinterpret_cast<std::byte*>(results), DType::f64, down ? lines : parts,
                    down ? parts : lines};
    reduction.term = Term::value;
  }
}

void launch_sum(Queue& queue, const char* name, void (*kernel)(ConstView, double*),
                const ConstView& in, double* out) {
  queue.timed({name}, [&] {
    queue.zero(out, sizeof(double));
    launch(queue, {name}, kernel, grid_along(in.samples(), kFoldThreads), in, out);
  });
}

}  // namespace

void launch_sum_atomic(Queue& queue, const ConstView& in, double* out) {
  launch_sum(queue, "sum_atomic", sum_atomic, in, out);
}

void launch_sum_shared(Queue& queue, const ConstView& in, double* out) {
  launch_sum(queue, "sum_shared", sum_shared, in, out);
}

void launch_sum_shuffle(Queue& queue, const ConstView& in, double* out) {
  launch_sum(queue, "sum_shuffle", sum_shuffle, in, out);
}

void launch_reduction(Queue& queue, const Reduction& reduction, double* out) {
  if (reduction.results() > 1 || reduction.term != Term::value) {
    return reduce_lines(queue, reduction, out);
  }
  switch (reduction.fold) {
    case Fold::sum: return reduce_whole<Fold::sum>(queue, reduction, out);
    case Fold::min: return reduce_whole<Fold::min>(queue, reduction, out);
    case Fold::max: return reduce_whole<Fold::max>(queue, reduction, out);
  }
}

}  // namespace warplight::ops
