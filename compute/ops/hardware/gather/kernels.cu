#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/gather/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kEach = 4;
constexpr int kThreads = 256;

// Memory moves in sectors of 32 bytes. A warp's read costs as many sectors as its lanes touch,
// however little of each they use. A thread has several reads in flight, to keep memory busy.
template <class T>
__global__ void gather_elements(ReadPattern pattern, const T* in, T* out) {
  const unsigned first = blockIdx.x * kEach * kThreads + threadIdx.x;
  T read[kEach] = {};
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (first + i * kThreads < pattern.count) read[i] = in[pattern.source_of(first + i * kThreads)];
  }
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (first + i * kThreads < pattern.count) out[first + i * kThreads] = read[i];
  }
}

}  // namespace

void launch_gather(Queue& queue, const ReadPattern& pattern, const ConstView& in, const View& out) {
  with_real_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"gather_elements"}, gather_elements<T>,
           grid_along(divide_up<std::int64_t>(pattern.count, kEach), kThreads), pattern,
           in.row<T>(0), out.row<T>(0));
  });
}

}  // namespace warplight::ops
