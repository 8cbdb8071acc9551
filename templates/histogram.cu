// A histogram of brightness: atomics in shared memory.
//
// Each block counts in its own copy of the bins, where atomic additions are cheap, and adds that to
// the result once.

constexpr int kBins = 256;

// @block 1024
// @grid input
// @output 256 1
__global__ void count(Texture a, Output out) {
  __shared__ int bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  const long long i = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 1LL * a.width * a.height) {
    const float light = __saturatef(luminance(a.at(i % a.width, i / a.width)));
    atomicAdd(&bins[min(static_cast<int>(light * kBins), kBins - 1)], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    if (bins[bin] > 0) atomicAdd(out.row(bin), bins[bin]);
  }
}
