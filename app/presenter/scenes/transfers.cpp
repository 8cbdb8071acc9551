// Copy in, launch, run and copy out, three ways.

#include "app/instruments/roofline.hpp"
#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

render::Timeline timeline_of(const StepReport& report, double longest_ms) {
  render::Timeline timeline{.axis = {.is_time = true, .includes = {longest_ms}}, .lanes = {"CPU"}};
  for (const Timing& row : report.kernels) {
    const int lane = row.activity == Activity::cpu ? 0 : row.stream;
    while (std::ssize(timeline.lanes) <= lane)
      timeline.lanes.push_back(fmt::format("Stream {}", timeline.lanes.size()));
    timeline.spans.push_back(
        {lane, row.start_ms, row.ms, {instruments::role_of(row.activity)}, row.name});
  }
  return timeline;
}

std::string stages_of(SlideContext& context, const std::string& label, const StepReport& report) {
  std::string text;
  for (const char* stage : {"copy in", "launch", "run", "copy out"}) {
    double ms = 0;
    for (const Timing& row : report.kernels) ms += row.name == stage ? row.ms : 0;
    text += fmt::format("{} {} · ", stage, duration_text(context.steady(label + stage, ms)));
  }
  return text;
}

bool transfers_round(SlideContext& context) {
  const std::string spec = fmt::format("roundtrip:megabytes={},degree={}",
                                       context.real("megabytes"), context.integer("work"));
  if (context.gpu() == nullptr) {
    const Run run = context.run("CPU", spec);
    context.show(0, {timeline_of(run.report, run.ms), duration_text(run.ms), run.role(),
                     "There is no GPU, so the CPU works on the data where it lies."});
    for (const int pane : {1, 2})
      context.show(pane,
                   {.remark = "Without a GPU there is nothing to copy, and no stream to overlap."});
    return true;
  }
  const std::array<std::pair<std::string, std::string>, 3> ways = {
      {{"pageable", ",pinned=false"},
       {"pinned", ""},
       {"overlapped", fmt::format(",streams={}", context.integer("streams"))}}};
  std::vector<Run> runs;
  runs.reserve(ways.size());
  for (const auto& [label, settings] : ways) runs.push_back(context.hurry(label, spec + settings));
  for (int pane = 0; pane < 3; ++pane) {
    const Run& run = runs[pane];
    // A scale of a few fixed lengths keeps still while the times tremble.
    const double needed_ms = 1.05 * (pane == 0 ? run.ms : std::max(runs[1].ms, runs[2].ms));
    const double longest_ms = std::pow(1.25, std::ceil(std::log(needed_ms) / std::log(1.25)));
    const std::string stages = pane < 2 ? stages_of(context, ways.at(pane).first, run.report) : "";
    context.show(pane,
                 {timeline_of(run.report, longest_ms), stages + "in all " + duration_text(run.ms)});
  }
  return context.is_steady();
}

}  // namespace

Slides transfers_scene(const Card& card) {
  return {{"transfers",
           "Copy in, launch, run, copy out",
           "The copies often take longer than the kernel, above all from pageable memory. With "
           "pinned memory and streams, one part runs while others travel.",
           {real("megabytes", card.size(16, 64, 1)).range(0.1, 256).logarithmic().unit("MB"),
            amount("work", card.size(256, 3072, 1), 1, 8192), integer("streams", 4).range(2, 8)},
           {{"Pageable memory", {0, 0, 1, 0.29}},
            {"Pinned memory, on a finer scale", {0, 0.29, 1, 0.58}},
            {"Pinned, and overlapped on streams", {0, 0.58, 1, 1}}},
           {{.round = transfers_round, .rest_ms = 250}}}};
}

}  // namespace warplight::presenter
