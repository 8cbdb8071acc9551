#pragma once

#include "compute/core/operation/call.hpp"

namespace warplight::ops {

/// A kernel, and whether the result keeps the type of the image.
struct Convolution {
  NumberGrid kernel;  ///< The rows of all its planes, if it has several.
  bool keeps_type = false;
};

/// The rows and columns of the kernel that a `convolve` step has typed in, or names.
std::pair<int, int> kernel_size(const Request& request);
Convolution any_kernel(Call& call);

}  // namespace warplight::ops
