// A transpose: coalescing and bank conflicts.
//
// A tile turns in shared memory, so that warps both read and write along rows. Set kPadding to 0,
// and watch the time: a column of the tile then lies in a single bank.

constexpr int kTile = BLOCK_X;
constexpr int kPadding = 1;
static_assert(BLOCK_X == BLOCK_Y, "the block must be square");

// @block 32 32
// @output transposed
__global__ void transpose(Input a, Output out) {
  __shared__ Real tile[kTile][kTile + kPadding];
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  const int i = threadIdx.x;
  const int j = threadIdx.y;
  if (top + i < a.width && left + j < a.height) tile[j][i] = a.at(top + i, left + j);
  __syncthreads();
  if (left + i < out.width && top + j < out.height) out.set(left + i, top + j, tile[i][j]);
}
