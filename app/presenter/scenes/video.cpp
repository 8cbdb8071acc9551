// One moving picture, on all cores and on the GPU. It runs by the clock and waits for neither.

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

/// The frames that a pane has shown lately, and those that went by while it worked.
class Pace {
 public:
  void count(int missed) {
    recent_.push_back({watch_.elapsed_ms(), missed});
    while (recent_.size() > 2 && recent_.back().at_ms - recent_[1].at_ms > kMemoryMs)
      recent_.pop_front();
  }

  std::string text() const {
    if (recent_.size() < 2) return {};
    const auto shown = static_cast<double>(recent_.size() - 1);
    double missed = -recent_.front().missed;
    for (const Shown& frame : recent_) missed += frame.missed;
    const double rate = 1000 * shown / (recent_.back().at_ms - recent_.front().at_ms);
    return fmt::format("{:.{}f} frames/s · {:.0f}% dropped", rate, rate < 10 ? 1 : 0,
                       100 * missed / (missed + shown));
  }

 private:
  static constexpr double kMemoryMs = 2000;

  struct Shown {
    double at_ms;
    int missed;
  };

  Stopwatch watch_;
  std::deque<Shown> recent_;
};

bool video_round(SlideContext& context, int pane, const std::string& lane) {
  const Footage footage = context.footage("orbits");
  auto& pace = context.state<Pace>();
  if (!footage.is_new && context.is_steady()) return true;
  const Value sized = context.make(
      "sized", fmt::format("resize:width={}", context.integer("width")), {footage.picture});
  const Run cleaned =
      context.hurry(lane + ": denoise",
                    fmt::format("nlmeans:search_radius={}", context.integer("radius")), {sized});
  const Run sharpened = context.hurry(lane + ": sharpen", "unsharp", {cleaned.value()});
  if (context.round() > 0) pace.count(footage.missed);  // The first loads the kernels.
  context.show(pane, {context.still(sharpened.value()), duration_text(cleaned.ms + sharpened.ms),
                      cleaned.role(), pace.text()});
  return context.is_steady();
}

}  // namespace

Slides video_scene(const Card& card) {
  using Processor = SlideTask::Processor;
  Slide slide{
      "video",
      "Keeping up with a video",
      "Both panes denoise and sharpen the same video, which waits for neither. At 60 frames a "
      "second each has 16.7 ms, and whatever takes longer must drop frames.",
      {amount("width", card.size(640, 1280, 2), 160, 3840), integer("radius", 7).range(1, 14)}};
  const std::vector<std::string> lanes = {
      fmt::format("All {} free cores", threads_in(Processor::all_cores)), "GPU"};
  slide.panes = columns_of(lanes);
  for (const int pane : {0, 1}) {
    slide.tasks.push_back({[pane, lane = lanes[pane]](SlideContext& context) {
                             return video_round(context, pane, lane);
                           },
                           pane == 0 ? Processor::all_cores : Processor::gpu,
                           {pane},
                           1});
  }
  return {taking(Material::picture, slide)};
}

}  // namespace warplight::presenter
