#include "compute/engine/execution.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/cuda/profiling.hpp"
#include "compute/engine/converter.hpp"
#include "compute/engine/effects.hpp"
#include "compute/engine/ordering.hpp"

namespace warplight::engine {
namespace {

DType widest(DType dtype) { return is_complex(dtype) ? DType::c128 : DType::f64; }

Cost cost_of(const Binding& binding, const Call::Finished& finished) {
  const std::vector<Value>& results = finished.results;
  const Operation& operation = *binding.operation;
  const Request& request = binding.request;
  const DType dtype = request.input_count() > 0 ? request.shape().dtype : results[0].shape().dtype;
  Cost cost{.flops = operation.flops ? operation.flops(request) : 0,
            .arithmetic = dtype == widest(dtype) ? DType::f64 : DType::f32};
  if (finished.counted.flops > 0) cost = finished.counted;
  for (int i = 0; i < request.input_count(); ++i) cost.bytes += request.shape(i).bytes();
  for (const Value& result : results) cost.bytes += result.shape().bytes();
  if (operation.bytes) cost.bytes = operation.bytes(request);
  return cost;
}

/// Names a run's size and settings, so that the window knows which timings belong together.
std::string signature_of(const Request& request, const Variant& variant) {
  std::string signature = variant.name + request.arguments().key();
  for (int i = 0; i < request.input_count(); ++i) signature += describe(request.shape(i));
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
  return value.fetch(gpu != nullptr ? gpu->location() : Location::host, conditions.device);
}

/// The conversions since the last call, which it waits for.
std::vector<Timing> timings_of(Converter& converter, Device* gpu) {
  return gpu != nullptr ? gpu->finish() : converter.take_timings();
}

/// A boolean array holds ones, where an image step wants white.
Conversion conversion_of(const Value& value, const Shape& wanted) {
  const bool is_boolean = value.shape().kind == Kind::matrix && value.facts().role == Role::mask &&
                          value.shape().dtype == DType::u8;
  return is_boolean && wanted.kind == Kind::image ? Conversion::whiten : Conversion::plain;
}

/// Runs a variant once. The results have only the facts that their layouts state.
Execution run_whole(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                    const Conditions& conditions, bool exact) {
  const Operation& operation = *binding.operation;
  const Request& request = binding.request;
  std::vector<Layout> layouts =
      operation.layout ? operation.layout(request) : std::vector{request.layout()};

  Device* gpu = gpu_for(variant, conditions);
  Call::Context context{.device = gpu,
                        .allocator = allocator_for(gpu, conditions),
                        .monitor = conditions.monitor,
                        .prepared = conditions.prepared,
                        .inputs_key = operation.name + variant.name};
  std::vector<ConstStorage> data;
  for (const Value& input : inputs) {
    data.push_back(fetch_to(gpu, input, conditions));
    context.inputs_key += fmt::format("#{}", input.id());
  }
  if (gpu != nullptr) gpu->set_stop_token(conditions.monitor.stop);
  if (gpu != nullptr && conditions.cold) gpu->flush_cache();

  Converter converter(gpu, context.allocator);
  const float opaque = full_scale(binding.unweighted_type.value_or(DType::f32));
  const bool moves_bits = binding.picks_labels && !exact;
  for (int i = 0; i < request.input_count(); ++i) {
    const Shape& shape = request.shape(i);
    if (i == 0 && binding.unweighted_type) {
      data[i] = converter.adapt(data[i], exact ? shape.with_dtype(DType::f64) : shape,
                                Conversion::premultiply, opaque);
    } else if (i == 0 && moves_bits) {
      data[i] = converter.adapt_bits(data[i], shape);
    } else {
      data[i] = converter.adapt(data[i], shape, conversion_of(inputs[i], shape));
    }
  }
  Call call(request, std::move(data), std::move(context));
  for (int i = 0; i < std::ssize(layouts); ++i) {
    if (exact) layouts[i].shape.dtype = widest(layouts[i].shape.dtype);
    call.make(i, layouts[i]);
  }
  Call::Finished finished = std::move(call).run(variant.run, operation.name);

  StepReport report{.operation = operation.name,
                    .variant = variant.name,
                    .signature = signature_of(request, variant),
                    .on_gpu = variant.on_gpu,
                    .cost = cost_of(binding, finished),
                    .kernels = converter.take_timings(),
                    .findings = std::move(finished.findings)};
  append(report.kernels, finished.timings);
  const auto has_no_cost = [](const Timing& timing) {
    return timing.cost.bytes == 0 && timing.stream == 0 && timing.name != kWaitingRow;
  };
  if (std::ranges::count_if(report.kernels, has_no_cost) == 1) {
    std::ranges::find_if(report.kernels, has_no_cost)->cost = report.cost;
  }

  if (binding.unweighted_type || moves_bits) {
    Value& result = finished.results.front();
    Facts facts = result.facts();
    const Shape& made = result.shape();
    ConstStorage restored;
    if (moves_bits) {
      restored =
          converter.adapt_bits(result.nearest(), Shape::matrix(DType::i32, made.rows, made.cols));
    } else {
      facts.alpha = Alpha::straight;
      restored = converter.adapt(result.nearest(),
                                 made.with_dtype(exact ? DType::f64 : *binding.unweighted_type),
                                 Conversion::unpremultiply, opaque);
    }
    result = Value(shared_storage(restored, restored.shape()), facts);
    append(report.kernels, timings_of(converter, gpu));
  }
  return {std::move(finished.results), std::move(report)};
}

/// Runs a variant on each plane and each group of channels, and puts the results together.
class Parts {
 public:
  Parts(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
        const Conditions& conditions)
      : binding_(binding),
        variant_(variant),
        inputs_(inputs),
        conditions_(conditions),
        gpu_(gpu_for(variant, conditions)),
        converter_(gpu_, allocator_for(gpu_, conditions)) {}

  Execution run() && {
    const int at_once = binding_.request.shape().channels;
    for (int grid = 0; grid < whole().grids(); ++grid) {
      // The last group overlaps the one before, so that one request describes them all.
      for (int channel = 0; channel < whole().channels; channel += at_once)
        run_part(grid, std::min(channel, whole().channels - at_once));
    }
    report_.kernels = merged(report_.kernels);
    return {{Value(std::move(result_), std::move(facts_))}, std::move(report_)};
  }

 private:
  const Shape& whole() const { return inputs_.front().shape(); }

  Value part_of(int input, int grid, int channel) {
    const Value& value = inputs_[input];
    Shape shape = value.shape();
    const int channels = binding_.request.shape(input).channels;
    if (shape.grids() == 1 && shape.channels == channels) return value;
    const ConstView from = fetch_to(gpu_, value, conditions_)
                               .view()
                               .band(shape.grids() > 1 ? grid * shape.rows : 0, shape.rows);
    shape = Shape::image(shape.dtype, shape.cols, shape.rows, channels);
    Storage part = Storage::allocate(shape, allocator_for(gpu_, conditions_));
    converter_.copy_channels(
        {from, part.view(), from.channels > channels ? channel : 0, 0, channels});
    return Value(std::move(part), value.facts());
  }

  void run_part(int grid, int channel) {
    if (conditions_.monitor.stop.stop_requested()) throw Cancelled();
    std::vector<Value> parts;
    parts.reserve(inputs_.size());
    for (int i = 0; i < std::ssize(inputs_); ++i) parts.push_back(part_of(i, grid, channel));
    std::vector<Timing> timings = std::move(report_.kernels);
    append(timings, timings_of(converter_, gpu_));
    const Cost before = report_.cost;
    Execution done = run_whole(binding_, variant_, parts, conditions_, false);
    place(done.results.front(), grid, channel);
    append(timings, done.report.kernels);
    append(timings, timings_of(converter_, gpu_));
    report_ = std::move(done.report);
    report_.kernels = std::move(timings);
    report_.cost.bytes += before.bytes;
    report_.cost.flops += before.flops;
  }

  void place(const Value& part, int grid, int channel) {
    const Shape& made = part.shape();
    if (made.kind != Kind::image)
      throw Error("its result here is a matrix, which holds one channel of one plane only");
    if (result_.arrays.empty()) {
      const bool is_grouped = binding_.request.shape().channels < whole().channels;
      const Shape shape = Shape::image(made.dtype, made.cols, made.rows,
                                       is_grouped ? whole().channels : made.channels);
      result_ = Storage::allocate(shape.stacked(whole().times, whole().planes),
                                  allocator_for(gpu_, conditions_));
      facts_ = part.facts();
    }
    converter_.copy_channels({part.nearest().view(),
                              result_.view().band(grid * made.rows, made.rows), 0, channel,
                              made.channels});
  }

  const Binding& binding_;
  const Variant& variant_;
  std::span<const Value> inputs_;
  const Conditions& conditions_;
  Device* gpu_;
  Converter converter_;
  Storage result_;
  Facts facts_;
  StepReport report_;
};

Execution run(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
              const Conditions& conditions) {
  Execution execution = binding.runs_in_parts
                            ? Parts(binding, variant, inputs, conditions).run()
                            : run_whole(binding, variant, inputs, conditions, false);
  if (inputs.empty()) return execution;
  for (Value& result : execution.results)
    result = result.with_facts(facts_after(binding, inputs[0], {result.shape(), result.facts()}));
  return execution;
}

}  // namespace

Execution execute(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                  const Conditions& conditions) {
  const cuda::NamedRange range(binding.operation->name + ", " + variant.name);
  try {
    return run_in_order(binding, inputs, conditions.device, [&](const Binding& bound, auto values) {
      return run(bound, variant, values, conditions);
    });
  } catch (...) {
    if (conditions.device != nullptr) conditions.device->abandon();
    throw;
  }
}

Execution execute(const Catalog& catalog, const Step& step, std::span<const Value> inputs,
                  const Conditions& conditions, bool on_gpu) {
  const Binding binding = bind_step(catalog, step, inputs);
  std::vector<std::string> notes;
  const DeviceInfo* gpu =
      on_gpu && conditions.device != nullptr ? &conditions.device->info() : nullptr;
  return execute(binding, choose_variant(binding, step.variant, gpu, notes), inputs, conditions);
}

std::vector<Value> execute_reference(const Binding& binding, std::span<const Value> inputs) {
  return run_whole(binding, {.name = "reference", .run = binding.operation->reference}, inputs, {},
                   true)
      .results;
}

}  // namespace warplight::engine
