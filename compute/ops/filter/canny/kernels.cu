#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/canny/kernels.hpp"
#include "compute/ops/measure/label/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void find_brightness(const __grid_constant__ Canny canny, View gray) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= gray.width || y >= gray.height) return;
  gray.row<float>(y)[x] = brightness_of(canny, canny.in.row<T>(y) + x * canny.in.channels);
}

__global__ void find_gradient_sizes(ConstView smooth, View sizes) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= sizes.width || y >= sizes.height) return;
  sizes.row<float>(y)[x] =
      slope_at(smooth, greater(x - 1, 0), x, lesser(x + 1, sizes.width - 1), y).size();
}

__global__ void find_crests(ConstView smooth, ConstView sizes, float low, float high, View edges) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= edges.width || y >= edges.height) return;
  edges.row<std::uint8_t>(y)[x] = edge_at(smooth, sizes, x, y, low, high);
}

__global__ void mark_strong_chains(ConstView edges, const int* chains, bool* is_strong) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= edges.width || y >= edges.height) return;
  if (edges.row<std::uint8_t>(y)[x] == kStrongEdge) is_strong[chains[y * edges.width + x]] = true;
}

__global__ void keep_strong_chains(View edges, const int* chains, const bool* is_strong) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= edges.width || y >= edges.height) return;
  std::uint8_t& edge = edges.row<std::uint8_t>(y)[x];
  if (edge != kNoEdge) edge = is_strong[chains[y * edges.width + x]] ? 255 : 0;
}

}  // namespace

void launch_canny(Queue& queue, const Canny& canny) {
  const View& edges = canny.out;
  const Grid grid = grid_over(edges.width, edges.height, 64, 4);
  const auto moving = [&](double pixel_bytes) {
    return Cost{.bytes = pixel_bytes * edges.bytes()};
  };
  const View gray = queue.scratch_image(DType::f32, edges.width, edges.height, 1);
  const View smooth = queue.scratch_image(DType::f32, edges.width, edges.height, 1);
  with_pixel_type(canny.in.dtype, [&]<class T>(T) {
    launch(queue, {"find_brightness", {.bytes = canny.in.bytes() + gray.bytes()}},
           find_brightness<T>, grid, canny, gray);
  });
  launch_blur_tuned(queue, {gray, smooth, Border::clamp, canny.weights});

  // Each image's memory is reused once its last reader has been queued.
  const View& sizes = gray;
  launch(queue, {"find_gradient_sizes", moving(8)}, find_gradient_sizes, grid, smooth, sizes);
  launch(queue, {"find_crests", moving(9)}, find_crests, grid, smooth, sizes, canny.low, canny.high,
         edges);
  int* chains = smooth.row<int>(0);
  const int count = launch_label(queue, {{edges}, chains});
  auto* is_strong = queue.scratch<bool>(count + 1);
  queue.timed({"keep strong chains", moving(3)}, [&] {
    queue.zero(is_strong, count + 1);
    launch(queue, {"mark_strong_chains"}, mark_strong_chains, grid, edges, chains, is_strong);
    launch(queue, {"keep_strong_chains"}, keep_strong_chains, grid, edges, chains, is_strong);
  });
}

}  // namespace warplight::ops
