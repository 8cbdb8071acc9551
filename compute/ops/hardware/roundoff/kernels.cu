#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/hardware/roundoff/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <Arithmetic How>
__global__ void work_out_cells(ErrorMap map) {
  if (thread_x() < map.values.width && thread_y() < map.values.height)
    map.work_out<How>(thread_x(), thread_y());
}

template <Arithmetic How>
__global__ void judge_cells(ErrorMap map) {
  if (thread_x() < map.values.width && thread_y() < map.values.height)
    map.judge<How>(thread_x(), thread_y());
}

}  // namespace

void launch_work_out(Queue& queue, Arithmetic how, const ErrorMap& map) {
  with_arithmetic(how, [&]<Arithmetic How>(std::integral_constant<Arithmetic, How>) {
    launch(queue, {"work_out_cells"}, work_out_cells<How>,
           grid_over(map.values.width, map.values.height), map);
  });
}

void launch_judge(Queue& queue, Arithmetic how, const ErrorMap& map) {
  with_arithmetic(how, [&]<Arithmetic How>(std::integral_constant<Arithmetic, How>) {
    launch(queue, {"judge_cells"}, judge_cells<How>, grid_over(map.values.width, map.values.height),
           map);
  });
}

}  // namespace warplight::ops
