#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// Whether a grid of one channel is flat patches of several whole numbers on a background of zero,
/// as labels are and photographs are not.
bool looks_like_labels(const ConstView& grid);

/// The value in the role that the caller asked for, or else as labels if its file names no role and
/// it looks like them.
Value with_settled_role(const Value& value, Input& input);

/// The same numbers as another kind of value. Throws, saying why, where that makes no sense.
Value as_kind(const Value& value, Kind kind, Input& input);

}  // namespace warplight::io
