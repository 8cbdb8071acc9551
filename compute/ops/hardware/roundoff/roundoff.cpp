#include "compute/ops/hardware/roundoff/kernels.hpp"
#include "compute/ops/hardware/threads.hpp"

namespace warplight::ops {
namespace {

Arithmetic method_of(const Request& request) {
  return request.arguments().choice<Arithmetic>("method");
}

ErrorMap map_of(const Call& call) {
  return {call.out(0), call.out(1), call.arguments().integer("rounds")};
}

template <Arithmetic How>
void fill_map(Call& call, const ErrorMap& map) {
  for_each_row(
      map.values,
      [map](int y) {
#pragma omp simd
        for (int x = 0; x < map.values.width; ++x) map.work_out<How>(x, y);
      },
      map.rounds);
  call.untimed([&] {
    for_each_row(map.values, [&](int y) {
      for (int x = 0; x < map.values.width; ++x) map.judge<How>(x, y);
    });
  });
}

void roundoff_on_cpu(Call& call) {
  with_arithmetic(method_of(call), [&](auto how) { fill_map<how>(call, map_of(call)); });
  if (method_of(call) == Arithmetic::fast_sine)
    call.note("the CPU has no fast sine, so it used the exact one");
}

void roundoff_on_gpu(Call& call, cuda::Queue& queue) {
  launch_work_out(queue, method_of(call), map_of(call));
  call.untimed([&] { launch_judge(queue, method_of(call), map_of(call)); });
}

/// The errors are already shares of their values, so they compare as they are.
double largest_disagreement(const Trial& trial) {
  const ConstView got = trial.results[0].host().view();
  const ConstView expected = trial.expected[0].host().view();
  double largest = 0;
  for (std::int64_t i = 0; i < got.samples(); ++i) {
    const double apart = std::abs(got.row<float>(0)[i] - expected.row<float>(0)[i]);
    if (std::isnan(apart)) return apart;
    largest = greater(largest, apart);
  }
  return largest;
}

/// The fast sine first multiplies its angle, of up to 800, by a rounded 1/2π.
Tolerance gpu_tolerance(const Request& request) {
  const Arithmetic how = method_of(request);
  return {how == Arithmetic::fast_sine ? 2e-4 : how == Arithmetic::sine ? 2e-7 : 1e-12};
}

TestCases roundoff_cases(const std::vector<std::string>& methods) {
  return [=] {
    CaseList cases = {{"size=1,rounds=1"}};
    for (const std::string& method : methods)
      cases.push_back({"size=33,rounds=131,method=" + method});
    return cases;
  };
}

}  // namespace

Operation roundoff() {
  const std::vector<std::string> methods = {"fused",   "unfused", "sine",   "fast_sine", "gradual",
                                            "flushed", "forward", "blocks", "kahan"};
  return {
      .name = "roundoff",
      .title = "Rounding error map",
      .summary =
          "Works out a small formula in f32 over a square of inputs, and maps its error against "
          "f64.",
      .parameters = {rounds_parameter(256,
                                      "The number of terms in a sum. Other formulas are repeated "
                                      "this often, so that arithmetic sets their time."),
                     choice("method", methods)
                         .help("a·b − 1 with one rounding or two; sin(a·b) in full or by the "
                               "hardware; a tiny a·b with denormal numbers or without; or a sum "
                               "taken in order, in blocks of 64 or by Kahan's method."),
                     integer("size", 512)
                         .range(1, 2048)
                         .slider(16, 2048)
                         .logarithmic()
                         .help("The side of the map.")},
      .results = {"errors", "values"},
      .layout =
          [](const Request& request) {
            const int side = request.arguments().integer("size");
            return std::vector(2, numbers_layout(Shape::matrix(DType::f32, side, side)));
          },
      .flops =
          [](const Request& request) {
            return 4 * std::pow(request.arguments().integer("size"), 2) *
                   request.arguments().integer("rounds");
          },
      .tolerance = kExact,
      .error = largest_disagreement,
      .cases = roundoff_cases(methods),
      .variants =
          {cpu(roundoff_on_cpu, "The same arithmetic on all cores."),
           gpu<roundoff_on_gpu>("tuned", "Each thread works out one cell.").within(gpu_tolerance)},
  };
}

}  // namespace warplight::ops
