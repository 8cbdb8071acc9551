#include "compute/io/video/frame_source.hpp"

#include "compute/core/device.hpp"

namespace warplight::io {

Storage FrameSource::read_for(Device* device, const Tile& tile, const Monitor& monitor) const {
  if (tile.times.count == 1) {
    const ConstStorage data = frame(tile.times.first, device, monitor);
    Storage rows = *data.shared(plane_of(whole_, tile.times.first, 0), tile);
    if (rows.location() != Location::host) device->retain(rows.arrays.front());
    return rows;
  }
  Storage all = Storage::allocate(shape_of_tile(whole_, tile));
  for (int time = tile.times.first; time < tile.times.end(); ++time) {
    monitor.report(1.0 * (time - tile.times.first) / tile.times.count);
    copy_shared_rows(frame(time, nullptr, monitor).view(), plane_of(whole_, time, 0), all.view(),
                     tile);
  }
  return all;
}

void FrameSource::each_tile(const Monitor& monitor, const Visit& visit) const {
  for (int time = 0; time < whole_.times; ++time) {
    visit(plane_of(whole_, time, 0), frame(time, nullptr, monitor));
    monitor.report((time + 1.0) / whole_.times);
  }
}

Value clip_value(std::shared_ptr<const FrameSource> source, Clip clip, Facts facts) {
  const Shape shape = source->shape();
  clip.frames = shape.times;
  if (!clip.starts) facts.placement.time_step_s = clip.tick.value();
  facts.clip = std::make_shared<const Clip>(std::move(clip));
  return {shape, std::move(facts), std::move(source)};
}

}  // namespace warplight::io
