#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/simulation/mandelbrot/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void mandelbrot_escape(Fractal fractal, int first_row, int end_row) {
  const int column = thread_x();
  const int row = first_row + thread_y();
  if (column >= fractal.picture.width || row >= end_row) return;

  const auto c_x = static_cast<T>(fractal.x_of(column));
  const auto c_y = static_cast<T>(fractal.y_of(row));
  Orbit<T> z;
  int count = 0;
  for (; count < fractal.most_iterations && z.is_inside(); ++count) z = z.next(c_x, c_y);
  fractal.paint(column, row, count, static_cast<float>(z.squared_length()));
}

}  // namespace

void launch_mandelbrot(Queue& queue, const Fractal& fractal, DType arithmetic) {
  const Label label{"mandelbrot_escape"};
  const View& picture = fractal.picture;
  const auto kernel =
      arithmetic == DType::f32 ? mandelbrot_escape<float> : mandelbrot_escape<double>;
  in_bands(queue, label, picture.height, 4.0 * picture.width * fractal.most_iterations,
           [&](int first, int count) {
             // A warp waits for its slowest lane. In a patch of 8×4, lanes are more alike than in a
             // row.
             launch(queue, label, kernel, grid_over(picture.width, count, 8, 16), fractal, first,
                    first + count);
           });
}

}  // namespace warplight::ops
