#pragma once

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {

/// Two neighbouring elements of the product, from a tensor core's sums.
template <Precision Format>
__device__ __forceinline__ cuda::Pack<float, 2> pair_of(const SumOf<Format>* sums,
                                                        const RoundedFactors& factors, int row,
                                                        int column) {
  cuda::Pack<float, 2> pair{static_cast<float>(sums[0]), static_cast<float>(sums[1])};
#pragma unroll
  for (int i = 0; is_scaled(Format) && i < 2; ++i)
    pair[i] *= factors.a.scale_of(row) * factors.b_transposed.scale_of(column + i);
  return pair;
}

}  // namespace warplight::ops
