#include "compute/engine/execution.hpp"

#include <algorithm>

#include "compute/core/error.hpp"
#include "compute/cuda/convert.hpp"
#include "compute/cuda/devices.hpp"
#include "compute/cuda/profiling.hpp"

namespace warplight::engine {
namespace {

/// Converts storage where it is, and keeps the timings of the conversions that the CPU does.
class Converter {
 public:
  Converter(Device* gpu, Allocator allocator) : gpu_(gpu), allocator_(std::move(allocator)) {}

  ConstStorage adapt(const ConstStorage& from, const Shape& shape, Conversion conversion,
                     float opaque) {
    const Shape& old = from.shape();
    const bool same_bytes = old.dtype == shape.dtype && old.stride() == shape.stride();
    if (same_bytes && conversion == Conversion::plain) {
      return ConstStorage({shape, {from.arrays().begin(), from.arrays().end()}});
    }
    return ConstStorage(copy(from, shape, conversion, opaque));
  }

  Storage copy(const ConstStorage& from, const Shape& shape, Conversion conversion, float opaque) {
    if (shape.kind != Kind::sparse) {
      Storage to = Storage::allocate(shape, allocator_);
      run(from.view(), to.view(), conversion, opaque);
      return to;
    }
    Storage to{shape, {from.arrays()[0], from.arrays()[1], allocator_(shape.array_sizes()[2])}};
    run({from.csr().values, from.shape().dtype, shape.entries, 1},
        {to.csr().values, shape.dtype, shape.entries, 1}, conversion, opaque);
    return to;
  }

  std::vector<Timing> take_timings() { return std::exchange(timings_, {}); }

 private:
  void run(const ConstView& from, const View& to, Conversion conversion, float opaque) {
    if constexpr (kBuiltWithCuda) {
      if (gpu_ != nullptr)
        return cuda::convert(cuda::queue_of(*gpu_), from, to, conversion, opaque);
    }
    const Stopwatch watch;
    convert(from, to, conversion, opaque);
    timings_.push_back({.name = name_of(conversion),
                        .activity = Activity::cpu,
                        .ms = watch.elapsed_ms(),
                        .cost = {.bytes = from.bytes() + to.bytes()},
                        .start_ms = timings_.empty() ? 0 : timings_.back().end_ms()});
  }

  Device* gpu_;
  Allocator allocator_;
  std::vector<Timing> timings_;
};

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

Execution run(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
              const Conditions& conditions, bool exact) {
  const Operation& operation = *binding.operation;
  const Request& request = binding.request;
  std::vector<Layout> layouts =
      operation.layout ? operation.layout(request) : std::vector{request.layout()};

  Device* gpu = variant.on_gpu ? conditions.device : nullptr;
  Call::Context context{.device = gpu,
                        .allocator = conditions.allocator ? conditions.allocator
                                     : gpu != nullptr     ? gpu->allocator()
                                                          : allocate_host,
                        .monitor = conditions.monitor,
                        .prepared = conditions.prepared,
                        .inputs_key = operation.name + variant.name};
  std::vector<ConstStorage> originals;
  for (const Value& input : inputs) {
    originals.push_back(input.fetch(gpu ? gpu->location() : Location::host, conditions.device));
    context.inputs_key += fmt::format("#{}", input.id());
  }
  if (gpu != nullptr) gpu->set_stop_token(conditions.monitor.stop);
  if (gpu != nullptr && conditions.cold) gpu->flush_cache();

  Converter converter(gpu, context.allocator);
  const float opaque = full_scale(binding.unweighted_type.value_or(DType::f32));
  std::vector<ConstStorage> data;
  for (int i = 0; i < request.input_count(); ++i) {
    const bool weighted = i == 0 && binding.unweighted_type;
    const Shape shape =
        weighted && exact ? request.shape(i).with_dtype(DType::f64) : request.shape(i);
    data.push_back(converter.adapt(originals[i], shape,
                                   weighted ? Conversion::premultiply : Conversion::plain, opaque));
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

  if (binding.unweighted_type) {
    Value& result = finished.results.front();
    Facts facts = result.facts();
    facts.alpha = Alpha::straight;
    const Shape shape = result.shape().with_dtype(exact ? DType::f64 : *binding.unweighted_type);
    const ConstStorage weighted = result.nearest();
    result = Value(converter.copy(weighted, shape, Conversion::unpremultiply, opaque), facts);
    append(report.kernels, gpu != nullptr ? gpu->finish() : converter.take_timings());
  }
  return {std::move(finished.results), std::move(report)};
}

}  // namespace

Execution execute(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                  const Conditions& conditions) {
  const cuda::NamedRange range(binding.operation->name + ", " + variant.name);
  try {
    return run(binding, variant, inputs, conditions, false);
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
  return run(binding, {.name = "reference", .run = binding.operation->reference}, inputs, {}, true)
      .results;
}

}  // namespace warplight::engine
