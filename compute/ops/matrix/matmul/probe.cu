#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// One block for each probe.
__global__ void sum_probes_exactly(Product product, Probes* probes) {
  const auto [row, column] = Probes::position(product, block_column());
  double sum = 0;
  for (auto k = static_cast<int>(threadIdx.x); k < product.depth(); k += blockDim.x) {
    sum += product.a.at(k, row) * product.b.at(column, k);
  }
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0) atomicAdd(&probes->exact[block_column()], sum);
  if (threadIdx.x == 0) probes->found[block_column()] = product.c.at(column, row);
}

}  // namespace

Probes probe_product(Queue& queue, const Product& product) {
  auto* probes = queue.scratch<Probes>(1);
  queue.zero(probes, sizeof(Probes));
  launch(queue, {"sum_probes_exactly"}, sum_probes_exactly, {dim3(Probes::count(product)), 1024},
         product, probes);
  return queue.read(probes);
}

}  // namespace warplight::ops
