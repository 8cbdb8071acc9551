#pragma once

#include "compute/core/parallel.hpp"
#include "compute/cuda/devices.hpp"
#include "render/data/cellwise.hpp"

namespace warplight::render {

/// `device` if the data is on a GPU, and null if it is on the host.
inline Device* holder_of(const ConstStorage& data, Device* device) {
  return data.location() == Location::host ? nullptr : device;
}

inline Memory allocate_on(Device* gpu, std::size_t size) {
  return gpu != nullptr ? gpu->allocate(size) : allocate_host(size);
}

/// Queues a job on `gpu`, or with none does it on all cores.
template <class Job>
void for_each_cell(Device* gpu, int width, int height, const Job& job, double cell_cost = 16) {
  if constexpr (kBuiltWithCuda) {
    if (gpu != nullptr) return launch_cellwise(cuda::queue_of(*gpu), width, height, job);
  }
  const bool one_row = height == 1;
  for_each_band(one_row ? width : height, one_row ? cell_cost : cell_cost * width,
                [&](int first, int end) {
                  visit_rows(one_row ? 0 : first, one_row ? 1 : end, [=](int y) {
                    for (int x = one_row ? first : 0; x < (one_row ? end : width); ++x) job(x, y);
                  });
                });
}

}  // namespace warplight::render
