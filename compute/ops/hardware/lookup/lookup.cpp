#include "compute/ops/hardware/lookup/kernels.hpp"
#include "compute/ops/hardware/threads.hpp"

namespace warplight::ops {
namespace {

Lookups lookups_of(const Request& request) {
  const Arguments& arguments = request.arguments();
  return {arguments.integer("stride"), arguments.integer("distinct"), arguments.integer("rounds")};
}

void lookup_on_cpu(Call& call) {
  static constexpr LookupTable kTable = counting_table();
  const Lookups lookups = lookups_of(call);
  const View out = call.out();
  for_each_row(
      out, [=](int i) { *out.row<float>(i) = lookups.sum_for(i, kTable.entries); }, lookups.rounds);
}

}  // namespace

Operation lookup() {
  return {
      .name = "lookup",
      .title = "Table lookups",
      .summary =
          "Each thread sums entries of a small table, to show bank conflicts in shared memory and "
          "broadcasts from constant memory.",
      .parameters = {integer("stride", 1)
                         .range(0, 64)
                         .slider(1, 33)
                         .help("How many entries apart neighbouring lanes read."),
                     integer("distinct", 32)
                         .range(1, 32)
                         .help("How many different entries the 32 lanes of a warp read."),
                     rounds_parameter(256, "How many entries each thread reads."),
                     count_parameter(1 << 18, "The number of threads.").range(1, 1 << 22)},
      .layout = count_layout<DType::f32>,
      .flops = rounds_in_all,
      .tolerance = kExact,
      .cases = {{"count=1,rounds=1"},
                {"count=257,stride=64,rounds=99"},
                {"count=1000,distinct=5,stride=3,rounds=4096"}},
      .variants =
          {cpu(lookup_on_cpu, "A loop on all cores, with the table in each one's cache."),
           gpu<launch_lookup_constant, lookups_of, output_of>(
               "constant", "Constant memory serves one address at a time, to the whole warp."),
           gpu<launch_lookup_global, lookups_of, output_of>(
               "global", "The table is in global memory, and stays in the L1 cache."),
           gpu<launch_lookup_shared, lookups_of, output_of>(
               "shared",
               "Each block copies the table to shared memory, whose 32 banks work at once.")},
  };
}

}  // namespace warplight::ops
