#include "compute/ops/hardware/horner/kernels.hpp"
#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {
namespace {

int degree_of(const Request& request) { return request.arguments().integer("degree"); }

void horner_exactly(Call& call) {
  const int degree = degree_of(call);
  set_each_sample(call.out(), [&](int x, int y, int) {
    double sum = 0;
    for (int power = degree; power >= 0; --power) sum += std::pow(call.in().at(x, y), power);
    return sum;
  });
}

}  // namespace

void horner_on_all_cores(const ConstView& in, const View& out, int degree) {
  with_real_type(in.dtype, [&]<class T>(T) {
    constexpr int kLanes = 256 / sizeof(T);
    for_each_span(in.samples(), degree + 1, [&](std::int64_t first, std::int64_t end) {
      visit_rows(0, static_cast<int>(divide_up<std::int64_t>(end - first, kLanes)), [&](int group) {
        const std::int64_t at = first + std::int64_t{group} * kLanes;
        T x[kLanes];
        T sum[kLanes];
        const auto evaluate = [&](auto count) {
          std::fill(std::copy_n(in.row<T>(0) + at, count, x), x + kLanes, 0);
          sum_powers(x, sum, degree);
          std::copy_n(sum, count, out.row<T>(0) + at);
        };
        // A size that is known makes the copies a few vector moves.
        if (at + kLanes <= end) return evaluate(kLanes);
        evaluate(end - at);
      });
    });
  });
}

Operation horner() {
  return {
      .name = "horner",
      .title = "Polynomial",
      .summary =
          "Works out 1 + x + x² + … for each element. Memory limits a low degree and arithmetic a "
          "high one, so sweeping it traces the roofline.",
      .inputs = {matrix_input()},
      .parameters = {integer("degree", 16)
                         .range(0, 8192)
                         .slider(1, 2048)
                         .logarithmic()
                         .help("The number of multiply-adds for each element.")},
      .layout = same_shape_layout,
      .flops = [](const Request& request) { return 2 * samples_of(request) * degree_of(request); },
      .reference = horner_exactly,
      .cases = matrix_cases({"degree=0", "degree=1", "degree=19"}),
      .variants = {cpu<horner_on_all_cores, input_of, output_of, degree_of>(
                       "Eight vector registers of independent chains, on all cores."),
                   gpu<launch_horner, input_of, output_of, degree_of>(
                       "tuned", "Each thread keeps eight independent chains in flight.")},
  };
}

}  // namespace warplight::ops
