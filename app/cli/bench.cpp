#include <algorithm>

#include "app/cli/bench_results.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/setup.hpp"
#include "app/cli/suites/suites.hpp"
#include "app/session/flag_values.hpp"
#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

/// The position of the first step that has the sweep's parameter, and its name if it gives one.
std::size_t swept_step(const session::SweepFlag& sweep, const Pipeline& steps) {
  for (std::size_t position = 0; position < steps.size(); ++position) {
    const Step& step = steps[position];
    const std::vector<Parameter> parameters =
        ops::catalog().parameters(step.operation, step.settings);
    const bool has_key =
        sweep.key == "variant" || std::ranges::count(parameters, sweep.key, &Parameter::name) > 0;
    const bool is_named = !sweep.step || sweep.step == step.name || sweep.step == step.operation ||
                          sweep.step == std::to_string(position + 1);
    if (has_key && is_named && step.enabled) return position;
  }
  throw UsageError("--sweep: no step has {}{}", sweep.step ? *sweep.step + "." : "", sweep.key);
}

/// Times the step's variant, or all that can run it.
void time_step(const engine::StepOutcome& step, bool every_variant, const BenchResults::Key& key,
               const session::OpenDevice& device, const Monitor& monitor, BenchResults& results) {
  if (step.results.empty()) throw Error("out of GPU memory: bench keeps every step's result");
  StepReport on_cpu;
  StepReport on_gpu;
  for (const Variant* variant :
       every_variant ? engine::runnable_variants(step.node->binding, device.gpu.get())
                     : std::vector{step.node->variant}) {
    if (device.insists_on_gpu && every_variant && !variant->on_gpu) continue;
    const engine::Measurement measured =
        engine::measure(engine::node_of(step.node->binding, *variant, step.inputs), step.inputs,
                        device.gpu.get(), monitor);
    results.add(key, measured);
    (variant->on_gpu ? on_gpu : on_cpu) = measured.typical;
  }
  if (!device.gpu) return;
  if (const auto race = engine::race_solver(step, on_gpu, on_cpu, *device.gpu)) {
    results.add(key, on_gpu.operation, *race);
  }
}

/// A clip's first frames as a series in memory: one, or 16 if a step takes several.
Value start_of(const Value& clip, const Pipeline& steps) {
  const auto takes_several = [](const Step& step) {
    return step.enabled && ops::catalog().find(step.operation)->unit() == Unit::stack;
  };
  const Shape& shape = clip.shape();
  const int frames = std::ranges::any_of(steps, takes_several) ? std::min(shape.times, 16) : 1;
  Facts facts = clip.facts();
  facts.clip = nullptr;
  return clip.part({{0, frames}, {}, {0, shape.rows}}).with_facts(std::move(facts));
}

/// `pipelines` has the job's steps for each of the sweep's values.
BenchResults measure_pipelines(engine::Job job, std::span<const Pipeline> pipelines,
                               const session::SweepFlag& sweep, const session::OpenDevice& device,
                               const Monitor& monitor) {
  engine::Executor executor(ops::catalog(), device.gpu.get(),
                            {.fall_back_to_cpu = false, .fuse = false});
  if (job.input && is_clip(job.input.shape(), job.input.facts()))
    job.input = start_of(job.input, job.steps);
  BenchResults results(sweep.key);
  for (std::size_t run = 0; run < pipelines.size(); ++run) {
    job.steps = pipelines[run];
    const engine::Outcome outcome = executor.run(job, monitor);
    outcome.require_success();
    for (int position = 0; position < std::ssize(job.steps); ++position) {
      const engine::StepOutcome* step = outcome.find(job.steps[position].id);
      if (step == nullptr || (step->report.cached && run > 0)) continue;
      time_step(*step, job.steps[position].variant == "auto", {position + 1, sweep.values[run]},
                device, monitor, results);
    }
    results.add_total(sweep.values[run],
                      engine::measure_total(ops::catalog(), job, device.gpu.get(), monitor));
    if (!device.gpu || run + 1 < pipelines.size()) continue;
    if (job.input)
      results.add_transfer("input", engine::measure_transfers(job.input, *device.gpu).upload);
    results.add_transfer("result", engine::measure_transfers(outcome.result, *device.gpu).download);
  }
  return results;
}

Json json_of(const BenchResults& results, const session::OpenDevice& device) {
  Json all = {{"device", device.id()}, {"device_name", device.title()}};
  all.update(results.json());
  return all;
}

int bench_pipeline(const Options& options, const Streams& streams) {
  const session::Document document = document_of(options, streams);
  if (document.steps.empty()) throw UsageError("bench needs --op SPEC or --suite peers");
  const session::SweepFlag sweep = options.sweep.empty() ? session::SweepFlag{.values = {""}}
                                                         : session::parse_sweep(options.sweep);
  const std::size_t swept = sweep.key.empty() ? 0 : swept_step(sweep, document.steps);
  std::vector<Pipeline> pipelines;
  for (const std::string& value : sweep.values) {
    Pipeline& steps = pipelines.emplace_back(document.steps);
    if (!sweep.key.empty()) assign(steps[swept], sweep.key, value);
    ops::catalog().validate(steps);
  }
  const session::OpenDevice device = device_of(options, streams);
  const BenchResults results =
      measure_pipelines(job_of(document, streams), pipelines, sweep, device, {});
  if (options.json) {
    print_json(streams, json_of(results, device));
  } else {
    streams.out << device.title() << '\n';
    results.print(streams.out);
  }
  return 0;
}

}  // namespace

Json bench_report(const engine::Job& job, const session::OpenDevice& device,
                  const Monitor& monitor) {
  return json_of(measure_pipelines(job, {&job.steps, 1}, {.values = {""}}, device, monitor),
                 device);
}

int bench(const Options& options, const Streams& streams) {
  return options.suite.empty() ? bench_pipeline(options, streams) : bench_suite(options, streams);
}

}  // namespace warplight::cli
