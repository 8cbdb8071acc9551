#pragma once

#include "compute/engine/execute/executor.hpp"
#include "render/chart/chart.hpp"

namespace warplight::instruments {

/// One run from the host and back to it, on one clock.
struct Trace {
  struct Event {
    std::string lane;  ///< "CPU", or a stream.
    std::string step;
    Timing timing;
  };

  std::vector<Timing> steps;
  std::vector<Event> events;  ///< By their starts.
  std::string method;         ///< A sentence on where the times come from.
};

/// For instance "2. sobel, tuned".
std::string title_of(const engine::Outcome& outcome, const engine::StepOutcome& step);

/// Uploads the input of a finished run, takes its steps again and downloads the result.
Trace trace_of(const engine::Outcome& outcome, Device* device, const Monitor& monitor = {});

render::Timeline timeline_of(const Trace& trace);

}  // namespace warplight::instruments
