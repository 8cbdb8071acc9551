#include <atomic>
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

void report(Call& call, std::int64_t hits) {
  const double estimate = 4.0 * static_cast<double>(hits) / call.shape().rows;
  call.figure("estimate", estimate);
  call.figure("error", std::abs(estimate - std::numbers::pi));
  if (call.device() == nullptr) return call.out(1).set(0, 0, 0, estimate);
  call.device()->upload(call.out(1).data, reinterpret_cast<const std::byte*>(&estimate),
                        sizeof estimate);
}

void montecarlo_on_cpu(Call& call) {
  const Darts darts{call.in(), call.out(0)};
  std::atomic<std::int64_t> total = 0;
  call.phase("count_hits");
  with_real_type(darts.points.dtype, [&]<class T>(T) {
    for_each_band(darts.points.height, 2, [&](int first, int end) {
      int hits = 0;
      visit_rows(first, end, [&](int point) { hits += darts.hits<T>(point) ? 1 : 0; });
      total += hits;
    });
  });
  call.phase("draw");
  for_each_row(darts.picture, [&](int y) {
    for (int x = 0; x < darts.picture.width; ++x) darts.paint(x, y, false);
  });
  visit_rows(0, darts.drawn(), [&](int point) { darts.draw(point); });
  report(call, total);
}

void montecarlo_on_gpu(Call& call, cuda::Queue& queue) {
  report(call, throw_darts(queue, {call.in(), call.out(0)}));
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
      .cases =
          [] {
            return TestCases{noise_case("size=1", {Shape::matrix(DType::f32, 1, 2)}),
                             noise_case("size=67", {Shape::matrix(DType::f64, 257, 2)}),
                             noise_case("size=301", {Shape::matrix(DType::f32, 400'003, 2)})};
          },
      .variants = {cpu(montecarlo_on_cpu, "A vectorised count on all cores."),
                   gpu<montecarlo_on_gpu>(
                       "tuned",
                       "Each thread counts many points, and each warp adds to the total once.")},
  };
}

}  // namespace warplight::ops
