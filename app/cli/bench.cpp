#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/setup.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text.hpp"
#include "compute/engine/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

struct Sweep {
  std::size_t step = 0;
  std::string key;
  std::vector<std::string> values;
};

/// STEP is a name from `as=`, an operation, or a position from 1. Without it, the sweep is of the
/// first step that has the parameter.
Sweep parse_sweep(const std::string& text, const Pipeline& steps) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw UsageError("--sweep takes [STEP.]KEY=A,B,..., not \"{}\"", text);
  const std::vector<std::string> target = split(text.substr(0, equals), '.');
  Sweep sweep{.key = target.back(), .values = split(text.substr(equals + 1), ',')};
  for (; sweep.step < steps.size(); ++sweep.step) {
    const Step& step = steps[sweep.step];
    const std::vector<Parameter> parameters = ops::catalog().parameters(step.operation);
    const bool has_key =
        sweep.key == "variant" || std::ranges::count(parameters, sweep.key, &Parameter::name) > 0;
    const bool is_named = target.size() == 1 || target[0] == step.name ||
                          target[0] == step.operation ||
                          target[0] == std::to_string(sweep.step + 1);
    if (has_key && is_named && step.enabled) return sweep;
  }
  throw UsageError("--sweep: no step has {}", text.substr(0, equals));
}

/// Collects measurements, as rows of text and of JSON.
class Results {
 public:
  explicit Results(const Sweep& sweep) : key_(sweep.key) {
    table_.add({key_, "step", "variant", "median", "min", "spread", "runs", "GB/s", "GFLOP/s"});
  }

  void add(const std::string& swept, int position, const engine::Measurement& measured) {
    const StepReport& step = measured.last;
    const Spread& ms = measured.ms;
    const Timing typical{.ms = ms.median, .cost = step.cost};
    table_.add({swept, step.operation, step.variant, duration_text(ms.median),
                duration_text(ms.least),
                fmt::format("{:.0f}%", ms.median > 0 ? 100 * (ms.most - ms.least) / ms.median : 0),
                std::to_string(ms.count), rate_text(typical.gigabytes_per_second()),
                rate_text(typical.gigaflops())});
    Json row = to_json(step);
    row.update({{"ms", ms.median},
                {"min_ms", ms.least},
                {"max_ms", ms.most},
                {"runs", ms.count},
                {"gb_per_s", typical.gigabytes_per_second()},
                {"gflop_per_s", typical.gigaflops()},
                {"step", position}});
    if (!key_.empty()) row["sweep"] = {{key_, swept}};
    rows_.push_back(std::move(row));
  }

  const TextTable& table() const { return table_; }
  const Json& rows() const { return rows_; }

 private:
  std::string key_;
  TextTable table_{"<<<>>>>>>"};
  Json rows_ = Json::array();
};

int bench_pipeline(const Options& options, const Streams& streams) {
  const session::Document document = document_of(options);
  if (document.steps.empty()) throw UsageError("bench needs --op SPEC or --suite peers");
  const Sweep sweep =
      options.sweep.empty() ? Sweep{.values = {""}} : parse_sweep(options.sweep, document.steps);
  std::vector<Pipeline> pipelines;
  for (const std::string& value : sweep.values) {
    Pipeline& steps = pipelines.emplace_back(document.steps);
    if (!sweep.key.empty()) assign(steps[sweep.step], sweep.key, value);
    ops::catalog().validate(steps);
  }
  const session::OpenDevice device = device_of(options, streams);
  engine::Runner runner(ops::catalog(), device.gpu.get(), {.fall_back_to_cpu = false});
  engine::Job job = job_of(document, streams);

  Results results(sweep);
  for (std::size_t run = 0; run < pipelines.size(); ++run) {
    job.steps = pipelines[run];
    const engine::Outcome outcome = runner.run(job);
    outcome.require_success();
    for (int position = 0; position < std::ssize(job.steps); ++position) {
      const engine::StepOutcome* step = outcome.find(job.steps[position].id);
      if (step == nullptr || (step->report.cached && run > 0)) continue;
      if (step->results.empty()) throw Error("out of GPU memory: bench keeps every step's result");
      const bool all = job.steps[position].variant == "auto";
      for (const Variant* variant : all ? engine::runnable_variants(step->binding, runner.device())
                                        : std::vector{step->variant}) {
        if (device.insists_on_gpu && all && !variant->on_gpu) continue;
        results.add(sweep.values[run], position + 1,
                    engine::measure(step->binding, *variant, step->inputs, runner.device()));
      }
    }
  }
  if (options.json) {
    print_json(
        streams,
        {{"device", device.id()}, {"device_name", device.title()}, {"results", results.rows()}});
  } else {
    streams.out << device.title() << '\n';
    results.table().print(streams.out);
  }
  return 0;
}

/// The median time of each variant.
Json time_workload(const Operation& operation, const Workload& workload,
                   const session::OpenDevice& device) {
  const std::vector<Value> inputs =
      workload.job.inputs ? workload.job.inputs() : std::vector<Value>{};
  const engine::Binding binding = engine::bind_step(operation, settings_of(workload.job), inputs);
  Json times = Json::object();
  for (const Variant* variant : engine::runnable_variants(binding, device.gpu.get())) {
    if (device.insists_on_gpu && !variant->on_gpu) continue;
    times[variant->name] = engine::measure(binding, *variant, inputs, device.gpu.get()).ms.median;
  }
  return times;
}

int bench_suite(const Options& options, const Streams& streams) {
  if (options.suite != "peers")
    throw UsageError("there is no suite \"{}\"; choose peers", options.suite);
  if (!options.operands.empty() || !options.specs.empty() || !options.sweep.empty()) {
    throw UsageError("--suite has its own data and steps, so it takes no file, --op or --sweep");
  }
  const session::OpenDevice device = device_of(options, streams);
  Json all = Json::object();
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      for (const Workload& workload : operation->workloads) {
        const auto is_prefix = [&](const std::string& prefix) {
          return workload.name.starts_with(prefix);
        };
        if (!options.only.empty() && std::ranges::none_of(options.only, is_prefix)) continue;
        const Json& times = all[workload.name] = time_workload(*operation, workload, device);
        std::ostream& log = options.json ? streams.messages : streams.out;
        log << fmt::format("{:<36}", workload.name);
        for (const auto& [variant, ms] : times.items())
          log << "  " << variant << ' ' << duration_text(ms);
        log << std::endl;
      }
    }
  }
  if (all.empty()) throw UsageError("--only: no workload starts with {}", list_text(options.only));
  if (options.json)
    print_json(streams,
               {{"gpu", device.gpu ? Json(device.gpu->info().name) : Json()}, {"ms", all}});
  return 0;
}

}  // namespace

int bench(const Options& options, const Streams& streams) {
  return options.suite.empty() ? bench_pipeline(options, streams) : bench_suite(options, streams);
}

}  // namespace warplight::cli
