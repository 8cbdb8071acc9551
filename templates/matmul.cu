// A tiled matrix product.
//
// A block makes one tile of A·B. It goes along A and down B a tile at a time, so each number that
// it loads is used by a whole row or column of its threads.

constexpr int kTile = BLOCK_X;
static_assert(BLOCK_X == BLOCK_Y, "the block must be square");

// @block 16 16
// @output product
__global__ void multiply(Input a, Input b, Output out) {
  __shared__ Real of_a[kTile][kTile];
  __shared__ Real of_b[kTile][kTile];
  const int i = threadIdx.x;
  const int j = threadIdx.y;
  const int x = blockIdx.x * kTile + i;
  const int y = blockIdx.y * kTile + j;

  Real sum = 0;
  for (int first = 0; first < a.width; first += kTile) {
    of_a[j][i] = first + i < a.width && y < a.height ? a.at(first + i, y) : 0;
    of_b[j][i] = x < b.width && first + j < b.height ? b.at(x, first + j) : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += of_a[j][k] * of_b[k][i];
    __syncthreads();  // Or a fast warp would overwrite what a slow one still reads.
  }
  if (x < out.width && y < out.height) out.set(x, y, sum);
}
