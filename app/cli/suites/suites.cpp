#include "app/cli/suites/suites.hpp"

#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/engine/measure/benchmark.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

/// The median time of each variant.
Json time_workload(const Operation& operation, const Workload& workload,
                   const session::OpenDevice& device) {
  const std::vector<Value> inputs =
      workload.job.inputs ? workload.job.inputs() : std::vector<Value>{};
  const engine::Binding binding =
      engine::bind_step(operation, settings_of(workload.job), engine::descriptions_of(inputs));
  Json times = Json::object();
  for (const Variant* variant : engine::runnable_variants(binding, device.gpu.get())) {
    if (device.insists_on_gpu && !variant->on_gpu) continue;
    times[variant->name] =
        engine::measure(engine::node_of(binding, *variant, inputs), inputs, device.gpu.get())
            .ms.median;
  }
  return times;
}

}  // namespace

SuiteRun::SuiteRun(const Options& options, const Streams& streams)
    : prefixes_(options.only),
      device_(device_of(options, streams)),
      log_(options.json ? streams.messages : streams.out) {}

bool SuiteRun::wants(const std::string& name) const {
  const auto is_prefix = [&](const std::string& prefix) { return name.starts_with(prefix); };
  return prefixes_.empty() || std::ranges::any_of(prefixes_, is_prefix);
}

void SuiteRun::add(const std::string& name, const Json& times) {
  times_[name] = times;
  log_ << fmt::format("{:<36}", name);
  for (const auto& [what, ms] : times.items()) log_ << "  " << what << ' ' << duration_text(ms);
  log_ << std::endl;
}

void SuiteRun::remark(const std::string& sentence) {
  log_ << remarks_.emplace_back(sentence) << std::endl;
}

Json SuiteRun::json() const {
  if (times_.empty()) throw UsageError("--only: no workload starts with {}", list_text(prefixes_));
  Json all = {{"gpu", device_.gpu ? Json(device_.gpu->info().name) : Json()}, {"ms", times_}};
  if (!remarks_.empty()) all["remarks"] = remarks_;
  return all;
}

void time_peer_workloads(SuiteRun& run) {
  for (const std::string& name : ops::catalog().names()) {
    for (const Operation* operation : ops::catalog().overloads(name)) {
      for (const Workload& workload : operation->workloads) {
        if (run.wants(workload.name))
          run.add(workload.name, time_workload(*operation, workload, run.device()));
      }
    }
  }
}

int bench_suite(const Options& options, const Streams& streams) {
  const std::map<std::string, void (*)(SuiteRun&)> suites = {
      {"peers", time_peer_workloads}, {"jobs", time_jobs}, {"cliffs", find_cliffs}};
  if (!suites.contains(options.suite))
    throw UsageError("there is no suite \"{}\"; choose peers, jobs or cliffs", options.suite);
  if (!options.operands.empty() || !options.specs.empty() || !options.sweep.empty())
    throw UsageError("--suite has its own data and steps, so it takes no file, --op or --sweep");
  SuiteRun run(options, streams);
  suites.at(options.suite)(run);
  const Json all = run.json();
  if (options.json) print_json(streams, all);
  return 0;
}

}  // namespace warplight::cli
