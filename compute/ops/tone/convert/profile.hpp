#pragma once

#include "compute/core/facts/colour.hpp"
#include "compute/ops/common/declaration.hpp"

namespace warplight::ops::tone {

/// What the profile of the first input comes to, or null if its colours are sRGB's.
std::shared_ptr<const ColourTable> profile_table(const Request& request);

/// The step's first input with sRGB's primaries, encoded for a screen or as linear light.
void leave_profile(Call& call, const ColourTable& table, const View& out, bool encodes);

}  // namespace warplight::ops::tone
