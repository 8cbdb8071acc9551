// A reduction: the sum of all elements, by warp shuffles.
//
// A warp adds its 32 numbers in five steps, without memory. The first warp adds the warps' sums, and
// one atomic addition for each block goes to the result, which starts at zero.

Real warp_sum(Real value) {
  for (int away = 16; away > 0; away /= 2) value += __shfl_down_sync(0xFFFFFFFF, value, away);
  return value;
}

// @block 256
// @grid input
// @output 1 1
__global__ void add_up(Input a, Output out) {
  __shared__ Real of_warps[32];
  const long long i = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  const bool exists = i < 1LL * a.width * a.height;
  Real sum = warp_sum(exists ? a.at(i % a.width, i / a.width) : 0);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = sum;
  __syncthreads();

  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < blockDim.x / 32 ? of_warps[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(out.row(0), sum);
}
