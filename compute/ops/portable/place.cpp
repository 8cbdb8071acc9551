#include "compute/ops/portable/place.hpp"

#include <cstring>

#include <omp.h>

#include "compute/ops/matrix/layouts.hpp"

namespace warplight::ops {

int this_worker() { return omp_get_thread_num(); }

Memory Place::allocate(std::size_t size) const {
  size = greater<std::size_t>(size, 16);
  return device_ == call_->device() ? call_->allocate(size) : device_->allocate(size);
}

void Place::fill(void* to, std::size_t size, std::byte value) const {
  if (size == 0) return;
  const cuda::Label label = moving("clear", static_cast<double>(size));
  if (is_gpu()) return queue().timed(label, [&] { queue().fill(to, size, value); });
  call_->phase(label.name);
  for_each_span(static_cast<std::int64_t>(size), 0.1, [&](std::int64_t first, std::int64_t end) {
    std::fill(static_cast<std::byte*>(to) + first, static_cast<std::byte*>(to) + end, value);
  });
}

void Place::copy(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  const cuda::Label label = moving("copy", 2 * static_cast<double>(size));
  if (is_gpu()) return queue().timed(label, [&] { queue().copy(to, from, size); });
  call_->phase(label.name);
  for_each_span(static_cast<std::int64_t>(size), 0.2, [&](std::int64_t first, std::int64_t end) {
    std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                end - first);
  });
}

void Place::write_bytes(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  if (!is_gpu()) {
    std::memcpy(to, from, size);
    return;
  }
  queue().timed(moving("copy to the GPU", static_cast<double>(size)), [&] {
    device_->upload(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), size);
  });
}

void Place::read_bytes(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  if (is_gpu()) return queue().read_bytes(to, from, size);
  std::memcpy(to, from, size);
}

int Place::fold_parts(int rows, int columns) const {
  constexpr int kLeastRows = 512;
  const int most =
      is_gpu() ? 8 * queue().multiprocessors() / divide_up(columns, 32) : 4 * thread_count();
  return greater(lesser(rows / kLeastRows, most), 1);
}

int Place::copies_of(double bytes) const {
  constexpr double kWithinCache = 4e6;
  return is_gpu() ? static_cast<int>(clamp_to(kWithinCache / bytes, 1.0, 128.0)) : thread_count();
}

}  // namespace warplight::ops
