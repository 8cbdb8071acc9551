#include <mutex>

#include "compute/ops/hardware/atomics/kernels.hpp"
#include "compute/ops/hardware/threads.hpp"

namespace warplight::ops {
namespace {

int items_of(const Request& request) { return request.arguments().integer("count"); }

void atomics_on_cpu(Call& call) {
  const std::span counts(call.out().row<int>(0), call.out().height);
  std::ranges::fill(counts, 0);
  std::mutex mutex;
  for_each_band(items_of(call), 4, [&](int first, int end) {
    std::vector<int> own(counts.size());
    for (int i = first; i < end; ++i) ++own[bin_of_item(i, static_cast<int>(own.size()))];
    const std::scoped_lock lock(mutex);
    std::ranges::transform(counts, own, counts.begin(), std::plus());
  });
}

}  // namespace

Operation atomics() {
  return {
      .name = "atomics",
      .title = "Atomic counting",
      .summary =
          "Counts items that fall into bins at random, to show what it costs when threads compete "
          "for a counter.",
      .parameters =
          {integer("bins", 16).range(1, 4096).logarithmic().help("The number of counters."),
           count_parameter(1 << 22, "The number of items.")},
      .layout =
          [](const Request& request) {
            return numbers_layout(
                Shape::matrix(DType::i32, request.arguments().integer("bins"), 1));
          },
      .flops = [](const Request& request) { return request.arguments().integer<double>("count"); },
      .tolerance = kExact,
      .cases = {{"count=1,bins=1"}, {"count=513,bins=33"}, {"count=300007,bins=4096"}},
      .variants = {cpu(atomics_on_cpu,
                       "Each core counts by itself, and adds its counts at the end."),
                   gpu<launch_atomics_global, items_of, output_of>(
                       "global", "Every thread adds straight to the counters in global memory."),
                   gpu<launch_atomics_shared, items_of, output_of>(
                       "shared",
                       "Each block counts in shared memory, and adds its counts at the end.")},
  };
}

}  // namespace warplight::ops
