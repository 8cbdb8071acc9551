#include <numbers>

#include "compute/ops/common/anywhere.hpp"
#include "compute/ops/generator/parameters.hpp"
#include "compute/ops/simulation/montecarlo/kernels.hpp"

namespace warplight::ops {
namespace {

std::vector<Layout> darts_layout(const Request& request) {
  if (request.shape().cols != 2) {
    throw Error(
        "it takes points as two columns, not a {} matrix; make some with "
        "random:cols=2,distribution=uniform",
        size_text(request.shape()));
  }
  const int side = request.arguments().integer("size");
  return {{Shape::image(DType::u8, side, side, 3)},
          numbers_layout(Shape::matrix(DType::f64, 1, 1))};
}

void throw_darts(Call& call) {
  constexpr int kMostDrawn = 8192;
  const ConstView points = call.in();
  const View picture = call.out(0);
  const Dispatcher dispatcher = dispatcher_of(call);
  Folding<Sums<1>> hits;
  with_real_type(points.dtype, [&]<class T>(T) {
    hits = dispatcher.start_fold({"count_hits", {points.bytes(), 3.0 * points.height, DType::f64}},
                                 points.height, 1, CountHits<T>{points}, 2);
  });
  dispatcher.timed(moving("draw", picture.bytes()), [&] {
    dispatcher.grid({"paint board"}, picture.width, picture.height, PaintBoard{picture});
    // With no cost they stay on one core, since dots overlap.
    dispatcher.each({"draw points"}, lesser(points.height, kMostDrawn), DrawPoints{points, picture},
                    0);
  });
  const double estimate = 4.0 * dispatcher.finish_fold(hits).front().of[0] / points.height;
  call.figure("estimate", estimate);
  call.figure("error", std::abs(estimate - std::numbers::pi));
  set_number_result(call, estimate, 1);
}

}  // namespace

Operation montecarlo() {
  return {
      .name = "montecarlo",
      .title = "Monte Carlo π",
      .summary =
          "Estimates π from the share of points in the unit square that lie within 1 of the "
          "origin, and draws the first 8192.",
      .inputs = {matrix_input()},
      .parameters = {side_parameter("size", 768, "The side of the picture.")},
      .results = {"picture", "estimate"},
      .layout = darts_layout,
      .tolerance = kExact,
      .cases = {noise_case("size=1", {Shape::matrix(DType::f32, 1, 2)}),
                noise_case("size=67", {Shape::matrix(DType::f64, 257, 2)}),
                noise_case("size=301", {Shape::matrix(DType::f32, 400'003, 2)})},
      .variants =
          cpu_and_gpu(throw_darts, "A vectorised count on all cores.", "tuned",
                      "Each thread counts many points, and each block then adds up its counts."),
  };
}

}  // namespace warplight::ops
