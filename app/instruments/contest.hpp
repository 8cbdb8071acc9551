#pragma once

#include "app/instruments/table.hpp"
#include "compute/engine/runner.hpp"
#include "render/chart/chart.hpp"

namespace warplight::instruments {

/// One way to run a step, and its times.
struct Contender {
  std::string name;  ///< A variant, or a parameter's value.
  std::string spec;
  Spread ms;
  bool on_gpu = false;
  std::string remark;  ///< The variant's idea, or with no times, why it did not run.
};

struct Contest {
  std::string parameter;  ///< "variant", or what is swept.
  std::vector<Contender> contenders;
  std::optional<Contender> baseline;
};

/// Times the job's last step with each of `values` for `parameter`, and reports each as it is done.
/// With "variant" and no values, it takes every variant of the step.
void hold_contest(const engine::Job& job, const std::string& parameter,
                  std::vector<std::string> values, Device* device, const Monitor& monitor,
                  const std::function<void(const Contender&)>& report);

/// A handful of values from one end of the parameter's slider to the other, or all its choices.
std::vector<std::string> values_to_sweep(const Parameter& parameter);

/// A curve for a sweep of numbers, and otherwise bars.
render::Chart chart_of(const Contest& contest);
Table table_of(const Contest& contest);

}  // namespace warplight::instruments
