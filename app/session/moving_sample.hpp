#pragma once

#include "compute/core/value/value.hpp"

namespace warplight::session {

/// A clip of four seconds that loops: round cuts of `patch` circle over `scene`, under the grain of
/// a camera. Both are RGB photographs of at least 300 pixels a side.
Value orbits(const Value& scene, const Value& patch);

}  // namespace warplight::session
