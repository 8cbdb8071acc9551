#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// The same numbers as another kind of value. Throws, saying why, where that makes no sense.
Value as_kind(const Value& value, Kind kind, Input& input);

/// The name of column `index`, from 0, where the file gives none.
std::string default_column_name(int index);

}  // namespace warplight::io
