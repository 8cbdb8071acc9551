#include "compute/engine/check/guards.hpp"

#include <algorithm>

#include "compute/cuda/stream/pool.hpp"

namespace warplight::engine {
namespace {

constexpr std::byte kPoison{0xFF};
// A multiple of the 512 bytes to which textures must be aligned.
constexpr std::size_t kBand = 4096;

}  // namespace

Guards::Guards(Device* device, bool with_bands) : device_(device), band_(with_bands ? kBand : 0) {
  if (device_ == nullptr) return;
  device_->set_scratch_allocator(allocator());
  // A reused block can be longer than was asked for, and a sanitizer would allow all of it.
  if constexpr (kBuiltWithCuda) {
    if (!with_bands) cuda::DevicePool::release_all_idle();
  }
}

Guards::~Guards() {
  if (device_ != nullptr) device_->set_scratch_allocator(nullptr);
}

void Guards::write(std::byte* to, std::span<const std::byte> bytes) const {
  if (device_ != nullptr) return device_->upload(to, bytes.data(), bytes.size());
  std::ranges::copy(bytes, to);
}

std::vector<std::byte> Guards::read(const std::byte* from, std::size_t size) const {
  if (device_ == nullptr) return {from, from + size};
  std::vector<std::byte> bytes(size);
  device_->download(bytes.data(), from, size);
  return bytes;
}

Memory Guards::allocate(std::size_t size) {
  const std::size_t total = size + 2 * band_;
  const Memory whole = device_ != nullptr ? device_->allocate(total) : allocate_host(total);
  write(whole->data, std::vector(total, kPoison));
  areas_.push_back({whole, {}});
  return {new Block{whole->data + band_, size, whole->location},
          [whole](const Block* block) { delete block; }};
}

Value Guards::place(const Value& value) {
  const ConstStorage source = value.host();
  const Shape& shape = value.shape();
  Storage placed{shape, {}};
  for (const Memory& array : source.arrays()) {
    std::vector<std::byte> content(array->data, array->data + array->size);
    const std::ptrdiff_t used = std::ptrdiff_t{shape.cols} * shape.channels * size_of(shape.dtype);
    for (int y = 0; shape.kind == Kind::image && y < shape.rows; ++y) {
      std::fill_n(content.begin() + y * shape.stride() + used, shape.stride() - used, kPoison);
    }
    write(placed.arrays.emplace_back(allocate(array->size))->data, content);
    areas_.back().content = std::move(content);
  }
  return Value(std::move(placed), value.facts());
}

std::string Guards::damage() const {
  const std::vector intact(band_, kPoison);
  for (const auto& [whole, content] : areas_) {
    if (read(whole->data, band_) != intact) return "wrote before the start of a buffer";
    if (read(whole->data + whole->size - band_, band_) != intact) {
      return "wrote past the end of a buffer";
    }
    if (read(whole->data + band_, content.size()) != content) return "changed its input";
  }
  return {};
}

}  // namespace warplight::engine
