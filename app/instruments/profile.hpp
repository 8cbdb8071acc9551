#pragma once

#include "app/instruments/roofline.hpp"
#include "app/instruments/table.hpp"
#include "app/instruments/trace.hpp"

namespace warplight::instruments {

/// What the timeline and the roofline show of one pipeline.
struct Profile {
  struct Row {
    std::string step;
    Timing timing;
    std::optional<Verdict> verdict;
  };

  std::string device;
  std::string date;
  std::vector<std::string> specs;
  Peaks peaks;
  Trace trace;
  std::vector<Row> rows;  ///< Medians from a cold cache, with the transfers around them.
  std::string summary;    ///< Whether the transfers or the steps take most of the time.
};

/// Runs a job with every step's result kept. Throws what its steps throw.
engine::Outcome whole_outcome(engine::Executor& executor, const engine::Job& job,
                              const Monitor& monitor);

/// `device` is null for the CPU.
Profile profile_of(const engine::Job& job, Device* device, const Monitor& monitor = {});

render::LineChart roofline_of(const Profile& profile);
Table verdicts_of(const Profile& profile);
/// The timeline's events, with those of one step and name together.
Table totals_of(const Trace& trace);

/// The card's name, or the processor's with its threads.
std::string title_of(const DeviceInfo* gpu);
/// The local date and time, to the minute.
std::string date_now();

/// What a compute capability brings that the operations here can use.
std::vector<std::string> features_of(int compute_capability);

/// Facts about the GPU, its sensors as they read now, and the processor. `gpu` is null if there is
/// none.
Table device_page(const DeviceInfo* gpu, const std::optional<Peaks>& peaks);

}  // namespace warplight::instruments
