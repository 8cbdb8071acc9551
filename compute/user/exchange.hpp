#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/user/child_process.hpp"

namespace warplight::user {

/// The only memory that a child sees: a buffer with copies of a step's inputs, and room for its
/// result. Every copy is a timed row.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Makes room for the order's slots, and tells the order where that is.
  virtual void reserve(ChildProcess& child, Order& order) = 0;
  /// After the child has found that it cannot open the buffer on the GPU.
  virtual void do_without_ipc() {}

  /// Also clears the result.
  virtual void copy_in(Call& call, const Order& order) = 0;
  virtual void copy_out(Call& call, const Order& order) = 0;
};

std::unique_ptr<Exchange> cpu_exchange();
/// Exists only in a build with CUDA.
std::unique_ptr<Exchange> gpu_exchange();

/// The size of a buffer for the order's slots. The old one stays if it fits without much waste.
inline std::size_t buffer_size_for(const Order& order, std::size_t old_size) {
  // CUDA IPC shares whole pages of this size, so no other allocation can lie in the same ones.
  constexpr std::size_t kPage = std::size_t{2} << 20;
  const std::size_t needed = round_up(order.slots[2].end(), kPage);
  return needed <= old_size && old_size <= 4 * needed ? old_size : needed;
}

inline Cost copy_cost(const ConstView& from, const ConstView& to) {
  return {.bytes = from.bytes() + to.bytes()};
}

}  // namespace warplight::user
