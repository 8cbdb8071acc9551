#pragma once

#include <cstring>

#include "compute/core/device.hpp"
#include "compute/core/error.hpp"

namespace warplight::testing {

/// Host memory that poses as a GPU with room for a few blocks.
class SmallDevice final : public Device {
 public:
  explicit SmallDevice(int most_blocks, bool can_spill = false)
      : Device({}), most_blocks_(most_blocks), can_spill_(can_spill) {}
  std::unique_ptr<Device> another_stream() const override {
    auto other = std::make_unique<SmallDevice>(most_blocks_, can_spill_);
    other->blocks_ = blocks_;
    return other;
  }
  Memory allocate(std::size_t size) override {
    if (blocks_.use_count() > most_blocks_) {
      if (!spills_) throw OutOfDeviceMemory("out of GPU memory");
      has_spilled_ = true;
    }
    const Memory real = allocate_host(size);
    return {new Block{real->data, size, location()},
            [real, counted = blocks_](const Block* block) { delete block; }};
  }
  void allow_spilling(bool allowed) override { spills_ = allowed && can_spill_; }
  bool take_spills() override { return std::exchange(has_spilled_, false); }
  void set_scratch_allocator(Allocator /*allocator*/) override {}
  void upload(std::byte* to, const std::byte* from, std::size_t size) override {
    std::memcpy(to, from, size);
  }
  void download(std::byte* to, const std::byte* from, std::size_t size) override {
    std::memcpy(to, from, size);
  }
  Lap end_lap() override { return std::make_shared<std::vector<Timing>>(); }
  double finish() override { return ++waits, 0; }
  void abandon() noexcept override {}
  void untimed(const std::function<void()>& work) override { work(); }
  void flush_cache() override {}
  std::optional<Storage> decode_jpeg(std::string_view /*file*/,
                                     const CodedPicture& /*picture*/) override {
    ++jpegs_offered;
    return std::nullopt;
  }
  std::optional<std::string> encode_jpeg(const ConstView& /*image*/, int /*quality*/) override {
    return jpeg;
  }

  int waits = 0;
  int jpegs_offered = 0;
  std::optional<std::string> jpeg;  ///< What it makes of any image.

 private:
  void prepare_transfer(std::size_t /*size*/) override {}

  int most_blocks_;
  bool can_spill_;
  bool spills_ = false;
  bool has_spilled_ = false;
  std::shared_ptr<int> blocks_ = std::make_shared<int>();
};

}  // namespace warplight::testing
