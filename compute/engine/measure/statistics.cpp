#include "compute/engine/measure/statistics.hpp"

#include "compute/core/device.hpp"
#include "compute/core/facts/clip.hpp"
#include "compute/cuda/dispatch/dispatcher.hpp"
#include "compute/engine/measure/kernels.hpp"

namespace warplight::engine {
namespace {

std::vector<ChannelStatistics> statistics_on(Device& gpu, const ConstView& image) {
  const Dispatcher dispatcher(&gpu);
  const int pixels = image.width * image.height;
  Folding<TallySamples::Total> folding;
  gpu.untimed([&] {
    folding = dispatcher.start_fold({"tally"}, pixels, image.channels, TallySamples{image});
  });
  std::vector<ChannelStatistics> channels;
  for (const TallySamples::Total& total : dispatcher.finish_fold(folding)) {
    channels.push_back({.least = total.least,
                        .most = total.most,
                        .sum = total.sum,
                        .norm = std::sqrt(total.squares),
                        .finite = total.finite,
                        .non_finite = pixels - total.finite,
                        .non_zero = total.non_zero});
  }
  gpu.finish();
  return channels;
}

}  // namespace

std::vector<ChannelStatistics> statistics_of(const Value& value, Device* gpu,
                                             const Monitor& monitor) {
  const Shape& shape = value.shape();
  std::vector<ChannelStatistics> channels;
  if (gpu == nullptr || !value.source() || !is_clip(shape, value.facts()) ||
      shape.kind != Kind::image || shape.planes > 1 ||
      std::int64_t{shape.rows} * shape.cols > limits::kMaxNumberedPixels) {
    value.each_tile(monitor,
                    [&](const Tile&, const ConstStorage& tile) { include(channels, tile); });
    return channels;
  }
  for (int time = 0; time < shape.times; ++time) {
    const ConstStorage frame = value.part(plane_of(shape, time, 0), {monitor.stop}, gpu).nearest();
    include(channels, frame.location() == Location::host ? warplight::statistics_of(frame)
                                                         : statistics_on(*gpu, frame.view()));
    monitor.report((time + 1.0) / shape.times);
  }
  return channels;
}

}  // namespace warplight::engine
