#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/primitive/select/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void flag_elements(ConstView in, Selection selection, bool* flags) {
  const std::int64_t i = thread_index();
  if (i < in.samples()) flags[i] = selection.keeps(in.row<T>(0), i);
}

}  // namespace

const bool* launch_flag_elements(Queue& queue, const ConstView& in, const Selection& selection) {
  bool* flags = queue.scratch<bool>(in.samples());
  launch(queue, {"flag_elements", {.bytes = in.bytes() + in.samples()}},
         in.dtype == DType::f32 ? flag_elements<float> : flag_elements<double>,
         grid_along(in.samples()), in, selection, flags);
  return flags;
}

}  // namespace warplight::ops
