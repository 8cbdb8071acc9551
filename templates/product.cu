// The product of two vectors, element by element: a first whole kernel.
//
// The steps before it draw two vectors of 400 normal numbers, and multiply them on the CPU. The
// step after it subtracts that product from this one, so the plot should be flat at zero.

// @block 128
__global__ void multiply(Input a, Input b, Output out) {
  // With a line of threads, there is one for each element, and a few more in the last block.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= out.width * out.height) return;
  const int x = i % out.width;
  const int y = i / out.width;
  out.set(x, y, a.at(x, y) * b.at(x, y));
}
