#include "compute/cuda/dispatch/dispatcher.hpp"

#include <cstring>

namespace warplight {

void Dispatcher::begin(const cuda::Label& label) const {
  if (call_ != nullptr) call_->phase(label.name);
}

void Dispatcher::timed(const cuda::Label& label, const std::function<void()>& work) const {
  if (is_gpu()) return queue().timed(label, work);
  call_ != nullptr ? call_->phase(label.name, work) : work();
}

void Dispatcher::convert(const ConstView& from, const View& to, Conversion conversion,
                         float opaque) const {
  const cuda::Label label = moving(name_of(conversion), from.bytes() + to.bytes());
  const auto is_wide = [](DType dtype) {
    return dtype == DType::f64 || dtype == DType::c128 || dtype == DType::i32;
  };
  if (!is_gpu() || (is_wide(from.dtype) && is_wide(to.dtype)))
    return grid(label, from.width, from.height, ConvertPixel<double>{from, to, conversion, opaque},
                from.channels);
  grid(label, from.width, from.height, ConvertPixel<float>{from, to, conversion, opaque});
}

void Dispatcher::copy_channels(const ChannelCopy& copy) const {
  with_pixel_type(copy.from.dtype, [&]<class T>(T) {
    grid(moving("copy channels", copy.bytes()), copy.from.width, copy.from.height,
         CopyPixel<T>{copy}, copy.count);
  });
}

void Dispatcher::copy_shared_rows(const ConstView& from, const Tile& from_tile, const View& to,
                                  const Tile& to_tile) const {
  timed(moving("copy tile", 2 * lesser(from.bytes(), to.bytes())), [&] {
    for (const RowRun& run : shared_rows(from_tile, to_tile))
      copy(to.row(run.to), from.row(run.from), run.count * from.stride);
  });
}

Memory Dispatcher::allocate(std::size_t size) const {
  size = greater<std::size_t>(size, 16);
  if (call_ != nullptr && device_ == call_->device()) return call_->allocate(size);
  return is_gpu() ? device_->allocate(size) : allocate_host(size);
}

void Dispatcher::fill(void* to, std::size_t size, std::byte value) const {
  if (size == 0) return;
  const cuda::Label label = moving("clear", static_cast<double>(size));
  if (is_gpu()) return queue().timed(label, [&] { queue().fill(to, size, value); });
  begin(label);
  for_each_span(static_cast<std::int64_t>(size), 0.1, [&](std::int64_t first, std::int64_t end) {
    std::fill(static_cast<std::byte*>(to) + first, static_cast<std::byte*>(to) + end, value);
  });
}

void Dispatcher::copy(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  const cuda::Label label = moving("copy", 2 * static_cast<double>(size));
  if (is_gpu()) return queue().timed(label, [&] { queue().copy(to, from, size); });
  begin(label);
  for_each_span(static_cast<std::int64_t>(size), 0.2, [&](std::int64_t first, std::int64_t end) {
    std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                end - first);
  });
}

void Dispatcher::write_bytes(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  if (!is_gpu()) {
    std::memcpy(to, from, size);
    return;
  }
  queue().timed(moving("copy to the GPU", static_cast<double>(size)), [&] {
    device_->upload(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), size);
  });
}

void Dispatcher::read_bytes(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  if (is_gpu()) return queue().read_bytes(to, from, size);
  std::memcpy(to, from, size);
}

int Dispatcher::fold_parts(int rows, int columns) const {
  constexpr int kLeastRows = 512;
  const int most =
      is_gpu() ? 8 * queue().multiprocessors() / divide_up(columns, 32) : 4 * thread_count();
  return greater(lesser(rows / kLeastRows, most), 1);
}

int Dispatcher::copies_of(double bytes) const {
  constexpr double kWithinCache = 4e6;
  return is_gpu() ? static_cast<int>(clamp_to(kWithinCache / bytes, 1.0, 128.0)) : thread_count();
}

}  // namespace warplight
