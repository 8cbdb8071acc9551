#include "compute/engine/check/conformance.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include <omp.h>

#include "compute/core/error.hpp"
#include "compute/core/parallel/hash.hpp"
#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/difference.hpp"
#include "compute/engine/check/guards.hpp"
#include "compute/engine/check/outliers.hpp"
#include "compute/engine/execute/execution.hpp"

namespace warplight::engine {
namespace {

constexpr std::int64_t kMostSmallSamples = 40'000;

struct Problem {
  std::string title;
  std::vector<Value> inputs;
  Binding binding;
  std::vector<Value> expected;
  /// Set where an input has an outlier: the same problem without it.
  const Problem* clean = nullptr;
  /// What the reference gives with NaN there, whose window no cancellation can hide.
  Value with_nan = {};
  bool has_nan = false;
};

std::vector<Value> expected_of(const Binding& binding, std::span<const Value> inputs) {
  const Operation& operation = *binding.operation;
  return operation.reference ? execute_reference(binding, inputs)
                             : execute(binding, operation.variants.front(), inputs, {}).results;
}

Problem prepare(const Operation& operation, const TestCase& test, std::vector<Value> inputs) {
  std::string title = test.settings;
  for (const Value& input : inputs) {
    title += fmt::format("{}{}{}", title.empty() ? "" : ", ", describe(input.shape()),
                         input.facts().alpha == Alpha::straight ? " and transparency" : "");
  }
  Binding binding = bind_step(operation, settings_of(test), descriptions_of(inputs));
  std::vector<Value> expected = expected_of(binding, inputs);
  return {std::move(title), std::move(inputs), std::move(binding), std::move(expected)};
}

/// The same problem with one outlier, if it takes a small image of floats to another.
std::optional<Problem> spoiled_twin_of(const Problem& clean) {
  if (clean.inputs.empty() || clean.expected.front().shape().kind != Kind::image) return {};
  const Shape& shape = clean.inputs.front().shape();
  if (!can_hold_outlier(shape) || shape.samples() > kMostSmallSamples) return {};
  std::uint64_t seed = 0;
  for (const unsigned char letter : clean.title) seed = hashed(seed, letter);
  const Outlier outlier = outlier_for(shape, seed);

  Problem twin = clean;
  twin.title += fmt::format(", with {} in channel {} at {}, {}", outlier.value, outlier.channel,
                            outlier.x, outlier.y);
  twin.inputs.front() = with_outlier(clean.inputs.front(), outlier);
  twin.clean = &clean;
  twin.has_nan = std::isnan(outlier.value);
  std::vector<Value> with_nan = clean.inputs;
  with_nan.front() = with_outlier(with_nan.front(), {outlier.x, outlier.y, outlier.channel, NAN});
  try {
    twin.expected = expected_of(twin.binding, twin.inputs);
    twin.with_nan =
        twin.has_nan ? twin.expected.front() : expected_of(twin.binding, with_nan).front();
  } catch (const Error&) {
    return {};  // A refusal spoils no result.
  }
  return twin;
}

double error_in(const Problem& problem, std::span<const Value> results,
                const Tolerance& tolerance) {
  const Operation& operation = *problem.binding.operation;
  const Request& request = problem.binding.request;
  // A NaN must fill its window, unless the variant's weights are so coarse that some become zero.
  // Within the window of a huge number, f32 may overflow where the reference does not.
  const bool is_fine = tolerance.single <= Tolerance{}.single;
  if (problem.clean == nullptr || tolerance.single == 0 || (problem.has_nan && is_fine)) {
    return error_of(operation, {request, problem.inputs, results, problem.expected}, tolerance);
  }
  const Problem& clean = *problem.clean;
  const Value& expected = clean.expected.front();
  if (!difference_between(results.front(), expected).same_size) return INFINITY;
  const Value outside = outside_window(outside_window(results.front(), expected, problem.with_nan),
                                       expected, problem.expected.front());
  return error_of(operation, {request, clean.inputs, {&outside, 1}, {&expected, 1}}, tolerance);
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
  const double error = error_in(problem, results, tolerance);
  if (!(error <= allowed)) throw Error("error {:.3g}, but {:.3g} is allowed", error, allowed);
  return error;
}

std::vector<Verdict> blank_verdicts(const Operation& operation) {
  std::vector<Verdict> verdicts;
  for (const Variant& variant : operation.variants) verdicts.push_back({.variant = &variant});
  return verdicts;
}

std::vector<Verdict> check_case(const Operation& operation, const TestCase& test, Device* device,
                                const CheckOptions& options) {
  std::vector<Verdict> verdicts = blank_verdicts(operation);
  Stopwatch watch;
  std::vector<Value> inputs = test.inputs ? test.inputs() : std::vector<Value>{};
  const auto is_large = [](const Value& value) {
    return value.shape().samples() > kMostSmallSamples;
  };
  if (options.small && std::ranges::any_of(inputs, is_large)) return verdicts;
  const Problem problem = prepare(operation, test, std::move(inputs));
  const std::optional<Problem> twin = spoiled_twin_of(problem);

  for (Verdict& verdict : verdicts) {
    const Variant& variant = *verdict.variant;
    Device* place = variant.on_gpu ? device : nullptr;
    if (variant.on_gpu && device == nullptr) {
      ++verdict.skipped;
    } else if (variant.lack(problem.binding.request, place ? place->info() : DeviceInfo{})) {
      ++verdict.unsupported;
    } else {
      for (const Problem* posed : {&problem, twin ? &*twin : nullptr}) {
        if (posed == nullptr || !verdict.failures.empty()) break;
        try {
          const double error = attempt(*posed, variant, place, !options.is_for_sanitizer);
          verdict.worst_error = std::max(verdict.worst_error, error);
        } catch (const std::exception& error) {
          verdict.failures.push_back(fmt::format("{}: {}", posed->title, error.what()));
        }
      }
      verdict.passed = verdict.failures.empty() ? 1 : 0;
    }
    verdict.ms = std::exchange(watch, {}).elapsed_ms();
  }
  return verdicts;
}

void add(std::vector<Verdict>& totals, const std::vector<Verdict>& verdicts) {
  for (std::size_t i = 0; i < totals.size(); ++i) {
    Verdict& total = totals[i];
    total.passed += verdicts[i].passed;
    total.skipped += verdicts[i].skipped;
    total.unsupported += verdicts[i].unsupported;
    total.worst_error = std::max(total.worst_error, verdicts[i].worst_error);
    total.ms += verdicts[i].ms;
    std::ranges::copy(verdicts[i].failures, std::back_inserter(total.failures));
  }
}

}  // namespace

std::vector<Verdict> check(const Operation& operation, Device* device,
                           const CheckOptions& options) {
  std::vector<Verdict> totals = blank_verdicts(operation);
  for (const TestCase& test : operation.cases())
    add(totals, check_case(operation, test, device, options));
  return totals;
}

void check_all(std::span<const Operation* const> operations, std::span<Device* const> devices,
               const CheckOptions& options,
               const std::function<void(const Operation&, const std::vector<Verdict>&)>& hear) {
  using Task = std::packaged_task<std::vector<Verdict>(Device*)>;
  std::vector<Task> tasks;
  std::vector<std::vector<std::future<std::vector<Verdict>>>> answers;
  for (const Operation* operation : operations) {
    auto& of_operation = answers.emplace_back();
    for (TestCase& test : operation->cases()) {
      tasks.emplace_back([operation, test = std::move(test), &options](Device* device) {
        return check_case(*operation, test, device, options);
      });
      of_operation.push_back(tasks.back().get_future());
    }
  }

  // With two threads at least, each case still exercises the way in which the CPU shares its work.
  const int threads = std::max(thread_count() / static_cast<int>(devices.size()), 2);
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> lanes;
  lanes.reserve(devices.size());
  for (Device* device : devices) {
    lanes.emplace_back([&, device](const std::stop_token& stop) {
      omp_set_num_threads(threads);
      for (std::size_t i = next++; i < tasks.size() && !stop.stop_requested(); i = next++)
        tasks[i](device);
    });
  }
  for (std::size_t i = 0; i < operations.size(); ++i) {
    std::vector<Verdict> totals = blank_verdicts(*operations[i]);
    for (auto& answer : answers[i]) add(totals, answer.get());
    hear(*operations[i], totals);
  }
}

}  // namespace warplight::engine
