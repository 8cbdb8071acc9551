#pragma once

// For operations whose steps are the same on the CPU and the GPU, so that one function is both
// variants. Memory from Call::temporary may be released while kernels that use it are still
// queued, as only later work on the same stream can get it again.

#include "compute/cuda/dispatch/dispatcher.hpp"
#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {

inline std::vector<Variant> cpu_and_gpu(void (*run)(Call&), std::string cpu_idea,
                                        std::string gpu_name, std::string gpu_idea) {
  return {cpu(run, std::move(cpu_idea)), gpu(run, std::move(gpu_name), std::move(gpu_idea))};
}

/// Null on the CPU. Use it within `if constexpr (kBuiltWithCuda)` to launch kernels.
inline cuda::Queue* queue_of(const Call& call) {
  return call.device() != nullptr ? &cuda::queue_of(*call.device()) : nullptr;
}

/// On a GPU, calls `Launch(queue, arguments...)` and returns true. The CPU's way then follows it.
template <auto Launch, class... Arguments>
bool launched(const Call& call, const Arguments&... arguments) {
  if constexpr (kBuiltWithCuda) {
    if (cuda::Queue* queue = queue_of(call)) Launch(*queue, arguments...);
  }
  return call.device() != nullptr;
}

/// Fills a result of one f64 with a number that the host has.
inline void set_number_result(Call& call, double number, int result = 0) {
  if (call.device() == nullptr) return call.out(result).set(0, 0, 0, number);
  call.device()->upload(call.out(result).data, reinterpret_cast<const std::byte*>(&number),
                        sizeof number);
}

/// Unlike Dispatcher(call), it gives each launch a row of its own.
inline Dispatcher dispatcher_of(Call& call) { return {call, call.device()}; }

}  // namespace warplight::ops
