#include "compute/engine/conformance.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/engine/comparison.hpp"
#include "compute/engine/execution.hpp"
#include "compute/engine/guards.hpp"

namespace warplight::engine {
namespace {

constexpr std::int64_t kMostSmallSamples = 40'000;

struct Problem {
  std::string title;
  std::vector<Value> inputs;
  Binding binding;
  std::vector<Value> expected;
};

Problem prepare(const Operation& operation, const TestCase& test, std::vector<Value> inputs) {
  std::string title = test.settings;
  for (const Value& input : inputs) {
    title += fmt::format("{}{}{}", title.empty() ? "" : ", ", describe(input.shape()),
                         input.metadata().alpha == Alpha::straight ? " and transparency" : "");
  }
  Binding binding = bind_step(operation, settings_of(test), inputs);
  std::vector<Value> expected =
      operation.reference ? execute_reference(binding, inputs)
                          : execute(binding, operation.variants.front(), inputs, {}).results;
  return {std::move(title), std::move(inputs), std::move(binding), std::move(expected)};
}

/// Returns the error, and throws if anything else is wrong.
double attempt(const Problem& problem, const Variant& variant, Device* device, bool with_bands) {
  const Operation& operation = *problem.binding.operation;
  Guards guards(device, with_bands);
  std::vector<Value> placed;
  placed.reserve(problem.inputs.size());
  for (const Value& input : problem.inputs) placed.push_back(guards.place(input));
  const std::vector<Value> results =
      execute(problem.binding, variant, placed, {.device = device, .allocator = guards.allocator()})
          .results;
  if (const std::string damage = guards.damage(); !damage.empty()) throw Error("{}", damage);
  for (const Value& result : results) result.fetch(Location::host, device);
  if (device != nullptr) device->take_transfers();

  const Tolerance tolerance = operation.tolerance_of(variant, problem.binding.request);
  const double allowed = tolerance.for_type(results.front().shape().dtype);
  const double error = error_of(
      operation, {problem.binding.request, problem.inputs, results, problem.expected}, tolerance);
  if (!(error <= allowed)) throw Error("error {:.3g}, but {:.3g} is allowed", error, allowed);
  return error;
}

}  // namespace

std::vector<Verdict> check(const Operation& operation, Device* device,
                           const CheckOptions& options) {
  std::vector<Verdict> verdicts;
  for (const Variant& variant : operation.variants) verdicts.push_back({.variant = &variant});

  for (const TestCase& test : operation.cases()) {
    std::vector<Value> inputs = test.inputs ? test.inputs() : std::vector<Value>{};
    const auto is_large = [](const Value& value) {
      return value.shape().samples() > kMostSmallSamples;
    };
    if (options.small && std::ranges::any_of(inputs, is_large)) continue;
    const Problem problem = prepare(operation, test, std::move(inputs));

    for (Verdict& verdict : verdicts) {
      const Variant& variant = *verdict.variant;
      Device* place = variant.on_gpu ? device : nullptr;
      if (variant.on_gpu && device == nullptr) {
        ++verdict.skipped;
      } else if (variant.lack(problem.binding.request, place ? place->info() : DeviceInfo{})) {
        ++verdict.unsupported;
      } else {
        try {
          const double error = attempt(problem, variant, place, !options.small);
          verdict.worst_error = std::max(verdict.worst_error, error);
          ++verdict.passed;
        } catch (const std::exception& error) {
          verdict.failures.push_back(fmt::format("{}: {}", problem.title, error.what()));
        }
      }
    }
  }
  return verdicts;
}

}  // namespace warplight::engine
