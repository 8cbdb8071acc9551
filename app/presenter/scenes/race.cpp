// One job on one core, on all cores and on the GPU, each on a thread of its own.

#include <atomic>

#include "app/presenter/scenes/scenes.hpp"

namespace warplight::presenter {
namespace {

using Processor = SlideTask::Processor;

struct Lap {
  Value picture;
  double ms = 0;
  std::string progress;
  render::DisplaySettings look;
  std::optional<render::Range> range;
};

/// Makes one frame. `lane` names the pane, for the labels of its steps.
using RunLap = std::function<Lap(SlideContext&, const std::string& lane)>;

struct Lane {
  std::string title;
  RunLap run_lap;
};

/// A lane that is faster than any screen spends no time on pictures that nobody would see.
bool is_due(SlideContext& context, std::optional<Stopwatch>& since_shown) {
  constexpr double kLeastGapMs = 7;
  if (context.round() > 2 && since_shown && since_shown->elapsed_ms() < kLeastGapMs) return false;
  since_shown.emplace();
  return true;
}

std::string rate_of(double ms, double one_core_ms) {
  const double rate = 1000 / ms;
  const std::string frames = fmt::format("{:.{}f} frames/s", rate, rate < 10 ? 1 : 0);
  return one_core_ms > 0 ? frames + " · " + speed_text(one_core_ms / ms) : frames;
}

/// `rest_ms` is 0 for simulations, which advance with each frame. The other jobs follow the clock.
Slide race(Slide slide, const RunLap& run_lap, double rest_ms, std::vector<Lane> gpu_lanes = {}) {
  if (gpu_lanes.empty()) gpu_lanes = {{"GPU", run_lap}};
  const auto one_core_ms = std::make_shared<std::atomic<double>>(0);
  std::vector<std::string> titles;
  for (const auto& [place, lanes] :
       {std::pair{Processor::one_core, std::vector<Lane>{{"One core", run_lap}}},
        {Processor::all_cores,
         {{fmt::format("All {} free cores", threads_in(Processor::all_cores)), run_lap}}},
        {Processor::gpu, gpu_lanes}}) {
    SlideTask task{.processor = place, .rest_ms = rest_ms};
    for (const Lane& lane : lanes) {
      task.panes.push_back(static_cast<int>(titles.size()));
      titles.push_back(lane.title);
    }
    task.round = [=, is_one_core = place == Processor::one_core, own = lanes, panes = task.panes,
                  since_shown = std::optional<Stopwatch>()](SlideContext& context) mutable {
      const bool shows = is_due(context, since_shown);
      for (std::size_t i = 0; i < own.size(); ++i) {
        const Lap lap = own[i].run_lap(context, own[i].title);
        if (is_one_core) *one_core_ms = lap.ms;
        if (!shows) continue;
        // Only like is compared with like.
        const double rival_ms = is_one_core || i > 0 ? 0 : one_core_ms->load();
        context.show(
            panes[i],
            {context.still(lap.picture, lap.look, lap.range), duration_text(lap.ms),
             context.gpu() != nullptr ? &Palette::gpu : &Palette::cpu,
             rate_of(lap.ms, rival_ms) + (lap.progress.empty() ? "" : "\n" + lap.progress)});
      }
      return context.gpu() == nullptr || context.is_steady();
    };
    slide.tasks.push_back(std::move(task));
  }
  slide.panes = columns_of(titles);
  return slide;
}

Lap filter_lap(SlideContext& context, const std::string& lane) {
  const Value noisy = context.make("noisy", "noise:sigma=0.06",
                                   {square_photograph(context, context.integer("side"))});
  const Run swirled = context.hurry(
      lane + ": swirl", fmt::format("swirl:degrees={:.2f}", 120 * swing(context, 6)), {noisy});
  const Run cleaned = context.hurry(
      lane + ": denoise", fmt::format("nlmeans:search_radius={}", context.integer("radius")),
      {swirled.value()});
  return {cleaned.value(), swirled.ms + cleaned.ms};
}

Lap product_lap(SlideContext& context, const std::string& lane) {
  const int side = round_up(context.integer("side"), 8);
  const Value waves = square_matrix(context, side);
  const Run turned = context.hurry(
      lane + ": turn",
      fmt::format("rotate:border=mirror,degrees={:.2f}", 90 + 25 * swing(context, 24)), {waves});
  const Run product = context.hurry(lane + ": product", "matmul", {turned.value(), waves});
  return {product.value(), turned.ms + product.ms};
}

RunLap mandelbrot_job(const char* dtype) {
  return [dtype](SlideContext& context, const std::string& lane) {
    constexpr double kDecades = 13;
    constexpr double kSecondsPerDecade = 4;
    const double depth = std::fmod(
        std::log10(context.real("zoom")) + context.seconds() / kSecondsPerDecade, kDecades);
    const int side = context.integer("side");
    const Run run = context.hurry(
        lane, fmt::format("mandelbrot:zoom={:.6g},iterations={},width={},height={},dtype={}",
                          std::pow(10.0, depth), context.integer("iterations"), side, side * 5 / 4,
                          dtype));
    return Lap{run.value(), run.ms, "zoom " + render::short_number(std::pow(10.0, depth), 1)};
  };
}

/// Feeds a simulation's last result back to it, and starts again after `lifetime` steps.
Lap advance(SlideContext& context, const std::string& lane, const std::string& spec, int steps,
            double lifetime) {
  struct State {
    Value value;
    int steps = 0;
  };
  auto& state = context.state<State>();
  if (context.round() == 0 || state.steps > lifetime) state = {};
  const Run run = context.hurry(lane, fmt::format("{},steps={}", spec, steps),
                                state.value ? std::vector{state.value} : std::vector<Value>{});
  state = {run.results.back(), state.steps + steps};
  return {run.value(),
          run.ms,
          fmt::format("step {}", state.steps),
          {.colour_map = render::ColourMap::inferno},
          {{0, 1}}};
}

Lap nbody_lap(SlideContext& context, const std::string& lane) {
  constexpr double kLifetime = 14;
  return advance(
      context, lane,
      fmt::format("nbody:bodies={},dt={}", context.integer("bodies"), context.real("dt")), 1,
      kLifetime / context.real("dt"));
}

Lap heat_lap(SlideContext& context, const std::string& lane) {
  const int side = context.integer("side");
  return advance(context, lane, fmt::format("heat:size={}", side), context.integer("steps"),
                 side * side / 50.0);
}

}  // namespace

Slides race_scene(const Card& card) {
  constexpr double kFrameMs = 8;
  return {
      taking(
          Material::picture,
          race(
              {"race/filter",
               "The race: a filter",
               "Each pane twists and denoises the same photograph, and shows a frame as soon as it "
               "has one. Every pixel is independent, so thousands of GPU threads can work at once.",
               {amount("side", card.size(384, 1024, 2), 128, 2048),
                integer("radius", 7).range(1, 14)}},
              filter_lap, kFrameMs)),
      taking(Material::matrix,
             race({"race/product",
                   "The race: a matrix product",
                   "Each frame turns one matrix and multiplies it by another, with OpenBLAS on the "
                   "CPU. Twice the side is eight times the work, from four times the data.",
                   {amount("side", card.size(1024, 3072, 3), 256, 4096)}},
                  product_lap, kFrameMs)),
      race(
          {"race/mandelbrot",
           "The race: the Mandelbrot set",
           "Past a zoom of 100000, f32 runs out of digits and breaks into blocks. In f64, a "
           "data-centre card is half as fast, and a gaming card 32 to 64 times slower.",
           {real("zoom", 2e6).range(1, 1e12).logarithmic(), amount("iterations", 3000, 100, 20'000),
            amount("side", card.size(256, 1024, 2), 64, 1536)}},
          mandelbrot_job("f64"), kFrameMs,
          {{"GPU, f64", mandelbrot_job("f64")}, {"GPU, f32", mandelbrot_job("f32")}}),
      race({"race/nbody",
            "The race: two galaxies",
            "Every star pulls on every other, and each pane takes its next step as soon as it can. "
            "The work is nearly all arithmetic, so the GPU is far ahead in time.",
            {amount("bodies", card.size(4096, 32'768, 2), 512, 65'536),
             real("dt", 0.001).range(0.0002, 0.01).logarithmic()}},
           nbody_lap, 0),
      race({"race/heat",
            "The race: heat diffusion",
            "Each step averages every cell with its neighbours, which is little arithmetic for "
            "each byte. So this is mostly a race of memory bandwidth.",
            {amount("side", card.size(1024, 4096, 2), 256, 6144), amount("steps", 16, 1, 128)}},
           heat_lap, 0),
  };
}

}  // namespace warplight::presenter
