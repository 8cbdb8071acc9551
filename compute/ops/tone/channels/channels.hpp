#pragma once

#include "compute/ops/common/declaration.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::tone {

/// The step's first input as one channel of its own type, as `grayscale` makes it: the input
/// itself, if it has only one. With `over_black` false, alpha is ignored. The CPU and the GPU give
/// the same bits, so what is decided from them is the same too.
ConstStorage brightness_of(Call& call, bool over_black);

/// Makes the result a mask of that brightness over black, in the same pass. It does nothing and
/// returns false on the CPU, or if there is nothing to mix.
bool has_cut_brightness(Call& call, const Cut& cut);

/// The layout of one channel of the first input.
Layout gray_layout(const Request& request);

}  // namespace warplight::ops::tone
