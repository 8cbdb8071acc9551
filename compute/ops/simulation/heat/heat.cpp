#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/simulation/heat/kernels.hpp"
#include "compute/ops/simulation/steps.hpp"

namespace warplight::ops {
namespace {

constexpr double kFlopsPerCell = 7;

Shape plate_shape(const Request& request) {
  if (request.input_count() > 0) return request.shape().with_dtype(DType::f32);
  const int side = request.arguments().integer("size");
  return Shape::matrix(DType::f32, side, side);
}

Cost cost_of_diffusion(const Request& request) {
  const Shape shape = plate_shape(request);
  return {2 * shape.bytes(), kFlopsPerCell * static_cast<double>(shape.samples())};
}

void take_step(const Call& call, const ConstView& from, const View& to) {
  if (launched<launch_heat_step>(call, from, to)) return;
  for_each_row(from, [=](int y) {
    const float* row = from.row<float>(y);
    const float* above = from.row<float>(greater(y - 1, 0));
    const float* below = from.row<float>(lesser(y + 1, from.height - 1));
    float* result = to.row<float>(y);
    const int last = from.width - 1;
    for (int x = 1; x < last; ++x)
      result[x] = diffused(row[x], row[x - 1], row[x + 1], above[x], below[x]);
    for (const int x : {0, last})
      result[x] =
          diffused(row[x], row[greater(x - 1, 0)], row[lesser(x + 1, last)], above[x], below[x]);
  });
}

void diffuse(Call& call) {
  const bool is_ready = call.input_count() > 0 && call.shape().dtype == DType::f32;
  const Storage made = is_ready ? Storage{} : call.temporary(plate_shape(call));
  if (call.input_count() == 0) {
    dispatcher_of(call).grid(moving("paint_plate", made.shape.bytes()), made.shape.cols,
                             made.shape.rows, PaintPlate{made.view()});
  } else if (!is_ready) {
    dispatcher_of(call).convert(call.in(), made.view());
  }
  take_steps(call, "heat_step", cost_of_diffusion(call),
             is_ready ? call.in() : ConstView(made.view()), call.out(),
             std::bind_front(take_step, std::cref(call)));
}

}  // namespace

Operation heat() {
  return {
      .name = "heat",
      .title = "Heat diffusion",
      .summary =
          "Lets temperatures spread over a plate with insulated edges, in f32. Without an input, "
          "it starts from a pattern of its own.",
      .inputs = {optional(matrix_input())},
      .parameters = {steps_parameter(200, 5000),
                     side_parameter("size", 1024, "The side of its own plate.")
                         .range(1, 65'536)
                         .slider(16, 8192)},
      .layout = [](const Request& request) { return numbers_layout(plate_shape(request)); },
      .flops =
          [](const Request& request) {
            return request.arguments().integer("steps") * cost_of_diffusion(request).flops;
          },
      .bytes =
          [](const Request& request) {
            return greater(request.arguments().integer("steps"), 1) *
                   cost_of_diffusion(request).bytes;
          },
      .cases = matrix_cases({"steps=0", "steps=1", "steps=6"}) +
               TestCases{{"size=131,steps=3"}, {"size=1"}},
      .variants =
          cpu_and_gpu(diffuse, "A vectorised loop on all cores, for each step.", "tuned",
                      "One launch for each step, which reads the plate once and writes it once."),
  };
}

}  // namespace warplight::ops
