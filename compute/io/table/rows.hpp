#pragma once

#include "compute/io/input.hpp"

namespace warplight::io {

/// Delimited text as a table if it has a header or text, and otherwise as a matrix.
Value read_csv(Input& input);

}  // namespace warplight::io
