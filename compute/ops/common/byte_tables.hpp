#pragma once

#include "compute/core/value/view.hpp"

namespace warplight::ops {

/// The curves on either side of a stencil on bytes, which it applies as it loads and as it stores.
/// Each is a row with a pixel for every level, of one channel or of as many as the image has. One
/// with no data changes nothing.
struct ByteTables {
  ConstView before = {};
  ConstView after = {};
};

}  // namespace warplight::ops
