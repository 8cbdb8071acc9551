// A tiled blur: shared memory.
//
// A block loads its pixels, and a margin around them, once. Then each thread reads its whole square
// from the tile. Compare it with the box step, and try Sweep blocks.

int radius = 4;  // @slider 1 8

constexpr int kMargin = 8;
constexpr int kWidth = BLOCK_X + 2 * kMargin;
constexpr int kHeight = BLOCK_Y + 2 * kMargin;

// @block 32 8
__global__ void blur(Texture a, Output out) {
  __shared__ float4 tile[kHeight][kWidth];
  const int left = blockIdx.x * BLOCK_X;
  const int top = blockIdx.y * BLOCK_Y;
  for (int j = threadIdx.y; j < kHeight; j += BLOCK_Y) {
    for (int i = threadIdx.x; i < kWidth; i += BLOCK_X) {
      tile[j][i] = a.at(left + i - kMargin, top + j - kMargin);
    }
  }
  __syncthreads();  // Every thread must get here, so none may return before it.

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= out.width || y >= out.height) return;
  const int reach = clamp(radius, 0, kMargin);
  float4 sum = {0, 0, 0, 0};
  for (int j = kMargin - reach; j <= kMargin + reach; ++j) {
    for (int i = kMargin - reach; i <= kMargin + reach; ++i) {
      sum += tile[threadIdx.y + j][threadIdx.x + i];
    }
  }
  out.set(x, y, sum / ((2 * reach + 1) * (2 * reach + 1)));
}
