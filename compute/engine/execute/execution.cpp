#include "compute/engine/execute/execution.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/cuda/libraries/profiling.hpp"
#include "compute/engine/execute/abandonable.hpp"
#include "compute/engine/execute/converter.hpp"
#include "compute/engine/execute/joining.hpp"
#include "compute/engine/execute/ordering.hpp"

namespace warplight::engine {
namespace {

DType widest(DType dtype) { return is_complex(dtype) ? DType::c128 : DType::f64; }

double flops_of(const Node& node) {
  double flops = 0;
  for (const Node& member : node.fused) flops += flops_of(member);
  const Operation& operation = *node.binding.operation;
  return node.fused.empty() && operation.flops ? operation.flops(node.binding.request) : flops;
}

Cost cost_of(const Node& node, const Request& request, const Call::Finished& finished) {
  const std::vector<Value>& results = finished.results;
  const Operation& operation = *node.binding.operation;
  // A pass over a tile is not the operation whose cost is declared.
  if (results.empty()) return {.bytes = request.shape().bytes()};
  const DType dtype = request.input_count() > 0 ? request.shape().dtype : results[0].shape().dtype;
  Cost cost{.flops = flops_of(node),
            .arithmetic = dtype == widest(dtype) ? DType::f64 : DType::f32};
  if (finished.counted.flops > 0) cost = finished.counted;
  for (int i = 0; i < request.input_count(); ++i) cost.bytes += request.shape(i).bytes();
  for (const Value& result : results) cost.bytes += result.shape().bytes();
  if (operation.bytes) cost.bytes = operation.bytes(request);
  return cost;
}

/// A step's only kernel that states no cost has the step's.
std::vector<Timing> with_cost(std::vector<Timing> rows, const Cost& cost) {
  const auto has_no_cost = [](const Timing& timing) {
    return timing.cost.bytes == 0 && timing.stream == 0 && timing.name != kWaitingRow;
  };
  if (std::ranges::count_if(rows, has_no_cost) == 1)
    std::ranges::find_if(rows, has_no_cost)->cost = cost;
  return rows;
}

/// Names a run's size and settings, so that the window knows which timings belong together.
std::string signature_of(const Node& node) {
  std::string signature = node.variant->name + node.key;
  for (const Layout& input : node.inputs) signature += describe(input.shape);
  return signature;
}

Device* gpu_for(const Variant& variant, const Conditions& conditions) {
  return variant.on_gpu ? conditions.device : nullptr;
}

Allocator allocator_for(Device* gpu, const Conditions& conditions) {
  if (conditions.allocator) return conditions.allocator;
  return gpu != nullptr ? gpu->allocator() : allocate_host;
}

ConstStorage fetch_to(Device* gpu, const Value& value, const Conditions& conditions) {
  if (value.source() && is_clip(value.shape(), value.facts()))
    throw Error("this needs all of a video in memory; it is timed as it plays");
  return value.fetch(gpu != nullptr ? gpu->location() : Location::host, conditions.device);
}

/// A boolean array holds ones, where an image step wants white.
Conversion conversion_of(const Value& value, const Shape& wanted) {
  const bool is_boolean = value.shape().kind == Kind::matrix && value.facts().role == Role::mask &&
                          value.shape().dtype == DType::u8;
  return is_boolean && wanted.kind == Kind::image ? Conversion::whiten : Conversion::plain;
}

/// Runs a variant once. The results have only the facts that their layouts state.
Execution run_whole(const Node& node, std::span<const Value> inputs, const Conditions& conditions,
                    bool exact = false) {
  const Binding& binding = node.binding;
  const Variant& variant = *node.variant;
  const std::optional<Request> of_chain =
      node.fused.empty() ? std::nullopt : std::optional(Request({}, node.inputs));
  const Request& request = of_chain ? *of_chain : binding.request;
  Device* gpu = gpu_for(variant, conditions);
  Call::Context context{.device = gpu,
                        .allocator = allocator_for(gpu, conditions),
                        .monitor = conditions.monitor,
                        .prepared = conditions.prepared,
                        .inputs_key = node.name() + variant.name};
  std::vector<ConstStorage> data;
  for (const Value& input : inputs) {
    data.push_back(fetch_to(gpu, input, conditions));
    context.inputs_key += fmt::format("#{}", input.id());
  }
  if (gpu != nullptr) gpu->set_stop_token(conditions.monitor.stop);
  if (gpu != nullptr && conditions.cold) gpu->flush_cache();

  Converter converter(gpu, context.allocator);
  const bool moves_bits = binding.picks_labels && !exact;
  for (int i = 0; i < request.input_count(); ++i) {
    const Shape& shape = request.shape(i);
    if (i == 0 && binding.unweighted_type) {
      data[i] = converter.adapt(data[i], exact ? shape.with_dtype(DType::f64) : shape,
                                Conversion::premultiply, full_scale(*binding.unweighted_type));
    } else if (i == 0 && moves_bits) {
      data[i] = converter.adapt_bits(data[i], shape);
    } else {
      data[i] = converter.adapt(data[i], shape, conversion_of(inputs[i], shape));
    }
  }
  // On a GPU, the conversions are part of the variant's first lap.
  PendingRows rows;
  if (gpu == nullptr) converter.report_to(rows);

  std::optional<AbandonableCall> apart;
  if (variant.is_unstoppable && conditions.monitor.stop.stop_possible()) apart.emplace(context);
  Call call(request, std::move(data), std::move(context));
  for (int i = 0; Layout layout : node.announced) {
    if (exact) layout.shape.dtype = widest(layout.shape.dtype);
    call.make(i++, layout);
  }
  const std::function<void(Call&)> fused = [&](Call& own) {
    binding.operation->fusion.run(own, fused_steps(node.fused));
  };
  Call::Finished finished =
      apart ? apart->run(std::move(call), variant.run, node.name())
            : std::move(call).run(node.fused.empty() ? variant.run : fused, node.name());
  const Cost cost = cost_of(node, request, finished);
  rows.add(finished.rows);
  rows.edit([cost](std::vector<Timing> all) { return with_cost(std::move(all), cost); });
  if ((binding.unweighted_type || moves_bits) && !finished.results.empty()) {
    finished.results.front() = restored(binding, finished.results.front(), converter, exact);
    converter.report_to(rows);
  }
  return {std::move(finished.results),
          {.step_id = node.step_id,
           .operation = node.name(),
           .variant = variant.name,
           .signature = signature_of(node),
           .on_gpu = variant.on_gpu,
           .cost = cost,
           .findings = std::move(finished.findings)},
          std::move(rows),
          finished.is_as_announced};
}

/// Runs a variant on each plane or volume and each group of channels, and puts the results
/// together.
class Parts {
 public:
  Parts(const Node& node, std::span<const Value> inputs, const Conditions& conditions)
      : node_(node),
        inputs_(inputs),
        conditions_(conditions),
        gpu_(gpu_for(*node.variant, conditions)),
        converter_(gpu_, allocator_for(gpu_, conditions)),
        joiner_(node) {}

  Execution run() && {
    const Shape& whole = inputs_.front().shape();
    const int at_once = node_.binding.request.shape().channels;
    const std::vector<Tile> units = tiles_of(whole_of(whole), unit_size(node_));
    for (int index = 0; index < std::ssize(units); ++index) {
      conditions_.monitor.report(1.0 * index / static_cast<double>(units.size()));
      // The last group overlaps the one before, so that one request describes them all.
      for (int channel = 0; channel < whole.channels; channel += at_once)
        run_part(units[index], index, std::min(channel, whole.channels - at_once));
    }
    all_.rows.edit(merged);
    all_.report.findings = joiner_.findings();
    for (int i = 0; i < std::ssize(results_); ++i) {
      all_.results.push_back(results_[i].storage.arrays.empty()
                                 ? joiner_.table(i)
                                 : Value(std::move(results_[i].storage), results_[i].facts));
    }
    return std::move(all_);
  }

 private:
  struct Result {
    Storage storage;  ///< None for a table.
    Facts facts;
  };

  Value part_of(int input, const Tile& tile, int channel) {
    const Value& value = inputs_[input];
    const int channels = node_.binding.request.shape(input).channels;
    if (!value.shape().is_stack() && value.shape().channels == channels) return value;
    const ConstStorage all = fetch_to(gpu_, value, conditions_);
    Storage rows = *all.shared(whole_of(value.shape()), tile);
    if (rows.shape.channels == channels) return Value(std::move(rows), value.facts());
    Shape shape = rows.shape;
    shape.channels = channels;
    Storage part = Storage::allocate(shape, allocator_for(gpu_, conditions_));
    converter_.copy_channels({rows.view(), part.view(), channel, 0, channels});
    return Value(std::move(part), value.facts());
  }

  void keep(const Value& part, Result& result, int index, int channel) {
    const Shape& made = part.shape();
    const Shape joined = joined_shape(node_, made);
    if (result.storage.arrays.empty())
      result = {Storage::allocate(joined, allocator_for(gpu_, conditions_)), part.facts()};
    if (joined != result.storage.shape)
      throw Error(
          "its results for two planes or times differ in size or type; add a pick step before it");
    const ConstView from = part.nearest().view();
    const View to = result.storage.view().band(index * from.height, from.height);
    if (to.channels == from.channels)
      return converter_.copy_shared_rows(from, whole_of(made), to, whole_of(made));
    converter_.copy_channels({from, to, 0, channel, made.channels});
  }

  void run_part(const Tile& unit, int index, int channel) {
    std::vector<Value> parts;
    for (const Tile& tile : tiles_beside(node_, unit))
      parts.push_back(part_of(static_cast<int>(parts.size()), tile, channel));
    converter_.report_to(all_.rows);
    Conditions own = conditions_;
    own.monitor.progress = nullptr;
    own.cold = conditions_.cold && index == 0 && channel == 0;
    Execution done = run_whole(node_, parts, own);
    all_.rows.add(done.rows);
    results_.resize(done.results.size());
    for (int i = 0; i < std::ssize(results_); ++i) {
      if (done.results[i].shape().kind == Kind::table) {
        done.results[i].fetch(Location::host, gpu_);
        joiner_.add_table(i, unit, done.results[i]);
      } else {
        keep(done.results[i], results_[i], index, channel);
      }
    }
    converter_.report_to(all_.rows);
    joiner_.add_findings(unit, done.report.findings);
    done.report.cost.bytes += all_.report.cost.bytes;
    done.report.cost.flops += all_.report.cost.flops;
    all_.report = std::move(done.report);
    all_.is_as_planned = done.is_as_planned;
  }

  const Node& node_;
  std::span<const Value> inputs_;
  const Conditions& conditions_;
  Device* gpu_;
  Converter converter_;
  Joiner joiner_;
  std::vector<Result> results_;
  Execution all_;
};

Execution run(const Node& node, std::span<const Value> inputs, const Conditions& conditions) {
  Execution execution = node.binding.runs_in_parts ? Parts(node, inputs, conditions).run()
                                                   : run_whole(node, inputs, conditions);
  execution.is_as_planned = execution.is_as_planned && node.is_settled;
  for (int i = 0; Value & result : execution.results) {
    if (node.binding.is_flattened)
      result = Value(result.nearest().shared(joined_shape(node, result.shape())), result.facts());
    result = result.with_facts(execution.is_as_planned
                                   ? node.results.at(i).facts
                                   : described(node, i, {result.shape(), result.facts()}).facts);
    ++i;
  }
  return execution;
}

}  // namespace

Value restored(const Binding& binding, const Value& result, Converter& converter, bool exact) {
  Facts facts = result.facts();
  const Shape& made = result.shape();
  ConstStorage data;
  if (binding.unweighted_type) {
    facts.alpha = Alpha::straight;
    data = converter.adapt(result.nearest(),
                           made.with_dtype(exact ? DType::f64 : *binding.unweighted_type),
                           Conversion::unpremultiply, full_scale(*binding.unweighted_type));
  } else {
    data = converter.adapt_bits(result.nearest(),
                                Shape::matrix(DType::i32, made.rows, made.cols).stacked_like(made));
  }
  return Value(data.shared(data.shape()), facts);
}

Execution enqueue(const Node& node, std::span<const Value> inputs, const Conditions& conditions) {
  const cuda::NamedRange range(node.name() + ", " + node.variant->name);
  try {
    if (!needs_ordering(node.binding.request, node.inputs)) return run(node, inputs, conditions);
    Execution execution = run_in_order(
        node, inputs, conditions.device,
        [&](const Node& ordered, auto values) { return run(ordered, values, conditions); });
    execution.report.step_id = node.step_id;
    execution.is_as_planned = false;
    return execution;
  } catch (...) {
    if (conditions.device != nullptr) conditions.device->abandon();
    throw;
  }
}

Execution enqueue_work(const Node& node, std::span<const Value> inputs,
                       const Conditions& conditions, const std::function<void(Call&)>& work) {
  Variant variant = *node.variant;
  variant.run = work;
  Node part{node.binding, &variant, descriptions_of(inputs)};
  part.binding.request = request_for_passes(node, part.inputs);
  return run_whole(part, inputs, conditions);
}

Error too_large_for_gpu(const OutOfDeviceMemory& cause) {
  return Error("{}; use smaller data, or --device auto to run such steps on the CPU", cause.what());
}

double wait_for(Device* device) {
  try {
    return device != nullptr ? device->finish() : 0;
  } catch (...) {
    device->abandon();
    throw;
  }
}

Execution execute(const Node& node, std::span<const Value> inputs, const Conditions& conditions) {
  Execution execution = enqueue(node, inputs, conditions);
  wait_for(conditions.device);
  execution.collect();
  return execution;
}

Execution execute(const Catalog& catalog, const Step& step, std::span<const Value> inputs,
                  const Conditions& conditions, bool on_gpu) {
  const Binding binding = bind_step(catalog, step, descriptions_of(inputs));
  std::vector<std::string> notes;
  const DeviceInfo* gpu =
      on_gpu && conditions.device != nullptr ? &conditions.device->info() : nullptr;
  return execute(binding, choose_variant(binding, step.variant, gpu, notes), inputs, conditions);
}

std::vector<Value> execute_reference(const Binding& binding, std::span<const Value> inputs) {
  const Variant reference{.name = "reference", .run = binding.operation->reference};
  return run_whole(node_of(binding, reference, inputs), inputs, {}, true).results;
}

}  // namespace warplight::engine
