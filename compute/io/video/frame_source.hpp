#pragma once

#include "compute/core/facts/clip.hpp"
#include "compute/core/value/value.hpp"

namespace warplight::io {

/// The data of a clip, from something that gives one frame at a time.
class FrameSource : public TileSource {
 public:
  explicit FrameSource(const Shape& whole) : whole_(whole) {}

  Storage read(const Tile& tile, const Monitor& monitor) const final {
    return read_for(nullptr, tile, monitor);
  }
  Storage read_for(Device* device, const Tile& tile, const Monitor& monitor) const final;
  void each_tile(const Monitor& monitor, const Visit& visit) const final;

  const Shape& shape() const { return whole_; }

 protected:
  /// On the host, or on the GPU of `device`, which may be null. Any thread may call it.
  virtual ConstStorage frame(int time, Device* device, const Monitor& monitor) const = 0;

 private:
  Shape whole_;
};

/// The deferred value of a source's frames.
Value clip_value(std::shared_ptr<const FrameSource> source, Clip clip, Facts facts = {});

}  // namespace warplight::io
