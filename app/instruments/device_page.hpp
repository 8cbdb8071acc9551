#pragma once

#include "app/instruments/roofline.hpp"
#include "app/instruments/table.hpp"

namespace warplight::instruments {

/// What a compute capability brings that the operations here can use.
std::vector<std::string> features_of(int compute_capability);

/// Facts about the GPU, its sensors as they read now, and the processor. `gpu` is null if there is
/// none.
Table device_page(const DeviceInfo* gpu, const std::optional<Peaks>& peaks);

}  // namespace warplight::instruments
