#include <bit>

#include "compute/core/environment.hpp"
#include "compute/core/error.hpp"
#include "compute/core/text/text.hpp"
#include "compute/cuda/dispatch/dispatcher.hpp"
#include "compute/cuda/kernel/convert.hpp"
#include "compute/cuda/machine/devices.hpp"
#include "compute/cuda/stream/status.hpp"
#include "compute/user/exchange.hpp"

namespace warplight::user {
namespace {

void queue_rows(cuda::Queue& queue, const char* name, const ConstView& from, const View& to) {
  const std::size_t size = std::size_t{1} * from.row_samples() * size_of(from.dtype);
  queue.timed({name, copy_cost(from, to)}, [&] {
    cuda::check(cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, size, from.height,
                                  cudaMemcpyDefault, queue.stream()),
                name);
  });
}

class GpuExchange final : public Exchange {
 public:
  void reserve(ChildProcess& child, Order& order) override {
    if (const std::size_t size = buffer_size_for(order, size_); size != size_) allocate(size);
    order.buffer_size = size_;
    order.by_ipc = by_ipc_;
    order.ipc_handle = handle_;
    if (!by_ipc_) shared_ = child.shared_memory(size_);
  }

  void do_without_ipc() override { by_ipc_ = false; }

  void copy_in(Call& call, const Order& order) override {
    retired_.clear();
    cuda::Queue& queue = cuda::queue_of(*call.device());
    for (int i = 0; i < 2 && order.slots.at(i).width > 0; ++i) {
      const View to = order.slots.at(i).view_in(buffer());
      ConstView from = call.in(i);
      if (from.dtype != to.dtype) {
        const View converted =
            from.channels == to.channels
                ? to
                : queue.scratch_image(to.dtype, from.width, from.height, from.channels);
        Dispatcher(call.device()).convert(from, converted);
        from = converted;
      }
      if (from.channels != to.channels) {
        cuda::pad_to_four(queue, from, to);
      } else if (from.data != to.data) {
        queue_rows(queue, "copy in", from, to);
      }
    }
    const Placement& result = order.slots[2];
    const std::size_t size = result.end() - result.offset;
    queue.timed({"clear", {.bytes = static_cast<double>(size)}},
                [&] { queue.zero(buffer() + result.offset, size); });
    queue.checkpoint();
    if (by_ipc_) return;
    const Stopwatch watch;
    call.device()->download(shared_, buffer(), result.end());
    call.record({"copy to shared memory",
                 Activity::transfer,
                 watch.elapsed_ms(),
                 {.bytes = static_cast<double>(result.end())}});
  }

  void copy_out(Call& call, const Order& order) override {
    const Placement& result = order.slots[2];
    if (!by_ipc_) {
      const std::size_t size = result.end() - result.offset;
      const Stopwatch watch;
      call.device()->upload(buffer() + result.offset, shared_ + result.offset, size);
      call.record({"copy from shared memory",
                   Activity::transfer,
                   watch.elapsed_ms(),
                   {.bytes = static_cast<double>(size)}});
    }
    cuda::Queue& queue = cuda::queue_of(*call.device());
    queue_rows(queue, "copy out", result.view_in(buffer()), call.out());
    queue.checkpoint();  // Another thread may fill the buffer next.
  }

 private:
  using Buffer = Owned<void*, cudaFree>;

  std::byte* buffer() const { return static_cast<std::byte*>(buffer_.get()); }

  // It is not from the pool, whose blocks pass from one value to another.
  void allocate(std::size_t size) {
    int ordinal = 0;
    cuda::check(cudaGetDevice(&ordinal), "selecting the GPU");
    if (cuda::memory_use(ordinal).bytes + size > cuda::memory_budget()) {
      throw OutOfDeviceMemory("out of GPU memory: it needs {} to exchange its data",
                              bytes_text(static_cast<double>(size)));
    }
    void* data = nullptr;
    cuda::check(cudaMalloc(&data, size), "making room to exchange its data");
    retired_.push_back(std::exchange(buffer_, Buffer(data)));
    size_ = size;
    cudaIpcMemHandle_t handle{};
    by_ipc_ = by_ipc_ && cudaIpcGetMemHandle(&handle, data) == cudaSuccess;
    static_cast<void>(cudaGetLastError());
    handle_ = std::bit_cast<IpcHandle>(handle);
  }

  Buffer buffer_;
  std::vector<Buffer> retired_;  // Kept until the child has let go of them.
  std::size_t size_ = 0;
  bool by_ipc_ = !is_switched_off("WARPLIGHT_IPC");
  IpcHandle handle_ = {};
  std::byte* shared_ = nullptr;
};

}  // namespace

std::unique_ptr<Exchange> gpu_exchange() { return std::make_unique<GpuExchange>(); }

}  // namespace warplight::user
