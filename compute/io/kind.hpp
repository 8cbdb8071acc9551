#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// The same numbers as another kind of value. Throws, saying why, where that makes no sense.
Value as_kind(const Value& value, Kind kind, Input& input);

}  // namespace warplight::io
