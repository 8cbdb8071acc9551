#pragma once

// What making a plot of a table and of a graph have in common.

#include "compute/cuda/dispatch/dispatcher.hpp"
#include "render/plot/plot.hpp"

namespace warplight::render {

/// Runs `prepare(gpu)` on `device`, or on the host if that is null or has no room.
PicturePointer on_device_or_host(Device* device, const std::function<Picture(Device*)>& prepare);

inline Location location_of(const Device* gpu) {
  return gpu != nullptr ? gpu->location() : Location::host;
}

/// One column of dense data as an f64 matrix, with its summary. A negative one numbers the rows.
/// Its numbers count from `origin`, and have any `rests` added.
Picture column_of(const ConstStorage& data, int column, Device* gpu, double origin = 0,
                  std::span<const double> rests = {});

/// A copy of some bytes on `gpu`, or on the host if that is null.
Memory copy_on(Device* gpu, std::span<const std::byte> bytes);

/// Fills in a plot's key for a column of colours, which stand for `words` if there are any.
Shader shader_for(Plot::Key& key, const Picture& colours, std::span<const std::string> words);

/// Makes a plot's dots, once its axes are set. `colours` may be null.
void make_dots(Plot& plot, const Picture& x, const Picture& y, const Picture* colours,
               const Shader& shader, Device* gpu);

}  // namespace warplight::render
