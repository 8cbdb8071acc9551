#include "compute/cuda/launch.cuh"
#include "compute/ops/generator/dense/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void fill_by_formula(MatrixFormula formula, View out) {
  const int x = thread_x();
  const int y = thread_y();
  if (x < out.width && y < out.height) out.set(x, y, 0, formula.at(y, x));
}

}  // namespace

void launch_formula(Queue& queue, const MatrixFormula& formula, const View& out) {
  launch(queue, {"fill_by_formula"}, fill_by_formula, grid_over(out.width, out.height, 128, 2),
         formula, out);
}

}  // namespace warplight::ops
