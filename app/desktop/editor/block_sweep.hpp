#pragma once

#include "app/desktop/editor/time_bars.hpp"
#include "app/desktop/measure/measurement_thread.hpp"
#include "app/desktop/work/frame.hpp"
#include "app/desktop/work/workspace.hpp"

namespace warplight::desktop {

/// Times a step's code with blocks of many sizes, on a stream of its own. Activating one takes it.
class BlockSweep : public TimeBars {
 public:
  explicit BlockSweep(Workspace& workspace);

  void start(const FramePointer& frame, int step_id, const DeviceInfo& gpu);
  /// Also clears the chart.
  void stop();
  bool is_running() const { return thread_.is_running(); }

 private:
  /// Takes the place of the first bar that waits for its turn.
  void add(const Bar& bar);
  void sweep(engine::Job job, Device& device, const std::stop_token& stop,
             const std::function<void(const Bar&)>& report);

  Workspace& workspace_;
  MeasurementThread thread_;
};

}  // namespace warplight::desktop
