#pragma once

// A step over time makes each frame of its result from a few frames of its input, none of them
// later. So it works on a camera, and a frame is the same whether a clip is played up to it, is
// scrubbed to it, or lies in memory whole.

#include "compute/ops/common/anywhere.hpp"

namespace warplight::ops::series {

struct FromHistory {
  /// The times that one time of the result is made from, ascending. The last is that time itself.
  std::vector<int> (*times_for)(const Request&, int time);
  /// Makes rows of the result from the same rows at each of those times.
  void (*make)(Call&, std::span<const ConstView> frames, const View& out);
  bool needs_whole_planes = false;
};

/// Gives an operation its input, its variants and its way with tiles.
Operation over_time(Operation operation, const FromHistory& step, std::string cpu_idea,
                    std::string gpu_name, std::string gpu_idea);

/// The last `count` times up to `time`, or as many as there are.
std::vector<int> last_times(int time, int count);

/// For a layout. Throws Error unless the input has a T axis.
void require_series(const Request& request);

}  // namespace warplight::ops::series
