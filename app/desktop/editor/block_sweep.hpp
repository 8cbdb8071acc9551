#pragma once

#include "app/desktop/editor/time_bars.hpp"
#include "app/desktop/work/frame.hpp"
#include "app/desktop/work/workspace.hpp"
#include "compute/engine/worker.hpp"

namespace warplight::desktop {

/// Times a step's code with blocks of many sizes, on a stream of its own. Activating one takes it.
class BlockSweep : public TimeBars {
 public:
  explicit BlockSweep(Workspace& workspace);

  void start(const FramePointer& frame, int step_id, int gpu_ordinal);
  /// Also clears the chart.
  void stop();
  bool is_running() const { return is_running_; }

 private:
  void sweep(const Frame& frame, int step_id, int gpu_ordinal, const std::stop_token& stop,
             const std::function<void(const Bar&)>& add);

  Workspace& workspace_;
  int number_ = 0;
  bool is_running_ = false;
  engine::Worker worker_;
};

}  // namespace warplight::desktop
