#include "app/instruments/profile.hpp"

#include <algorithm>

#include <fmt/chrono.h>

#include "app/session/device_choice.hpp"
#include "compute/core/error.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::instruments {
namespace {

std::string summary_of(const Profile& profile) {
  double transfers_ms = 0;
  double steps_ms = 0;
  for (const Profile::Row& row : profile.rows)
    (row.step.empty() ? transfers_ms : steps_ms) += row.timing.ms;
  if (transfers_ms == 0) return fmt::format("The steps take {}.", duration_text(steps_ms));
  return fmt::format(
      "From the host and back, it is bound by {}: the transfers take {}, and the steps {}.",
      transfers_ms > steps_ms ? "transfer" : "its steps", duration_text(transfers_ms),
      duration_text(steps_ms));
}

}  // namespace

engine::Outcome whole_outcome(engine::Executor& executor, const engine::Job& job,
                              const Monitor& monitor) {
  engine::Outcome outcome = executor.run(job, monitor);
  outcome.require_success();
  if (outcome.steps.empty()) throw Error("there is no step to measure; add one with Ctrl+K");
  if (outcome.steps.back().results.empty())
    throw Error("out of GPU memory: measuring keeps every step's result");
  return outcome;
}

Profile profile_of(const engine::Job& job, Device* device, const Monitor& monitor) {
  engine::Executor executor(ops::catalog(), device, {});
  const engine::Outcome outcome = whole_outcome(executor, job, monitor);
  Profile profile{.device = title_of(device != nullptr ? &device->info() : nullptr),
                  .date = date_now(),
                  .peaks = peaks_of(device, monitor),
                  .trace = trace_of(outcome, device, monitor)};
  for (const Step& step : job.steps) {
    if (step.enabled) profile.specs.push_back(to_spec(step));
  }
  const auto add = [&](const std::string& step, const Timing& timing) {
    profile.rows.push_back({step, timing, verdict_of(timing, profile.peaks)});
  };
  if (device != nullptr && job.input && job.input.is_at(device->location()))
    add("", engine::measure_transfers(job.input, *device, monitor).upload);
  for (const engine::StepOutcome& step : outcome.steps) {
    if (step.is_fused_away()) continue;
    for (const Timing& row :
         engine::measure(*step.node, step.inputs, device, monitor).typical.kernels)
      add(title_of(outcome, step), row);
  }
  if (device != nullptr && outcome.result.is_at(device->location()))
    add("", engine::measure_transfers(outcome.result, *device, monitor).download);
  profile.summary = summary_of(profile);
  return profile;
}

render::LineChart roofline_of(const Profile& profile) {
  std::vector<Timing> rows;
  for (const Profile::Row& row : profile.rows) {
    if (row.verdict) rows.push_back(row.timing);
  }
  return roofline_of(profile.peaks, rows);
}

Table verdicts_of(const Profile& profile) {
  Table table{{"Step", "Kernel", "Time", "GB/s", "GFLOP/s", "Verdict"}, "<<>>><"};
  for (const auto& [step, timing, verdict] : profile.rows) {
    const bool is_elsewhere = profile.peaks.of_gpu && timing.activity == Activity::cpu;
    table.rows.push_back({step, timing.name, duration_text(timing.ms),
                          rate_text(timing.gigabytes_per_second()), rate_text(timing.gigaflops()),
                          verdict        ? verdict->sentence
                          : is_elsewhere ? "It ran on the CPU."
                                         : "Its work is not counted."});
  }
  return table;
}

Table totals_of(const Trace& trace) {
  std::vector<Trace::Event> totals;
  std::vector<int> counts;
  for (const Trace::Event& event : trace.events) {
    const auto same = std::ranges::find_if(totals, [&](const Trace::Event& total) {
      return total.step == event.step && total.timing.name == event.timing.name;
    });
    if (same == totals.end()) {
      totals.push_back(event);
      counts.push_back(1);
    } else {
      same->timing.ms += event.timing.ms;
      ++counts[same - totals.begin()];
    }
  }
  Table table{{"Step", "First at", "Count", "Together", "Kernel or copy"}, "<>>><"};
  for (std::size_t i = 0; i < totals.size(); ++i) {
    const Timing& timing = totals[i].timing;
    table.rows.push_back({totals[i].step, duration_text(timing.start_ms), std::to_string(counts[i]),
                          duration_text(timing.ms), timing.name});
  }
  return table;
}

std::string title_of(const DeviceInfo* gpu) {
  return gpu != nullptr ? gpu->name
                        : fmt::format("{}, {} threads", session::processor_name(), thread_count());
}

std::string date_now() {
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::localtime(std::time(nullptr)));
}

}  // namespace warplight::instruments
