#include "app/instruments/trace.hpp"

#include <algorithm>

#include "app/instruments/roofline.hpp"
#include "app/session/variant_source.hpp"
#include "compute/core/error.hpp"
#include "compute/cuda/libraries/profiling.hpp"
#include "compute/engine/measure/sampler.hpp"

namespace warplight::instruments {
namespace {

class Tracer {
 public:
  explicit Tracer(Device* device) : device_(device) {
    trace_.method = "Timed by the clock.";
    if (device == nullptr) return;
    try {
      recorder_ = cuda::start_recording();
      trace_.method = "Recorded by CUPTI, with the kernels inside NVIDIA's libraries.";
    } catch (const Error& error) {
      trace_.method =
          fmt::format("Timed by CUDA events, so a library's call is one row: {}.", error.what());
    }
  }

  /// `work` returns its own rows, which serve where CUPTI does not see it.
  void stage(const std::string& title, bool is_seen,
             const std::function<std::vector<Timing>()>& work) {
    const double start_ms = now_ms();
    const std::vector<Timing> rows = work();
    trace_.steps.push_back({.name = title, .ms = now_ms() - start_ms, .start_ms = start_ms});
    is_recorded_.push_back(is_seen && recorder_);
    if (is_recorded_.back()) return;
    for (Timing row : rows) {
      row.start_ms += start_ms;
      trace_.events.push_back(
          {row.activity == Activity::cpu ? "CPU" : stream_name(row.stream), title, row});
    }
  }

  void copy(const char* title, const ConstStorage& data) {
    stage(title, true, [&] {
      device_->transfer(data);
      return device_->take_transfers();
    });
  }

  Trace finish() && {
    std::vector<Timing> recorded = recorder_ ? recorder_->finish() : std::vector<Timing>{};
    std::ranges::sort(recorded, {}, &Timing::start_ms);
    std::vector<int> streams;
    for (Timing& row : recorded) {
      // Each stage waits for its work, so a row belongs to the last stage that began before its
      // middle.
      const auto after =
          std::ranges::upper_bound(trace_.steps, row.start_ms + row.ms / 2, {}, &Timing::start_ms);
      const auto stage = std::max<std::ptrdiff_t>(after - trace_.steps.begin() - 1, 0);
      if (!is_recorded_[stage]) continue;
      if (std::ranges::count(streams, row.stream) == 0) streams.push_back(row.stream);
      row.stream = static_cast<int>(std::ranges::find(streams, row.stream) - streams.begin());
      row.name = session::kernel_name_of(row.name);
      trace_.events.push_back({stream_name(row.stream), trace_.steps[stage].name, row});
    }
    std::ranges::stable_sort(trace_.events, {},
                             [](const Trace::Event& event) { return event.timing.start_ms; });
    const double origin = trace_.steps.empty() ? 0 : trace_.steps.front().start_ms;
    for (Timing& step : trace_.steps) step.start_ms -= origin;
    for (Trace::Event& event : trace_.events)
      event.timing.start_ms = std::max(event.timing.start_ms - origin, 0.0);
    return std::move(trace_);
  }

 private:
  static std::string stream_name(int stream) { return fmt::format("Stream {}", stream + 1); }
  double now_ms() const { return recorder_ ? recorder_->now_ms() : watch_.elapsed_ms(); }

  Device* device_;
  std::unique_ptr<cuda::Recorder> recorder_;
  Stopwatch watch_;
  Trace trace_;
  std::vector<bool> is_recorded_;
};

}  // namespace

std::string title_of(const engine::Outcome& outcome, const engine::StepOutcome& step) {
  const auto number = &step - outcome.steps.data() + 1;
  if (const auto fused = std::ssize(step.node->fused); fused > 0)
    return fmt::format("{}–{}. fused, {}", number - fused + 1, number, step.report.variant);
  return fmt::format("{}. {}, {}", number, step.report.operation, step.report.variant);
}

Trace trace_of(const engine::Outcome& outcome, Device* device, const Monitor& monitor) {
  const auto is_on_gpu = [&](const Value& value) {
    return device != nullptr && value && value.is_at(device->location());
  };
  // The files are the inputs that no step made.
  std::vector<Value> files;
  std::vector<std::uint64_t> known;
  for (const engine::StepOutcome& step : outcome.steps) {
    for (const Value& input : step.inputs) {
      if (std::ranges::count(known, input.id()) == 0 && is_on_gpu(input)) files.push_back(input);
      known.push_back(input.id());
    }
    for (const Value& result : step.results) known.push_back(result.id());
  }
  const auto go_through = [&] {
    if (device != nullptr) device->take_transfers();
    Tracer tracer(device);
    for (const Value& file : files) tracer.copy("upload", file.host());
    for (const engine::StepOutcome& step : outcome.steps) {
      if (step.is_fused_away()) continue;
      // A user's code runs in another process.
      const bool is_seen =
          step.node->variant->on_gpu && step.node->binding.operation->code_parameter.empty();
      tracer.stage(title_of(outcome, step), is_seen, [&] {
        return engine::execute(*step.node, step.inputs, {.device = device, .monitor = monitor})
            .report.kernels;
      });
    }
    if (is_on_gpu(outcome.result)) tracer.copy("download", outcome.result.nearest());
    return std::move(tracer).finish();
  };
  // The first turns also allocate, page in and pin their memory, which would dwarf short work.
  return engine::sample(device, {.warm_ups = 0, .fewest = 1, .most = 3, .patience_ms = 500},
                        monitor, go_through)
      .back();
}

render::Timeline timeline_of(const Trace& trace) {
  render::Timeline timeline{.lanes = {"Steps"}};
  for (const Timing& step : trace.steps)
    timeline.spans.push_back({0, step.start_ms, step.ms, {&render::Palette::line}, step.name});
  for (const auto& [lane, step, timing] : trace.events) {
    if (std::ranges::count(timeline.lanes, lane) == 0) timeline.lanes.push_back(lane);
    const auto index =
        static_cast<int>(std::ranges::find(timeline.lanes, lane) - timeline.lanes.begin());
    timeline.spans.push_back(
        {index, timing.start_ms, timing.ms, {role_of(timing.activity)}, timing.name});
  }
  return timeline;
}

}  // namespace warplight::instruments
