#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/cli/setup.hpp"
#include "compute/core/memory/host_memory.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/engine/check/conformance.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::cli {
namespace {

struct Totals {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  int unsupported = 0;

  Json json() const {
    return {
        {"passed", passed}, {"failed", failed}, {"skipped", skipped}, {"unsupported", unsupported}};
  }

  std::string text() const {
    std::vector<std::string> parts;
    if (passed > 0) parts.push_back(fmt::format("{} passed", passed));
    if (failed > 0) parts.push_back(fmt::format("{} FAILED", failed));
    if (skipped > 0) parts.push_back(fmt::format("{} skipped for want of a GPU", skipped));
    if (unsupported > 0) parts.push_back(fmt::format("{} not supported", unsupported));
    return parts.empty() ? "no cases" : list_text(parts, "and");
  }

  void add(const engine::Verdict& verdict) {
    passed += verdict.passed;
    failed += static_cast<int>(verdict.failures.size());
    skipped += verdict.skipped;
    unsupported += verdict.unsupported;
  }
};

void print_verdict(std::ostream& out, const std::string& name, const engine::Verdict& verdict,
                   const Totals& counts) {
  constexpr std::size_t kMostShown = 5;
  out << fmt::format(
      "{:<22} {:<11} {}{}\n", name, verdict.variant->name, counts.text(),
      verdict.passed > 0 ? fmt::format("; largest error {:.2g}", verdict.worst_error) : "");
  for (std::size_t i = 0; i < std::min(verdict.failures.size(), kMostShown); ++i) {
    out << "    " << verdict.failures[i] << '\n';
  }
  out.flush();
}

/// How many cases run at once. Most are too small to fill a GPU or to share among many cores.
std::size_t lanes_for(const Device* gpu, bool is_small) {
  constexpr std::size_t kBytesForEach = 1'000'000'000;
  // The small cases are for compute-sanitizer. A fault fails every stream at once, so only a case
  // that runs alone can be named as its cause.
  if (gpu != nullptr && is_small) return 1;
  // Collectives that several threads start on the same GPUs can wait for each other for ever.
  if (gpu != nullptr && gpu->info().partners > 0) return 1;
  std::size_t bytes = std::min(host_memory_bytes() / 2, host_memory_budget());
  if (gpu != nullptr)
    bytes = std::min({bytes, gpu->info().memory_bytes / 2, cuda::memory_budget()});
  return std::clamp<std::size_t>(bytes / kBytesForEach, 1, std::min(thread_count(), 8));
}

}  // namespace

int check(const Options& options, const Streams& streams) {
  const Catalog& catalog = ops::catalog();
  std::vector<const Operation*> operations;
  for (const std::string& name : options.operands.empty() ? catalog.names() : options.operands) {
    std::ranges::copy(catalog.overloads(name), std::back_inserter(operations));
  }
  const session::OpenDevice device = device_of(options, streams);

  const Stopwatch watch;
  Totals totals;
  Json rows = Json::array();
  const auto hear = [&](const Operation& operation, const std::vector<engine::Verdict>& verdicts) {
    const std::string inputs = inputs_text(operation);
    const bool overloaded = catalog.overloads(operation.name).size() > 1;
    const std::string name =
        overloaded ? fmt::format("{} ({})", operation.name, inputs) : operation.name;
    for (const engine::Verdict& verdict : verdicts) {
      Totals counts;
      counts.add(verdict);
      totals.add(verdict);
      if (!options.json) print_verdict(streams.out, name, verdict, counts);
      Json row = {{"op", operation.name}, {"inputs", inputs}, {"variant", verdict.variant->name}};
      row.update(counts.json());
      row.update({{"largest_error", verdict.worst_error},
                  {"failures", verdict.failures},
                  {"ms", verdict.ms}});
      rows.push_back(std::move(row));
    }
  };
  std::vector<std::unique_ptr<Device>> more_streams(lanes_for(device.gpu.get(), options.small) - 1);
  std::vector<Device*> lanes = {device.gpu.get()};
  for (std::unique_ptr<Device>& stream : more_streams) {
    if (device.gpu) stream = cuda::open_gpu(device.gpu->info().ordinal);
    lanes.push_back(stream.get());
  }
  engine::check_all(operations, lanes, {.small = options.small, .is_for_sanitizer = options.small},
                    hear);
  if (options.json) {
    Json json = totals.json();
    json.update({{"device", device.id()}, {"variants", rows}});
    print_json(streams, json);
  } else {
    streams.out << fmt::format("\n{}: {}, in {}\n", device.title(), totals.text(),
                               duration_text(watch.elapsed_ms()));
  }
  return totals.failed > 0 ? 1 : 0;
}

}  // namespace warplight::cli
