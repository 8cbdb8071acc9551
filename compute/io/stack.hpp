#pragma once

#include "compute/io/format.hpp"

namespace warplight::io {

/// The page that the input's options ask for, or the projection of a range of pages.
Value read_pages(const Stack& stack, Input& input);

}  // namespace warplight::io
