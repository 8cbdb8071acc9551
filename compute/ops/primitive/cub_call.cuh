#pragma once

#include "compute/cuda/stream/queue.hpp"
#include "compute/cuda/stream/status.hpp"

namespace warplight::ops {

/// Runs `algorithm(room, size)`, a call to CUB, as one timed row. Given no room, CUB only says how
/// much it needs, and `allocate(size)` then provides that.
template <class Algorithm, class Allocate>
void call_cub(cuda::Queue& queue, const cuda::Label& label, const Algorithm& algorithm,
              const Allocate& allocate) {
  std::size_t size = 0;
  cuda::check(algorithm(nullptr, size), label.name);
  void* room = allocate(size);
  queue.timed(label, [&] { cuda::check(algorithm(room, size), label.name); });
}

/// The same with room that lasts until the step ends.
template <class Algorithm>
void call_cub(cuda::Queue& queue, const cuda::Label& label, const Algorithm& algorithm) {
  call_cub(queue, label, algorithm,
           [&](std::size_t size) { return queue.scratch<std::byte>(size); });
}

}  // namespace warplight::ops
