#include "app/api/recipe.hpp"

#include "app/api/tensor/crossing.hpp"
#include "app/api/workplace.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "app/session/code.hpp"
#include "app/session/json_text.hpp"
#include "compute/core/error.hpp"
#include "compute/ops/operations.hpp"

namespace warplight::api {
namespace {

constexpr std::size_t kMostPlans = 8;
constexpr double kQuickMs = 2;

/// All tensors stand for one grid, so that a plan for one suits the next. No value has this id.
constexpr std::uint64_t kTensorsGrid = std::uint64_t{1} << 62;

/// The GPU that takes part, or else the host.
Location location_for(const Order& order) {
  Location found = order.device.value_or(Location::host);
  for (const Operand& operand : order.operands) {
    const Location own = operand.location();
    if (own != Location::host && found != Location::host && own != found)
      throw Error("the work is on {}, but an array is on {}; move it first", name_of(found),
                  name_of(own));
    found = std::max(found, own);
  }
  return found;
}

std::vector<Value> inputs_of(const Order& order, Device* gpu) {
  std::vector<Value> inputs;
  inputs.reserve(order.operands.size());
  for (const Operand& operand : order.operands) {
    Device* holder = operand.location() == Location::host ? nullptr : gpu;
    inputs.push_back(operand.tensor ? value_from(*operand.tensor, holder, true, kTensorsGrid)
                                    : operand.held.value);
    if (order.device == Location::host && holder != nullptr)
      inputs.back().fetch(Location::host, gpu);
  }
  return inputs;
}

std::string names_of(const Order& order) {
  std::string names;
  for (const Operand& operand : order.operands) names += operand.name + '\n';
  return names;
}

bool are_alike(const Layout& first, const Layout& second) {
  return first.shape == second.shape && first.facts.role == second.facts.role &&
         first.facts.is_shaded == second.facts.is_shaded &&
         first.facts.placement.spacing == second.facts.placement.spacing;
}

/// Whether the layouts of its tensors say all that the plan depends on.
bool is_repeatable(const Order& order, std::span<const Value> inputs, const engine::Plan& plan) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::optional<Tensor>& tensor = order.operands[i].tensor;
    if (!tensor || tensor->layout().shape != inputs[i].shape()) return false;
  }
  const auto is_file = [&](const engine::Source& source) {
    return !source.file.empty() &&
           std::ranges::count(order.operands, source.file, &Operand::name) == 0;
  };
  return !plan.failure && std::ranges::none_of(plan.nodes, [&](const engine::Node& node) {
    return std::ranges::any_of(node.sources, is_file);
  });
}

std::string axes_for(const Shape& result, const Order& order) {
  const auto is_vector = [](const Operand& operand) {
    return operand.tensor && operand.tensor->axes().size() < 2;
  };
  if (std::ranges::any_of(order.operands, is_vector))
    return axes_for_result(result, "Y", result, false);
  if (order.operands.empty() || !order.operands.front().tensor) return result.axes();
  const Tensor& first = *order.operands.front().tensor;
  return axes_for_result(result, first.axes(), first.layout().shape, order.has_named_axes);
}

Answer::Result result_from(Value value, const Order& order, std::span<const Value> inputs,
                           const Workplace& place) {
  const Kind kind = value.shape().kind;
  const bool is_grid = kind == Kind::image || kind == Kind::matrix;
  const bool has_tensors = std::ranges::any_of(
      order.operands, [](const Operand& one) { return one.tensor.has_value(); });
  if (is_grid && order.wants_arrays) {
    value.load(order.monitor);
    const Location location = order.operands.front().location();
    const ConstStorage data = place.fetch(value, location);
    return {.array = exported(data, axes_for(value.shape(), order),
                              location == Location::host ? nullptr : place.gpu(),
                              !is_borrowed(data, inputs))};
  }
  if (value.source() && !has_tensors) return {.held = {value}};
  value.load(order.monitor);
  const Location location =
      is_grid && order.device != Location::host ? location_for(order) : Location::host;
  const ConstStorage data = place.fetch(value, location);
  const Storage own = has_tensors && is_borrowed(data, inputs)
                          ? copy_of(data, location == Location::host ? nullptr : place.gpu())
                          : data.shared(data.shape());
  return {.held = {Value(own, value.facts()), location}};
}

}  // namespace

Pipeline steps_of(std::span<const std::string> specs) {
  session::Document document;
  for (const std::string& spec : specs) document.insert(parse_spec(spec));
  session::read_followed_files(document);
  return document.steps;
}

Recipe::Recipe(Pipeline steps) : steps_(std::move(steps)) { ops::catalog().validate(steps_); }

engine::Job Recipe::job_for(const Order& order, std::span<const Value> inputs,
                            std::vector<std::string>& notes) const {
  const bool has_input = !inputs.empty() && order.operands.front().name.empty();
  return {has_input ? inputs.front() : Value(), steps_,
          [&order, inputs, &notes](const std::string& name) {
            const auto given = std::ranges::find(order.operands, name, &Operand::name);
            if (given != order.operands.end()) return inputs[given - order.operands.begin()];
            io::Loaded loaded = session::read_source(session::source_beside(nullptr, name),
                                                     {.stop = order.monitor.stop});
            std::ranges::move(loaded.notes, std::back_inserter(notes));
            return loaded.value;
          }};
}

std::optional<Recipe::Known> Recipe::recall(const Order& order, Location location) {
  const std::scoped_lock lock(mutex_);
  for (const Known& known : known_) {
    const bool fits = std::ranges::equal(
        order.operands, known.inputs, [](const Operand& operand, const Layout& layout) {
          return operand.tensor && are_alike(operand.tensor->layout(), layout);
        });
    if (fits && known.location == location && known.names == names_of(order))
      return Known{.plan = known.plan, .is_quick = known.is_quick};
  }
  return std::nullopt;
}

bool Recipe::is_quick(const Order& order) {
  const std::optional<Known> known = recall(order, order.device.value_or(location_for(order)));
  return known && known->is_quick;
}

void Recipe::remember(const Order& order, Known known) {
  for (const Operand& operand : order.operands) known.inputs.push_back(operand.tensor->layout());
  known.names = names_of(order);
  const std::scoped_lock lock(mutex_);
  known_.insert(known_.begin(), std::move(known));
  if (known_.size() > kMostPlans) known_.pop_back();
}

Answer Recipe::run(const Order& order) {
  const Stopwatch watch;
  const Location location = location_for(order);
  const Location working = order.device.value_or(location);
  const Workplace place(location, order.stream);
  const std::vector<Value> inputs = inputs_of(order, place.gpu());
  Answer answer;
  engine::Job job = job_for(order, inputs, answer.notes);
  engine::Executor executor(ops::catalog(), working == Location::host ? nullptr : place.gpu(),
                            {.keep_steps = false, .waits = false});
  const std::optional<Known> known = recall(order, working);
  if (known && is_repeatable(order, inputs, *known->plan)) job.plan = known->plan;
  std::optional<engine::Outcome> replayed;
  if (job.plan && working != Location::host)
    replayed = place.replays().run(ops::catalog(), job, inputs, *place.gpu());
  if (replayed) place.gpu()->carry_on();
  const engine::Outcome outcome =
      replayed ? *std::move(replayed) : executor.run(job, order.monitor);
  outcome.require_success();
  for (const StepReport& step : outcome.report.steps) {
    for (const std::string& note : step.findings.notes)
      answer.notes.push_back(step.operation + ": " + note);
  }
  if (order.wants_all && outcome.results.size() > 1) {
    for (std::size_t i = 0;
         const std::string& name : outcome.steps.back().node->binding.operation->results)
      answer.results.emplace_back(result_from(outcome.results.at(i++), order, inputs, place)).name =
          name;
  } else {
    answer.results.push_back(result_from(outcome.result, order, inputs, place));
  }
  // A value belongs to no stream, so whatever reads or makes one must end here.
  if (order.waits ||
      !std::ranges::all_of(order.operands,
                           [](const Operand& one) { return one.tensor.has_value(); }) ||
      !std::ranges::all_of(answer.results,
                           [](const Answer::Result& one) { return one.array.has_value(); }))
    place.finish();
  const bool is_quick = watch.elapsed_ms() < kQuickMs;
  const std::shared_ptr<const engine::Plan> plan = job.plan ? job.plan : outcome.first_plan;
  if ((!known || known->is_quick != is_quick) && is_repeatable(order, inputs, *plan))
    remember(order, {.location = working, .plan = plan, .is_quick = is_quick});
  return answer;
}

std::string Recipe::bench(const Order& order) const {
  const Location location = location_for(order);
  const Workplace place(location, order.stream);
  place.finish();
  session::OpenDevice device;
  if (location != Location::host) device.gpu = cuda::open_gpu(static_cast<int>(location));
  // The second time, the kernels are loaded and the memory is in the pool.
  inputs_of(order, device.gpu.get());
  engine::wait_for(device.gpu.get());
  const std::vector<Value> inputs = inputs_of(order, device.gpu.get());
  cli::Json copies = cli::Json::array();
  if (device.gpu) {
    const Lap lap = device.gpu->end_lap();
    device.gpu->finish();
    for (const Timing& copy : *lap) copies.push_back(cli::to_json(copy));
  }
  if (order.device == Location::host) device = {};
  std::vector<std::string> notes;
  engine::Job job = job_for(order, inputs, notes);
  cli::Json report = cli::bench_report(job, device, order.monitor);
  report["copies"] = copies;
  return session::json_text(report);
}

Held hold(const Tensor& tensor, CUstream_st* stream) {
  const Workplace place(tensor.location(), stream);
  Held held{value_from(tensor, place.gpu(), false), tensor.location()};
  place.finish();
  return held;
}

Value on_host(const Held& held) {
  if (held.value.source()) return held.value;
  // A copy of its own, so that a value on a GPU takes no host memory for good.
  Value twin = held.value.with_facts(held.value.facts());
  Workplace(held.location, nullptr).fetch(twin, Location::host);
  return twin;
}

}  // namespace warplight::api
