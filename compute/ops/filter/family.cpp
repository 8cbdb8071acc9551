#include "compute/ops/common/family.hpp"

namespace warplight::ops {

Family filter_family() {
  return {
      WARPLIGHT_OPERATION(gaussian),  WARPLIGHT_OPERATION(box),     WARPLIGHT_OPERATION(median),
      WARPLIGHT_OPERATION(bilateral), WARPLIGHT_OPERATION(nlmeans), WARPLIGHT_OPERATION(unsharp),
      WARPLIGHT_OPERATION(convolve),  WARPLIGHT_OPERATION(sobel),   WARPLIGHT_OPERATION(laplacian),
      WARPLIGHT_OPERATION(canny),
  };
}

}  // namespace warplight::ops
