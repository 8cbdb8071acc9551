// The steps over time that take each sample alone.

#include "compute/ops/time/history/history.hpp"
#include "compute/ops/time/pixels/kernels.hpp"
#include "compute/ops/volume/axes/axes.hpp"

namespace warplight::ops {
namespace series {
namespace {

template <template <class> class Body, class... Settings>
void run_body(Call& call, const char* name, std::span<const ConstView> frames, const View& out,
              Settings... settings) {
  with_pixel_type(out.dtype, [&]<class T>(T) {
    Frames<T> all{.count = static_cast<int>(frames.size()), .out = out};
    std::ranges::transform(frames, all.data, &ConstView::data);
    dispatcher_of(call).grid(moving(name, (all.count + 1) * out.bytes()),
                             divide_up(out.row_samples(), Piece<T>::kSamples), out.height,
                             Body<T>{all, settings...}, 8.0 * all.count);
  });
}

/// Sets each sample of a reference's result to `value(its history, its time)`.
template <class Function>
void from_each_history(Call& call, const Function& value) {
  volume::set_each_position(call.result_data(), [&](volume::Position at) {
    const int now = at[0];
    const auto sample_at = [&](int time) {
      at[0] = time;
      return volume::sample_of(call.input_data(), at);
    };
    return value(sample_at, now);
  });
}

double median_of(std::vector<double> samples) {
  if (std::ranges::any_of(samples, [](double sample) { return std::isnan(sample); })) return NAN;
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

Layout series_layout(const Request& request) {
  require_series(request);
  return request.layout();
}

/// The difference of two opaque frames would be a transparent one.
Layout difference_layout(const Request& request) {
  Layout layout = series_layout(request);
  if (layout.facts.alpha != Alpha::none)
    throw Error("it would subtract the transparency too; add pick:c=0-{} before it",
                layout.shape.channels - 2);
  layout.facts.look = nullptr;
  return layout;
}

TestCases long_series_cases(const std::string& settings) {
  return {noise_case(settings, {Shape::image(DType::u8, 37, 5, 1).stacked(40, 1)}),
          noise_case(settings, {Shape::image(DType::f32, 3, 2, 4).stacked(40, 1)})};
}

int frames_of(const Request& request) { return request.arguments().integer("frames"); }

std::vector<int> window_of(const Request& request, int time) {
  return last_times(time, frames_of(request));
}

Parameter frames_parameter(int initial, int most) {
  return integer("frames", initial)
      .range(1, most)
      .help("How many frames count: this one and those before it, as far as there are any.");
}

/// The frames that the background is sampled at, which stay the same for `every` frames on end.
std::vector<int> sample_times(const Request& request, int time) {
  const int every = request.arguments().integer("every");
  std::vector<int> times = last_times(time / every, request.arguments().integer("samples"));
  for (int& sample : times) sample *= every;
  return times;
}

bool shows_foreground(const Request& request) { return request.arguments().integer("show") == 0; }

}  // namespace
}  // namespace series

Operation frame_difference() {
  using namespace series;
  const auto times_for = [](const Request& request, int time) {
    return std::vector{std::max(time - request.arguments().integer("lag"), 0), time};
  };
  return over_time(
      {.name = "frame_difference",
       .title = "Frame difference",
       .summary = "How far each sample is from that of an earlier frame, so only what moves is "
                  "bright. The first frames are set against the very first.",
       .effects = each_channel(Numbers::toned),
       .parameters = {integer("lag", 1).range(1, 100).slider(1, 30).help(
           "How many frames earlier the other one is.")},
       .layout = difference_layout,
       .flops = samples_of,
       .reference =
           [](Call& call) {
             from_each_history(call, [lag = call.arguments().integer("lag")](auto sample, int now) {
               return std::abs(sample(now) - sample(std::max(now - lag, 0)));
             });
           },
       .cases = volume::stack_cases({"", "lag=2", "lag=9"})},
      {times_for,
       [](Call& call, std::span<const ConstView> frames, const View& out) {
         run_body<FrameDifference>(call, "frame difference", frames, out);
       }},
      "Sixteen bytes at a time, on all cores.", "pieces",
      "Each thread loads sixteen bytes of both frames, so the memory sets the pace.");
}

Operation running_mean() {
  using namespace series;
  return over_time(
      {.name = "running_mean",
       .title = "Running mean",
       .summary = "The mean of the last few frames. It quietens noise, and smears what moves.",
       .effects = each_channel(Numbers::blended),
       .parameters = {frames_parameter(8, kMostFrames).slider(1, 32)},
       .layout = series_layout,
       .flops = [](const Request& request) { return samples_of(request) * frames_of(request); },
       .reference =
           [](Call& call) {
             from_each_history(call, [frames = frames_of(call)](auto sample, int now) {
               double sum = 0;
               for (int time = std::max(now - frames + 1, 0); time <= now; ++time)
                 sum += sample(time);
               return sum / std::min(frames, now + 1);
             });
           },
       .cases = volume::stack_cases({"", "frames=1", "frames=3"})},
      {window_of,
       [](Call& call, std::span<const ConstView> frames, const View& out) {
         run_body<MeanOfFrames>(call, "mean of frames", frames, out);
       }},
      "Sixteen bytes at a time, on all cores.", "pieces",
      "Each thread sums sixteen bytes of every frame, and the earlier frames stay on the GPU.");
}

Operation temporal_median() {
  using namespace series;
  return over_time(
      {.name = "temporal_median",
       .title = "Temporal median",
       .summary = "The median of the last few frames, which removes flashes, snow and whatever "
                  "passes quickly. Of an even number it takes the upper middle one.",
       .effects = each_channel(Numbers::picked),
       .parameters = {frames_parameter(5, kMostSortedFrames)},
       .layout = series_layout,
       .reference =
           [](Call& call) {
             from_each_history(call, [frames = frames_of(call)](auto sample, int now) {
               std::vector<double> samples;
               for (int time = now; time > now - frames && time >= 0; --time)
                 samples.push_back(sample(time));
               return median_of(samples);
             });
           },
       .tolerance = kExact,
       .cases = volume::stack_cases({"", "frames=2", "frames=3"}) + long_series_cases("frames=31")},
      {window_of,
       [](Call& call, std::span<const ConstView> frames, const View& out) {
         run_body<MedianOfFrames>(call, "median of frames", frames, out,
                                  static_cast<int>(frames.size()), false);
       }},
      "An insertion sort of vectors, on all cores.", "pieces",
      "Each thread sorts sixteen bytes of every frame with minima and maxima, and no branch.");
}

Operation background() {
  using namespace series;
  const auto times_for = [](const Request& request, int time) {
    std::vector<int> times = sample_times(request, time);
    times.push_back(time);
    return times;
  };
  return over_time(
      {.name = "background",
       .title = "Running background",
       .summary = "Takes the median of a few earlier frames, well apart, for the scene without "
                  "what moves in it. Unlike a mean, it keeps no ghost of what has passed.",
       .effects = each_channel(Numbers::toned),
       .parameters =
           {choice("show", {"foreground", "background"})
                .help("How far each frame is from the background, or the background."),
            integer("samples", 9)
                .range(1, kMostSortedFrames)
                .help("How many frames the median is taken of."),
            integer("every", 8)
                .range(1, 10'000)
                .slider(1, 60)
                .help("How many frames apart they are. What stays for half of samples × every "
                      "frames becomes background.")},
       .layout =
           [](const Request& request) {
             return shows_foreground(request) ? difference_layout(request) : series_layout(request);
           },
       .reference =
           [](Call& call) {
             const auto count = static_cast<std::size_t>(call.arguments().integer("samples"));
             from_each_history(
                 call, [&, every = call.arguments().integer("every")](auto sample, int now) {
                   std::vector<double> samples;
                   for (int time = now; time >= 0 && samples.size() < count; --time) {
                     if (time % every == 0) samples.push_back(sample(time));
                   }
                   return shows_foreground(call) ? std::abs(sample(now) - median_of(samples))
                                                 : median_of(samples);
                 });
           },
       .cases = volume::stack_cases({"", "every=1,samples=3", "every=2,show=background"}) +
                long_series_cases("every=3")},
      {times_for,
       [](Call& call, std::span<const ConstView> frames, const View& out) {
         run_body<MedianOfFrames>(call, "median of frames", frames, out,
                                  static_cast<int>(frames.size()) - 1, shows_foreground(call));
       }},
      "An insertion sort of vectors, on all cores.", "pieces",
      "Each thread sorts sixteen bytes of every sample, and subtracts their median at once.");
}

}  // namespace warplight::ops
