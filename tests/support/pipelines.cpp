#include "tests/support/pipelines.hpp"

#include "compute/core/error.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::testing {

Device* test_gpu() {
  // Never closed, since the CUDA runtime may be gone before static objects are.
  static Device* const gpu = cuda::inventory().gpus.empty() ? nullptr : cuda::open_gpu(0).release();
  return gpu;
}

Pipeline steps_of(const std::vector<std::string>& specs) {
  Pipeline steps;
  for (const std::string& spec : specs) {
    steps.push_back(parse_spec(spec));
    steps.back().id = static_cast<int>(steps.size());
  }
  return steps;
}

engine::Outcome outcome_of(const Value& input, const std::vector<std::string>& specs,
                           const NamedValues& others) {
  engine::Executor executor(ops::catalog(), test_gpu(), {});
  engine::Outcome outcome = executor.run(
      {input, steps_of(specs), [&](const std::string& name) { return others.at(name); }});
  outcome.require_success();
  executor.download(outcome.result, outcome.report);
  return outcome;
}

double figure_of(const engine::Outcome& outcome, std::string_view name) {
  for (const Figure& figure : outcome.report.steps.back().findings.figures) {
    if (figure.name == name) return figure.value;
  }
  throw Error("no figure is called {}", name);
}

}  // namespace warplight::testing
