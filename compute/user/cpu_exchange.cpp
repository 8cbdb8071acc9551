#include <cstring>

#include "compute/core/parallel/parallel.hpp"
#include "compute/core/value/conversion.hpp"
#include "compute/user/exchange.hpp"

namespace warplight::user {
namespace {

void copy_rows(const ConstView& from, const View& to) {
  if (from.dtype != to.dtype) return convert(from, to);
  const std::size_t size = std::size_t{1} * from.row_samples() * size_of(from.dtype);
  for_each_band(from.height, from.row_samples(), [&](int first, int end) {
    for (int y = first; y < end; ++y) std::memcpy(to.row(y), from.row(y), size);
  });
}

class CpuExchange final : public Exchange {
 public:
  void reserve(ChildProcess& child, Order& order) override {
    order.buffer_size = size_ = buffer_size_for(order, size_);
    buffer_ = child.shared_memory(size_);
  }

  // What runs on the CPU writes all of its result, so that needs no clearing.
  void copy_in(Call& call, const Order& order) override {
    call.phase("copy in");
    for (int i = 0; i < 2 && order.slots.at(i).width > 0; ++i)
      copy_rows(call.in(i), order.slots.at(i).view_in(buffer_));
  }

  void copy_out(Call& call, const Order& order) override {
    call.phase("copy out");
    copy_rows(order.slots[2].view_in(buffer_), call.out());
  }

 private:
  std::byte* buffer_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<Exchange> cpu_exchange() { return std::make_unique<CpuExchange>(); }

}  // namespace warplight::user
