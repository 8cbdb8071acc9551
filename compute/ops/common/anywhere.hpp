#pragma once

// For operations whose steps are the same on the CPU and the GPU, so that one function is both
// variants. Memory from Call::temporary may be released while kernels that use it are still
// queued, as only later work on the same stream can get it again.

#include "compute/ops/common/declaration.hpp"

namespace warplight::ops {

std::vector<Variant> cpu_and_gpu(void (*run)(Call&), std::string cpu_idea, std::string gpu_name,
                                 std::string gpu_idea);

/// Null on the CPU. Use it within `if constexpr (kBuiltWithCuda)` to launch kernels.
cuda::Queue* queue_of(const Call& call);

/// Times `work` as one row.
void as_one_row(Call& call, const cuda::Label& label, const std::function<void()>& work);

/// Copies between types and row lengths; each number keeps its value.
void copy_numbers(Call& call, const ConstView& from, const View& to);

/// Waits for the work so far, and copies a little of its data to the host.
void read_back(const Call& call, void* to, const void* from, std::size_t size);

}  // namespace warplight::ops
