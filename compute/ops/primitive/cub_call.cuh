#pragma once

#include "compute/cuda/queue.hpp"
#include "compute/cuda/status.hpp"

namespace warplight::ops {

/// Runs `algorithm(room, size)`, a call to CUB, as one timed row. Given no room, CUB only says how
/// much it needs.
template <class Algorithm>
void call_cub(cuda::Queue& queue, const cuda::Label& label, const Algorithm& algorithm) {
  std::size_t size = 0;
  cuda::check(algorithm(nullptr, size), label.name);
  void* room = queue.scratch<std::byte>(size);
  queue.timed(label, [&] { cuda::check(algorithm(room, size), label.name); });
}

}  // namespace warplight::ops
