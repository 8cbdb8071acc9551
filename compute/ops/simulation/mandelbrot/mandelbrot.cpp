#include "compute/ops/common/primitives/primitives.hpp"
#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/simulation/mandelbrot/kernels.hpp"

namespace warplight::ops {
namespace {

Fractal fractal_of(const Call& call) {
  constexpr double kWholeWidth = 4;
  const Arguments& arguments = call.arguments();
  return {arguments.real("x"),
          arguments.real("y"),
          kWholeWidth / arguments.real("zoom") / call.out().width,
          arguments.integer("iterations"),
          call.out(0),
          call.out(1)};
}

/// Neighbouring points advance together, as in a warp, so that the loop over them is vectorised.
template <class T>
void escape_together(const Fractal& fractal, int first_column, int row) {
  constexpr int kLanes = 32;
  const auto c_y = static_cast<T>(fractal.y_of(row));
  T c_x[kLanes];
  T x[kLanes] = {};
  T y[kLanes] = {};
  T counts[kLanes] = {};
  for (int i = 0; i < kLanes; ++i) c_x[i] = static_cast<T>(fractal.x_of(first_column + i));
  for (int count = 1; count <= fractal.most_iterations; ++count) {
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) {
      const Orbit<T> z{x[i], y[i]};
      const Orbit<T> next = z.next(c_x[i], c_y);
      x[i] = z.is_inside() ? next.x : z.x;
      y[i] = z.is_inside() ? next.y : z.y;
      counts[i] += z.is_inside() ? T{1} : T{0};
    }
    if (count % 8 == 0 && std::count(counts, counts + kLanes, static_cast<T>(count)) == 0) break;
  }
  for (int i = 0; i < lesser(kLanes, fractal.picture.width - first_column); ++i) {
    fractal.paint(first_column + i, row, static_cast<int>(counts[i]),
                  static_cast<float>(Orbit<T>{x[i], y[i]}.squared_length()));
  }
}

void escape_on_cpu(const Call& call, const Fractal& fractal) {
  const View& picture = fractal.picture;
  const int band = 16 * thread_count();
  for (int top = 0; top < picture.height; top += band) {
    call.progress(1.0 * top / picture.height);
    with_real_type(generated_type(call), [&]<class T>(T) {
      for_each_row(
          picture.band(top, lesser(band, picture.height - top)),
          [&](int row) {
            for (int x = 0; x < picture.width; x += 32) escape_together<T>(fractal, x, top + row);
          },
          fractal.most_iterations);
    });
  }
}

void run_mandelbrot(Call& call) {
  constexpr double kFlopsPerIteration = 10;
  const Fractal fractal = fractal_of(call);
  if (!launched<launch_mandelbrot>(call, fractal, generated_type(call)))
    escape_on_cpu(call, fractal);
  call.count_flops(kFlopsPerIteration * total_of(call, call.out(1)), generated_type(call));
}

std::vector<Layout> fractal_layout(const Request& request) {
  const int width = request.arguments().integer("width");
  const int height = request.arguments().integer("height");
  return {{Shape::image(DType::u8, width, height, 3)},
          numbers_layout(Shape::matrix(DType::i32, height, width))};
}

}  // namespace

Operation mandelbrot() {
  return {
      .name = "mandelbrot",
      .title = "Mandelbrot set",
      .summary =
          "Colours each point c by how soon z ← z² + c escapes. In f32 the picture breaks into "
          "blocks past a zoom of about 100000.",
      .parameters = {real("zoom", 1).range(0.1, 1e16).slider(1, 1e14).logarithmic().help(
                         "At 1, the picture is 4 wide."),
                     real("x", -0.7756837680090538)
                         .range(-4, 4)
                         .slider(-2, 1)
                         .help("The real part of the centre."),
                     real("y", 0.1364673682946901)
                         .range(-4, 4)
                         .slider(-1.5, 1.5)
                         .help("The imaginary part of the centre."),
                     integer("iterations", 2000)
                         .range(1, 1e6)
                         .slider(10, 20'000)
                         .logarithmic()
                         .help("A point that has not escaped by then is black."),
                     generated_type_parameter("f64").help("The type of the arithmetic."),
                     side_parameter("width", 1200, "The picture's width."),
                     side_parameter("height", 800, "The picture's height.")},
      .results = {"picture", "iterations"},
      .layout = fractal_layout,
      .cases = generator_cases(
          {"width=1,height=1", "width=33,height=9,iterations=37", "width=131,height=67,zoom=3e4"}),
      .variants = cpu_and_gpu(
          run_mandelbrot, "32 points advance together in vector registers, on all cores.", "tuned",
          "Each thread follows one point, and a warp covers a small patch."),
  };
}

}  // namespace warplight::ops
