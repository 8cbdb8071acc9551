#pragma once

#include <QImage>

#include "compute/engine/execute/outcome.hpp"

namespace warplight::desktop {

/// By the id of the step that made each, and under 0 the input's.
using Thumbnails = std::map<int, QImage>;

/// Of every image and dense matrix that is at hand. Each reads only a sample of its cells.
Thumbnails thumbnails_of(const engine::Outcome& outcome, Device* device);

}  // namespace warplight::desktop
