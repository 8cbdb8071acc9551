#pragma once

#include <deque>

#include "app/desktop/editor/time_bars.hpp"
#include "app/desktop/work/workspace.hpp"
#include "compute/core/timing/report.hpp"

namespace warplight::desktop {

/// The time of a step's own code alone, or 0 if it has none.
double own_ms(const StepReport& report);

/// The times of each step's latest versions. Activating one brings its code back.
class EditTimes : public TimeBars {
 public:
  explicit EditTimes(Workspace& workspace);

  void record(const Step& step, const StepReport& report);
  /// Of the recorded runs like this one, or its own time if there are none.
  double median_ms(const StepReport& report);
  void show_step(int step_id);

 private:
  struct Version {
    int number = 0;
    Step step;
    bool on_gpu = false;
    RollingMedian ms{31};
  };

  Workspace& workspace_;
  std::map<int, std::deque<Version>> versions_;  // By step, the newest first.
};

}  // namespace warplight::desktop
