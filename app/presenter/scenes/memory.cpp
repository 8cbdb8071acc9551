// How the lanes of a warp meet memory. The diagrams come from the kernels' own index functions.

#include <set>

#include "app/presenter/scenes/scenes.hpp"
#include "compute/ops/hardware/atomics/kernels.hpp"
#include "compute/ops/hardware/gather/kernels.hpp"
#include "compute/ops/hardware/lookup/kernels.hpp"

namespace warplight::presenter {
namespace {

struct Wish {
  int target;
  int word;  ///< Lanes that want the same word of a target are served together.
};

render::Wiring wiring_of(int targets, std::string title,
                         const std::function<Wish(int lane)>& wish_of) {
  render::Wiring wiring{.turns = std::vector<int>(targets), .targets_title = std::move(title)};
  std::set<std::pair<int, int>> served;
  for (int lane = 0; lane < 32; ++lane) {
    const auto [target, word] = wish_of(lane);
    wiring.target_of_lane.at(lane) = target;
    if (served.emplace(target, word).second) ++wiring.turns.at(target);
  }
  return wiring;
}

std::string counted(int count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool show(SlideContext& context, const render::Wiring& wiring, const std::string& readout,
          std::vector<render::BarChart::Bar> bars) {
  context.show(0, {wiring, readout});
  context.show(1, {render::BarChart{std::move(bars)}, "shorter is faster", &Palette::quiet});
  return context.is_steady();
}

bool reads_round(SlideContext& context, int side) {
  using Kind = ops::ReadPattern::Kind;
  constexpr unsigned kSector = 32 / sizeof(float);
  constexpr unsigned kSectorsShown = 128;
  const int stride = context.integer("stride");
  const ops::ReadPattern pattern{context.controls().choice<Kind>("diagram"),
                                 static_cast<unsigned>(stride), static_cast<unsigned>(side * side)};
  const bool is_scattered = pattern.kind == Kind::scattered;
  std::set<unsigned> sectors;
  render::Wiring wiring = wiring_of(
      kSectorsShown,
      is_scattered ? "All of memory, not to scale" : "Memory, in sectors of 32 bytes",
      [&](int lane) {
        const unsigned source = pattern.source_of(lane);
        sectors.insert(source / kSector);
        return Wish{
            static_cast<int>(source / (is_scattered ? pattern.count / kSectorsShown : kSector)), 0};
      });
  wiring.has_queues = false;
  const Value data = context.make("data", fmt::format("random:rows={0},cols={0}", side));
  std::vector<render::BarChart::Bar> bars = {
      context.bar("Coalesced", "gather:pattern=coalesced", {data}),
      context.bar("Strided", fmt::format("gather:stride={}", stride), {data}),
      context.bar("Scattered", "gather:pattern=scattered", {data})};
  for (render::BarChart::Bar& bar : bars)
    bar.detail = rate_text(2 * data.shape().bytes() / bar.value * 1e-6) + " GB/s of wanted data";
  return show(context, wiring, fmt::format("{} bytes move for 128", 32 * sectors.size()), bars);
}

bool banks_round(SlideContext& context, int count) {
  const ops::Lookups lookups{context.integer("stride"), 32, 1};
  const render::Wiring wiring =
      wiring_of(32, "The 32 banks of shared memory, and their queues", [&](int lane) {
        return Wish{lookups.first_entry(lane) % 32, lookups.first_entry(lane)};
      });
  const auto bar = [&](const std::string& label, int stride, const char* variant = "shared") {
    return context.bar(label,
                       fmt::format("lookup:count={},stride={},variant={}", count, stride, variant));
  };
  std::vector bars = {bar("Stride 1", 1), bar("The slider's stride", lookups.stride),
                      bar("Stride 32: a tile's column", 32),
                      bar("Stride 33: the same, padded", 33)};
  if (context.gpu() == nullptr) bars.push_back(bar(all_cores_label(), lookups.stride, "cpu"));
  return show(context, wiring, counted(std::ranges::max(wiring.turns), "turn"), bars);
}

bool constant_round(SlideContext& context, int count) {
  const ops::Lookups lookups{1, context.integer("addresses"), 1};
  const render::Wiring wiring =
      wiring_of(1, "The one port of constant memory, and its queue", [&](int lane) {
        return Wish{0, lookups.first_entry(lane)};
      });
  const auto bar = [&](const std::string& label, int distinct, const char* variant) {
    return context.bar(
        label, fmt::format("lookup:count={},distinct={},variant={}", count, distinct, variant));
  };
  std::vector bars = {bar("Constant memory, one address", 1, "constant"),
                      bar("Constant memory, the slider's", lookups.distinct, "constant"),
                      bar("Shared memory, the slider's", lookups.distinct, "shared"),
                      bar("Global memory, the slider's", lookups.distinct, "global")};
  if (context.gpu() == nullptr) bars.push_back(bar(all_cores_label(), lookups.distinct, "cpu"));
  return show(context, wiring, counted(wiring.turns[0], "turn"), bars);
}

bool atomics_round(SlideContext& context, int count) {
  const int bins = context.integer("counters");
  const render::Wiring wiring = wiring_of(bins, "The counters, and their queues", [&](int lane) {
    return Wish{ops::bin_of_item(lane, bins), lane};
  });
  const auto bar = [&](const std::string& label, const char* variant) {
    return context.bar(label,
                       fmt::format("atomics:count={},bins={},variant={}", count, bins, variant));
  };
  return show(context, wiring,
              "up to " + counted(std::ranges::max(wiring.turns), "lane") + " on one counter",
              {bar("Atomics in global memory", "global"),
               bar("Atomics in shared memory first", "shared"), bar(all_cores_label(), "cpu")});
}

Slide memory_slide(Slide slide, bool (*round)(SlideContext&, int), int size) {
  slide.panes = split_at(0.56, "One warp's accesses", "Time");
  slide.tasks = {
      {.round = [=](SlideContext& context) { return round(context, size); }, .rest_ms = 150}};
  return slide;
}

}  // namespace

Slides memory_scene(const Card& card) {
  const int threads = card.size(1 << 15, 1 << 20, 1);
  return {
      memory_slide(
          {"memory/reads",
           "Memory: coalesced, strided and scattered",
           "Memory moves in sectors of 32 bytes, however little of each a warp wants. All three "
           "kernels copy the same amount of data, and differ only in who reads what.",
           {integer("stride", 8).range(1, 32),
            choice("diagram", {"coalesced", "strided", "scattered"}, "strided")}},
          reads_round, card.side_beyond_the_cache()),
      memory_slide({"memory/banks",
                    "Memory: bank conflicts",
                    "Lanes that want different words from one bank of shared memory must take "
                    "turns. Any odd stride avoids that, which is why tiles get one spare column.",
                    {integer("stride", 8).range(1, 33)}},
                   banks_round, threads),
      memory_slide({"memory/constant",
                    "Memory: constant memory",
                    "Constant memory hands one value to all 32 lanes at once, which suits filter "
                    "weights. Each further address in a warp costs another turn.",
                    {integer("addresses", 8).range(1, 32)}},
                   constant_round, threads),
      memory_slide({"memory/atomics",
                    "Memory: global against shared atomics",
                    "Additions to one counter happen one after another, and in global memory the "
                    "whole GPU stands in that queue. Counting in each block first leaves only a "
                    "few additions to share.",
                    {amount("counters", 16, 1, 128)}},
                   atomics_round, 8 * threads),
  };
}

}  // namespace warplight::presenter
