#include <bit>

#include "compute/ops/common/total.hpp"
#include "compute/ops/hardware/collatz/kernels.hpp"
#include "compute/ops/hardware/threads.hpp"

namespace warplight::ops {
namespace {

int length_from(std::uint64_t n) {
  for (int length = 0;; ++length) {
    const int halvings = std::countr_zero(n);
    length += halvings;
    if ((n >>= halvings) == 1) return length;
    n = 3 * n + 1;
  }
}

void count_work(Call& call) {
  constexpr double kOperationsPerStep = 4;
  const double steps = total_of(call, call.out());
  call.count_flops(kOperationsPerStep * steps, DType::f32);
  call.figure("mean length", steps / call.out().height);
}

void collatz_on_cpu(Call& call) {
  const auto first = call.arguments().integer<std::uint64_t>("first");
  const View out = call.out();
  for_each_row(
      out, [=](int i) { *out.row<int>(i) = length_from(first + i); }, 200);
  count_work(call);
}

void collatz_on_gpu(Call& call, cuda::Queue& queue) {
  launch_collatz(queue, call.arguments().integer<std::uint64_t>("first"), call.out());
  count_work(call);
}

}  // namespace

Operation collatz() {
  return {
      .name = "collatz",
      .title = "Collatz lengths",
      .summary =
          "Counts the steps to 1 from each of a run of numbers, where an even number is halved and "
          "an odd n becomes 3n + 1.",
      // Starts of up to twice this never climb past 64 bits.
      .parameters =
          {integer("first", 1).range(1, 4e9).slider(1, 1e9).logarithmic().help("The first number."),
           count_parameter(1 << 20, "How many numbers.")},
      .layout = count_layout<DType::i32>,
      .tolerance = kExact,
      .cases =
          [] {
            return TestCases{{"count=1"}, {"count=257"}, {"count=1000,first=4000000000"}};
          },
      .variants = {cpu(collatz_on_cpu, "Takes each run of halvings at once, on all cores."),
                   gpu<collatz_on_gpu>(
                       "naive",
                       "Each thread follows one number, and its warp waits for the longest.")},
  };
}

}  // namespace warplight::ops
