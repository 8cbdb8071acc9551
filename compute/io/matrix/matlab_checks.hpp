#pragma once

// matio believes every size and depth that a file states, fills in for data that is missing, and
// looks at no checksum. So a file's structure is walked before matio sees it.

#include "compute/io/input.hpp"

namespace warplight::io {

bool is_matlab(std::string_view head);
/// Version 7.3, which matio never sees.
bool is_matlab_hdf5(std::string_view head);

/// Throws unless every array holds what it claims to. Returns the unpacked size.
double check_matlab(Input& input);

/// Throws past the limit. A variable has depth 0, and its fields or cells have 1.
void require_matlab_depth(int depth);

}  // namespace warplight::io
