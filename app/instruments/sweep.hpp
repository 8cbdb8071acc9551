#pragma once

#include "app/instruments/table.hpp"
#include "compute/engine/execute/executor.hpp"
#include "render/chart/chart.hpp"

namespace warplight::instruments {

/// One way to run a step, and its times.
struct SweepPoint {
  std::string name;  ///< A variant, or a parameter's value.
  std::string spec;
  Spread ms;
  bool on_gpu = false;
  std::string remark;  ///< The variant's idea, or with no times, why it did not run.
};

struct Sweep {
  std::string parameter;  ///< "variant", or what is swept.
  std::vector<SweepPoint> points;
  std::optional<SweepPoint> baseline;
};

/// Times the job's last step with each of `values` for `parameter`, and reports each as it is done.
/// With "variant" and no values, it takes every variant of the step.
void run_sweep(const engine::Job& job, const std::string& parameter,
               std::vector<std::string> values, Device* device, const Monitor& monitor,
               const std::function<void(const SweepPoint&)>& report);

/// A handful of values from one end of the parameter's slider to the other, or all its choices.
std::vector<std::string> values_to_sweep(const Parameter& parameter);

/// A curve for a sweep of numbers, and otherwise bars.
render::Chart chart_of(const Sweep& sweep);
Table table_of(const Sweep& sweep);

}  // namespace warplight::instruments
