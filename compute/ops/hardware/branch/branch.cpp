#include "compute/ops/hardware/branch/kernels.hpp"
#include "compute/ops/hardware/threads.hpp"

namespace warplight::ops {
namespace {

Branching branching_of(const Request& request) {
  const Arguments& arguments = request.arguments();
  return {arguments.integer("paths"), arguments.integer("run"), arguments.integer("rounds")};
}

void branch_on_cpu(Call& call) {
  constexpr int kLanes = 64;
  const Branching branching = branching_of(call);
  const View out = call.out();
  const auto stir_group = [=](int group) {
    const int first = group * kLanes;
    unsigned bits[kLanes];
    unsigned paths[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      bits[lane] = first + lane;
      paths[lane] = branching.path_of(first + lane);
    }
    for (int round = 0; round < branching.rounds; ++round) {
      for (int lane = 0; lane < kLanes; ++lane)
        bits[lane] = Branching::stirred(bits[lane], paths[lane]);
    }
    std::copy_n(bits, lesser(kLanes, out.height - first), out.row<unsigned>(first));
  };
  for_each_band(divide_up(out.height, kLanes), 1.0 * kLanes * branching.rounds,
                [&](int first, int end) { visit_rows(first, end, stir_group); });
}

}  // namespace

Operation branch() {
  return {
      .name = "branch",
      .title = "Divergent branch",
      .summary =
          "Each thread takes one of several equally long paths, to show what it costs when the "
          "lanes of a warp disagree.",
      .parameters = {integer("paths", 4)
                         .range(1, Branching::kMostPaths)
                         .help("How many ways the branch can go."),
                     integer("run", 1).range(1, 1024).slider(1, 32).help(
                         "How many neighbouring threads go the same way."),
                     rounds_parameter(512, "The length of each path."),
                     count_parameter(1 << 20, "The number of threads.").range(1, 1 << 24)},
      .layout = count_layout<DType::i32>,
      .flops = [](const Request& request) { return 4 * rounds_in_all(request); },
      .tolerance = kExact,
      .cases = {{"count=1,rounds=1"}, {"count=257,paths=8,rounds=9"}, {"count=1000,paths=3,run=5"}},
      .variants =
          {cpu(branch_on_cpu, "Vector registers without a branch, on all cores."),
           gpu<launch_branched, branching_of, output_of>(
               "branched", "Each path is its own code, and a warp runs all that its lanes take."),
           gpu<launch_branchless, branching_of, output_of>(
               "branchless",
               "What differs between the paths becomes data, so all lanes run the same code.")},
  };
}

}  // namespace warplight::ops
