#pragma once

#include "compute/core/operation/call.hpp"

namespace warplight::ops::sampling {

/// What a crop step keeps. Throws Error if that reaches past the image.
Region crop_box(const Request& request);

}  // namespace warplight::ops::sampling
