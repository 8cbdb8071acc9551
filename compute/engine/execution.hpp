#pragma once

#include "compute/engine/binding.hpp"

namespace warplight::engine {

/// Where and how one variant runs.
struct Conditions {
  Device* device = nullptr;  ///< Moves the data, and runs a GPU variant. Null with no GPU.
  Allocator allocator;       ///< Null for the usual one of the place where the variant runs.
  Monitor monitor;
  Prepared* prepared = nullptr;  ///< Null to prepare afresh.
  bool cold = false;             ///< Flushes the GPU's L2 cache first.
};

struct Execution {
  std::vector<Value> results;
  StepReport report;
};

/// Moves the inputs to where the variant works, converts them as the binding says, and runs it.
Execution execute(const Binding& binding, const Variant& variant, std::span<const Value> inputs,
                  const Conditions& conditions);

/// Binds a step and runs it, without a cache. With `on_gpu` false, or no device, it runs on the
/// CPU.
Execution execute(const Catalog& catalog, const Step& step, std::span<const Value> inputs,
                  const Conditions& conditions, bool on_gpu = true);

/// Runs the operation's reference on host inputs. Its results are f64 or c128.
std::vector<Value> execute_reference(const Binding& binding, std::span<const Value> inputs);

}  // namespace warplight::engine
