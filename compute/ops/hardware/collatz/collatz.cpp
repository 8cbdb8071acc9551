#include <bit>

#include "compute/ops/common/primitives/primitives.hpp"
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

void run_collatz(Call& call) {
  constexpr double kOperationsPerStep = 4;
  const auto first = call.arguments().integer<std::uint64_t>("first");
  const View out = call.out();
  const auto follow = [=](int i) { *out.row<int>(i) = length_from(first + i); };
  if (!launched<launch_collatz>(call, first, out)) for_each_row(out, follow, 200);
  const double steps = total_of(call, out);
  call.count_flops(kOperationsPerStep * steps, DType::f32);
  call.figure("mean length", steps / out.height);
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
      .cases = {{"count=1"}, {"count=257"}, {"count=1000,first=4000000000"}},
      .variants =
          cpu_and_gpu(run_collatz, "Takes each run of halvings at once, on all cores.", "naive",
                      "Each thread follows one number, and its warp waits for the longest."),
  };
}

}  // namespace warplight::ops
