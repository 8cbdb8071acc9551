#pragma once

#include "compute/core/device.hpp"

namespace warplight::engine {

/// Hands out memory that is filled with, and surrounded by, bytes of 0xFF: NaN as a float and
/// white as an integer. So a sample that is never written, or is read from outside the image,
/// spoils the result, and a write outside the image is found afterwards.
class Guards {
 public:
  /// On `device`, or on the host if it is null. A sanitizer does better without the bands.
  Guards(Device* device, bool with_bands);
  ~Guards();
  Guards(const Guards&) = delete;
  Guards& operator=(const Guards&) = delete;

  Memory allocate(std::size_t size);
  Allocator allocator() {
    return [this](std::size_t size) { return allocate(size); };
  }

  /// A guarded copy of a host value, whose row padding is poisoned too.
  Value place(const Value& value);

  /// What was overwritten, of the bands and the placed values, or nothing.
  std::string damage() const;

 private:
  struct Area {
    Memory whole;
    std::vector<std::byte> content;  ///< What an input must still hold; empty for the others.
  };

  void write(std::byte* to, std::span<const std::byte> bytes) const;
  std::vector<std::byte> read(const std::byte* from, std::size_t size) const;

  Device* device_;
  std::size_t band_;
  std::vector<Area> areas_;
};

}  // namespace warplight::engine
