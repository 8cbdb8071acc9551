// A warp issues one instruction at a time, whatever its lanes want.

#include <numeric>
#include <set>

#include "app/presenter/scenes/scenes.hpp"
#include "compute/ops/hardware/branch/kernels.hpp"

namespace warplight::presenter {
namespace {

render::Timeline empty_warp(const char* axis, double length) {
  render::Timeline timeline{.axis = {.title = axis, .includes = {length}}};
  for (int lane = 0; lane < 32; ++lane) timeline.lanes.push_back(fmt::format("lane {}", lane));
  return timeline;
}

std::string busy_text(double share) { return fmt::format("{:.0f}% busy", 100 * share); }

bool branch_round(SlideContext& context, int count) {
  constexpr std::array kRoles = {&Palette::gpu, &Palette::accent, &Palette::transfer,
                                 &Palette::error};
  const ops::Branching branching{context.integer("paths"), context.integer("neighbours"), 1};
  std::set<unsigned> taken;
  for (int lane = 0; lane < 32; ++lane) taken.insert(branching.path_of(lane));
  render::Timeline warp = empty_warp("paths, one after another", static_cast<double>(taken.size()));
  for (int lane = 0; lane < 32; ++lane) {
    const unsigned path = branching.path_of(lane);
    warp.spans.push_back({lane, 1.0 * path, 1, {kRoles.at(path % kRoles.size())}});
  }
  context.show(0, {warp, busy_text(1.0 / static_cast<double>(taken.size()))});

  const auto bar = [&](const std::string& label, int run, const char* variant) {
    return context.bar(label, fmt::format("branch:count={},paths={},run={},variant={}", count,
                                          branching.paths, run, variant));
  };
  render::BarChart chart{{bar("Each warp agrees", 32, "branched"),
                          bar("As in the diagram", branching.run, "branched"),
                          bar("The same, without a branch", branching.run, "branchless")}};
  if (context.gpu() == nullptr) chart.bars.push_back(bar(all_cores_label(), branching.run, "cpu"));
  context.show(1, {chart, "shorter is faster", &Palette::quiet});
  return context.is_steady();
}

bool collatz_round(SlideContext& context, int count) {
  const int first = context.integer("first");
  const std::string spec = fmt::format("collatz:first={},count={}", first, count);
  const Run run = context.run(context.gpu() != nullptr ? "GPU" : all_cores_label(), spec);
  const std::span lengths(context.on_host(run.value()).row<int>(0), count);
  const auto busy_share = [&](std::span<const int> warps) {
    double issued = 0;
    for (std::size_t start = 0; start < warps.size(); start += 32)
      issued += 32 * std::ranges::max(warps.subspan(start, 32));
    return std::reduce(warps.begin(), warps.end(), 0.0) / issued;
  };
  const int index = static_cast<int>(context.seconds() / 2) % (count / 32);
  const std::span<const int> shown = lengths.subspan(32 * static_cast<std::size_t>(index), 32);
  render::Timeline warp = empty_warp("steps to reach 1", 0);
  for (int lane = 0; lane < 32; ++lane) {
    warp.lanes[lane] = fmt::format("n = {}", first + 32 * index + lane);
    warp.spans.push_back({lane, 0, 1.0 * shown[lane], {&Palette::gpu}});
  }
  context.show(0, {warp, busy_text(busy_share(shown))});

  render::BarChart chart{{{"GPU", {run.role()}, run.ms, duration_text(run.ms)},
                          context.bar(all_cores_label(), spec + ",variant=cpu")}};
  if (context.gpu() == nullptr) chart.bars.front() = {.name = "GPU", .readout = "no GPU"};
  context.show(1, {chart, fmt::format("{} numbers", count), &Palette::quiet,
                   "Over all their warps, lanes are " + busy_text(busy_share(lengths)) + "."});
  return context.is_steady();
}

}  // namespace

Slides divergence_scene(const Card& card) {
  const int count = card.size(1 << 16, 1 << 20, 1);
  const std::vector<Pane> panes = split_at(0.58, "One warp's 32 lanes", "Time");
  return {
      {"divergence/branch",
       "Divergence: a warp under a branch",
       "A warp runs every path that any of its lanes takes, while the other lanes idle. The same "
       "branch costs nothing once 32 neighbours agree.",
       {integer("paths", 4).range(1, ops::Branching::kMostPaths),
        integer("neighbours", 2).range(1, 32)},
       panes,
       {{.round = [count](SlideContext& context) { return branch_round(context, count); },
         .rest_ms = 150}}},
      {"divergence/collatz",
       "Divergence: Collatz lengths",
       "Each lane halves its number, or triples it and adds one, until it reaches 1. The warp is "
       "done only when its longest lane is, so the grey is time wasted.",
       {amount("first", 1, 1, 1'000'000'000)},
       panes,
       {{.round = [count](SlideContext& context) { return collatz_round(context, count); },
         .rest_ms = 250}}},
  };
}

}  // namespace warplight::presenter
