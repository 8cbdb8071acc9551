#pragma once

#include "compute/ops/filter/window.hpp"

namespace warplight::ops {

void launch_box(cuda::Queue& queue, const WindowJob& job);

}  // namespace warplight::ops
