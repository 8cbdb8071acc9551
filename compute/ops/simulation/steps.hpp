#pragma once

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops {

inline Parameter steps_parameter(int initial, int usual_most) {
  return integer("steps", initial)
      .range(0, 1e8)
      .slider(0, usual_most)
      .help("How many steps of time to take.");
}

/// Takes the call's `steps` as one timed row, each of which costs `each`. A step reads one state
/// and writes the next: the first reads `start`, and the last writes `end`.
void take_steps(Call& call, const char* name, const Cost& each, const ConstView& start,
                const View& end, const std::function<void(const ConstView&, const View&)>& step);

}  // namespace warplight::ops
